import { formatAddress } from '../address/address';
import { HIDDEN } from '../diagnostics/hidden';
import { isFileSite } from '../diagnostics/site';
import type { Scope } from '../expr/eval/evaluate';
import { toPlain, type Plain } from '../expr/eval/plain';
import type { Expr, Reference } from '../expr/syntax/node';
import { isKnown, isMapping, isSequence, membersOf, show } from '../expr/values';
import type { Unknown, Value } from '../expr/values/value';
import { recordOf } from '../program/records';

/** An attribute or a variable, or a part of one: something that could simply be given. */
export interface Source {
  readonly node: Reference;
  /** The instance of the block, where it is repeated. */
  readonly scope: Scope;
  readonly steps: readonly (string | number)[];
}

/** Where an unknown comes from. */
export interface Placeholder {
  readonly text: string;
  readonly node: Expr;
  readonly operands: readonly Value[];
  readonly source?: Source;
  /** `text` is the string itself, with a placeholder for each unknown part. */
  readonly isText?: boolean;
}

/** How a value is turned into plain data. */
export interface Rendering {
  /** A whole number that JavaScript would round becomes a bigint. */
  readonly isExact?: boolean;
  readonly hides?: ((value: Value) => boolean) | undefined;
  /** For a copy of a secret that no mark leads to, such as the same text in a variable file. */
  readonly hidesText?: ((text: string) => boolean) | undefined;
}

const LONGEST_TEXT = 240;
const LONGEST_TEMPLATE = 100_000;
const DEEPEST_INLINE = 2;
const MOST_INLINE = 4;
const NAME = /^[A-Za-z_][\w-]*$/;
const CAST = new Set(['sensitive', 'nonsensitive', 'tostring']);

export const formatStep = (step: string | number): string =>
  typeof step === 'string' && NAME.test(step) ? `.${step}` : formatAddress({ resource: '', key: step });

/** Names the unknowns of one evaluation after what they are made from, such as `<upper(aws_vpc.main.id)>`. */
export class Placeholders {
  private readonly named = new WeakMap<Value, Placeholder>();

  /** `holdsSecret` tells the values that no name may quote. */
  constructor(private readonly holdsSecret: (value: Value) => boolean = () => false) {}

  alias(original: Value, copy: Value): void {
    const placeholder = this.named.get(original);
    if (placeholder) this.named.set(copy, placeholder);
  }

  of(value: Value): Placeholder | undefined {
    return this.named.get(value);
  }

  /** A copy, since the evaluator may use one unknown for many values. */
  name(value: Unknown, placeholder: Placeholder): Unknown {
    const copy = { ...value };
    this.named.set(copy, placeholder);
    return copy;
  }

  /** To be called on the value of every node, as `World.review`. */
  review(node: Expr, value: Value, operands: readonly Value[]): Value {
    if (isKnown(value) || this.named.has(value)) return value;
    if (value.kind !== 'unknown') {
      if (node.kind === 'call' || node.kind === 'conditional') this.nameMembers(value, node, operands);
      return value;
    }
    const [first, second] = operands;
    const outer = first && this.named.get(first);
    if (outer && (node.kind === 'assume' || (node.kind === 'call' && CAST.has(node.name))))
      return this.name(value, outer);
    const step =
      second?.kind === 'string' ? second.value : second?.kind === 'number' ? second.value.toNumber() : undefined;
    if (node.kind === 'index' && outer?.source && step !== undefined && !this.holdsSecret(second ?? value))
      return this.part(value, outer, step);
    // It may yet fail and give another, so it only shares the name.
    if (outer && node.kind === 'call' && node.name === 'try' && isFileSite(node.site))
      return this.name(value, { text: outer.text, isText: outer.isText ?? false, node, operands });
    if (node.kind === 'call' && node.name === 'jsonencode' && first && first.kind !== 'unknown') {
      return this.name(value, { text: JSON.stringify(this.render(first)), node, operands, isText: true });
    }
    const text = this.describe(node, operands);
    if (node.kind === 'template' && text.length <= LONGEST_TEMPLATE)
      return this.name(value, { text, node, operands, isText: true });
    return this.name(value, {
      text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text,
      node,
      operands,
    });
  }

  /** An item or a field of an attribute. */
  part(value: Unknown, { text, node, source }: Placeholder, step: string | number): Unknown {
    const inner = source && { ...source, steps: [...source.steps, step] };
    return this.name(value, { text: text + formatStep(step), node, operands: [], ...(inner && { source: inner }) });
  }

  /** Plain data, with a string in the place of each unknown. */
  render(value: Value, how: Rendering = {}): Plain {
    if (how.hides?.(value) && value.kind !== 'null') return HIDDEN;
    if (how.hidesText && this.textsOf(value).some(how.hidesText)) return HIDDEN;
    if (isSequence(value)) return value.items.map((item) => this.render(item, how));
    if (isMapping(value))
      return Object.fromEntries([...value.entries].map(([key, item]) => [key, this.render(item, how)]));
    const isLarge =
      how.isExact &&
      value.kind === 'number' &&
      value.value.isInteger() &&
      !Number.isSafeInteger(value.value.toNumber());
    if (value.kind !== 'unknown') return isLarge ? value.value.toBigInt() : toPlain(value);
    const placeholder = this.named.get(value);
    return placeholder?.isText ? placeholder.text : `<${placeholder?.text ?? 'unknown'}>`;
  }

  private textsOf(value: Value): string[] {
    if (isMapping(value)) return [...value.entries.keys()];
    return [value.kind === 'string' ? value.value : (this.named.get(value)?.text ?? '')];
  }

  private nameMembers(collection: Value, node: Expr, operands: readonly Value[]): void {
    let text: string | undefined;
    const visit = (value: Value): void => {
      if (isKnown(value)) return;
      if (isSequence(value) || isMapping(value)) membersOf(value).forEach(visit);
      else if (!this.named.has(value))
        this.named.set(value, { text: (text ??= `an item of ${this.describe(node, operands)}`), node, operands });
    };
    visit(collection);
  }

  private describe(node: Expr, operands: readonly Value[]): string {
    const parts = (): string[] => operands.map((operand) => this.inline(operand));
    const first = operands[0] ? this.inline(operands[0]) : '…';
    switch (node.kind) {
      case 'template':
        return operands
          .map((part) =>
            part.kind === 'string' ? part.value : part.kind === 'unknown' ? (this.render(part) as string) : show(part),
          )
          .join('');
      case 'call':
        return `${node.name}(${parts().join(', ')})`;
      case 'index':
        return `${first}${operands[1]?.kind === 'string' && !this.holdsSecret(operands[1]) ? formatStep(operands[1].value) : `[${parts()[1] ?? ''}]`}`;
      case 'operation':
        return operands.length === 2
          ? `(${parts().join(` ${node.operator} `)})`
          : `${node.operator === '!' ? '!' : '-'}${first}`;
      case 'conditional':
        return `(${first} ? ${parts().slice(1, 3).join(' : ')})`;
      case 'for':
        return `${node.condition ? 'filter' : 'map'}(${first})`;
      case 'instances':
        return `the instances of ${recordOf(node.repeat).path}`;
      case 'instanceCount':
        return `the length of ${recordOf(node.repeat).path}`;
      case 'bound':
        if (node.binder.kind === 'loop') return `an item of ${first}`;
        return `the ${node.binder.kind === 'count' ? 'index' : node.part} of ${recordOf(node.binder).path}`;
      default:
        return node.kind === 'raw' ? node.parts.map((part) => (typeof part === 'string' ? part : '…')).join('') : first;
    }
  }

  private inline(value: Value, depth = 0): string {
    if (this.holdsSecret(value) && (isKnown(value) || value.kind === 'unknown')) return HIDDEN;
    if (isKnown(value)) return show(value);
    if (value.kind !== 'unknown') return depth < DEEPEST_INLINE ? this.inlineMembers(value, depth + 1) : '…';
    const placeholder = this.named.get(value);
    return placeholder?.isText ? `"${placeholder.text}"` : (placeholder?.text ?? '…');
  }

  private inlineMembers(value: Value, depth: number): string {
    const members = isMapping(value)
      ? [...value.entries]
      : isSequence(value)
        ? value.items.map((item) => ['', item] as const)
        : [];
    const shown = members
      .slice(0, MOST_INLINE)
      .map(([key, member]) => (key && `${key}: `) + this.inline(member, depth));
    const text = [...shown, ...(members.length > shown.length ? ['…'] : [])].join(', ');
    return isMapping(value) ? `{${text}}` : `[${text}]`;
  }
}
