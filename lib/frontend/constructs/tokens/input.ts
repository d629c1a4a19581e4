import { types } from 'node:util';
import type { CallSite } from '../../../diagnostics/call-site';
import { error } from '../../../diagnostics/diagnostic';
import { call, invalid, literal, object, template, tuple } from '../../../expr/syntax/build';
import { LIMITS } from '../../../expr/values/limits';
import type { Expr } from '../../../expr/syntax/node';
import { EXPR, exprOf, isToken } from './brand';
import { isPlainText, splitEmbedded } from './embedded';
import { BAD_KEY, badText, CYCLIC, duplicateKey, NOT_A_VALUE, TOO_DEEP, TOO_LARGE, unusable } from './not-a-value';
import type { Complaint, Problem } from './not-a-value';

export { embedsToken } from './embedded';
export { NOT_A_VALUE } from './not-a-value';

/** Text below this code unit is already in NFC. */
const FIRST_COMBINING_MARK = 0x300;
const STEPS_SHOWN = 12;

/**
 * A snapshot of any input. What is unusable becomes an `invalid` node, so that one run reports every mistake.
 * `where` names the input in messages, and starts the path to a part of it.
 */
export function toExpr(input: unknown, site: CallSite | undefined, where?: string): Expr {
  const snapshot = new Snapshot(input, site, where);
  const expr = snapshot.of(input);
  return snapshot.pastLimit ?? expr;
}

interface Converted {
  /** Undefined while the conversion is under way. */
  expr: Expr | undefined;
  levels: number;
}

class Snapshot {
  /** Once this is set nothing more is read, since the rest may have no end. */
  pastLimit: Expr | undefined;
  private items = 0;
  /** The keys that lead to the current value. Entries from `depth` on are stale. */
  private trail: (string | number | Expr)[] | undefined;
  private depth = 0;
  private deepest = 0;
  /** The containers inside the root. */
  private seen: Map<object, Converted> | undefined;

  constructor(
    private readonly root: unknown,
    private readonly site: CallSite | undefined,
    private readonly where: string | undefined,
  ) {}

  of(value: unknown): Expr {
    switch (typeof value) {
      case 'string':
        return isPlainText(value) ? literal(value) : this.ofEmbedding(value);
      case 'number':
        return Number.isFinite(value) ? literal(value === 0 ? 0 : value) : this.reject(unusable(value));
      case 'boolean':
      case 'bigint':
        return literal(value);
      case 'object':
        if (value === null) return literal(null);
        return (value as { [EXPR]?: Expr })[EXPR] ?? (this.depth === 0 ? this.ofObject(value) : this.ofNested(value));
      default:
        return this.reject(unusable(value));
    }
  }

  private ofEmbedding(text: string): Expr {
    const parts: Expr[] = [];
    for (const part of splitEmbedded(text)) {
      if (typeof part !== 'string') parts.push(part);
      else if (isPlainText(part)) parts.push(literal(part));
      else return this.reject(badText(part));
    }
    return template(parts, this.site);
  }

  private ofNested(value: object): Expr {
    if (this.pastLimit) return this.pastLimit;
    if (value === this.root) return this.reject(CYCLIC);
    const earlier = (this.seen ??= new Map<object, Converted>()).get(value);
    if (earlier) {
      if (!earlier.expr) return this.reject(CYCLIC);
      if (this.depth + earlier.levels > LIMITS.nesting) return this.abandon(TOO_DEEP);
      this.deepest = Math.max(this.deepest, this.depth + earlier.levels);
      return earlier.expr;
    }
    if (this.depth >= LIMITS.nesting) return this.abandon(TOO_DEEP);

    const converted: Converted = { expr: undefined, levels: 0 };
    this.seen.set(value, converted);
    const deepestBefore = this.deepest;
    this.deepest = this.depth + 1;
    converted.expr = this.ofObject(value);
    converted.levels = this.deepest - this.depth;
    this.deepest = Math.max(this.deepest, deepestBefore);
    return converted.expr;
  }

  private ofObject(value: object): Expr {
    if (Array.isArray(value)) return this.ofItems(value);
    if (NOT_A_VALUE in value) return this.reject(() => (value as { [NOT_A_VALUE](): Problem })[NOT_A_VALUE]());
    if (isPlainObject(value)) return this.ofRecord(value);
    if (types.isSet(value)) return call('toset', [this.ofItems([...value])], this.site);
    if (types.isMap(value)) return this.ofMap(value);
    return this.reject(unusable(value));
  }

  private ofItems(items: readonly unknown[]): Expr {
    if (this.isFullWith(items.length)) return this.abandon(TOO_LARGE);
    const exprs: Expr[] = [];
    for (let position = 0; position < items.length; position++) exprs.push(this.ofChild(position, items[position]));
    return tuple(exprs);
  }

  private ofRecord(record: Record<string, unknown>): Expr {
    const keys: (string | Expr)[] = [];
    const values: Expr[] = [];
    let mayCollide = false;
    const names = Object.keys(record);
    if (this.isFullWith(names.length)) return this.abandon(TOO_LARGE);
    for (const name of names) {
      const value = record[name];
      if (value === undefined) continue;
      const key = this.ofKey(name);
      mayCollide ||= mayChangeInNfc(name);
      keys.push(key);
      values.push(this.ofChild(key, value));
    }
    return (mayCollide ? this.collisionAmong(keys) : undefined) ?? object(keys, values);
  }

  private ofMap(map: ReadonlyMap<unknown, unknown>): Expr {
    if (this.isFullWith(map.size)) return this.abandon(TOO_LARGE);
    const keys: (string | Expr)[] = [];
    const values: Expr[] = [];
    for (const [name, value] of map) {
      if (value === undefined) continue;
      const key = typeof name === 'string' ? this.ofKey(name) : isToken(name) ? exprOf(name) : this.reject(BAD_KEY);
      keys.push(key);
      values.push(this.ofChild(key, value));
    }
    return this.collisionAmong(keys) ?? object(keys, values);
  }

  private ofKey(name: string): string | Expr {
    return isPlainText(name) ? name : this.ofEmbedding(name);
  }

  private ofChild(step: string | number | Expr, value: unknown): Expr {
    (this.trail ??= [])[this.depth++] = step;
    const expr = this.of(value);
    this.depth--;
    return expr;
  }

  private collisionAmong(keys: readonly (string | Expr)[]): Expr | undefined {
    const taken = new Set<string>();
    for (const key of keys) {
      if (typeof key !== 'string') continue;
      const normal = key.normalize('NFC');
      if (taken.has(normal)) return this.reject(duplicateKey(normal));
      taken.add(normal);
    }
    return undefined;
  }

  private isFullWith(more: number): boolean {
    return (this.items += more) > LIMITS.items;
  }

  private abandon(complain: Complaint): Expr {
    return (this.pastLimit ??= this.reject(complain));
  }

  private reject(complain: Complaint): Expr {
    const steps = (this.trail ?? []).slice(0, Math.min(this.depth, STEPS_SHOWN)).map(describeStep);
    const path = `${this.where ?? 'value'}${steps.join('')}${this.depth > STEPS_SHOWN ? '…' : ''}`;
    const { message, fix } = complain(this.where === undefined && this.depth === 0 ? 'This value' : `\`${path}\``);
    return invalid(error(this.site, message, fix));
  }
}

/** Also true of an object from another realm, such as one that Node made for a jest test. */
function isPlainObject(value: object): value is Record<string, unknown> {
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype === Object.prototype || prototype === null || Object.hasOwn(prototype, 'isPrototypeOf');
}

function mayChangeInNfc(text: string): boolean {
  for (let position = 0; position < text.length; position++) {
    if (text.charCodeAt(position) >= FIRST_COMBINING_MARK) return true;
  }
  return false;
}

function describeStep(step: string | number | Expr): string {
  if (typeof step === 'object') return '[<token>]';
  return typeof step === 'string' && /^[A-Za-z_$][\w$]*$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
}
