import once from 'lodash/once';
import { exactly, isExact } from '../values/bounds';
import { possibly } from './conditional';
import { convert } from '../values/convert';
import { EvaluationError, recover } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { anyIndexBelow, type Item } from './items';
import type { Instances, Repetition } from '../syntax/node';
import { Scope, type Context } from './scope';
import { DYNAMIC, NUMBER, STRING } from '../values/type';
import type { Bounds, Value } from '../values/value';
import { anyElementOf, checkItemCount, compareKeys, entriesOf, failureAbout, familyOf, integerValue } from '../values';
import { itemsOf, lengthBounds, mayBeNull, numberBounds, objectValue, sizeOf, stringValue } from '../values';
import { tupleValue, unknown } from '../values';

/** A repeat's instances within one instance of its parent. */
interface Expansion {
  readonly bounds: Bounds;
  /** Where their number and keys are known. Made on demand, since a count alone is often enough. */
  readonly items: (() => readonly Item[]) | undefined;
  readonly any: Item;
}

type Remembered = (Expansion & { readonly parent: Scope; frames?: Scope[] | undefined }) | EvaluationError;

/** Works out the instances of repeats, once for each instance of the parent. */
export class Repeats {
  private readonly expansions = new Map<Repetition, Map<Scope, Remembered>>();
  private readonly totals = new Map<Repetition, number>();
  private last: { source: Value; repeat: Repetition; expansion: Expansion } | undefined;

  constructor(private readonly context: Context) {}

  instancesOf(repeat: Repetition, scope: Scope): Scope[] | undefined {
    const expansion = this.expand(repeat, scope);
    return (expansion.frames ??= expansion
      .items?.()
      .map(({ key, value }) => new Scope(repeat, key, value, expansion.parent)));
  }

  hasKnownInstances(repeat: Repetition, scope: Scope): boolean {
    return this.expand(repeat, scope).items !== undefined;
  }

  countBounds(repeat: Repetition, scope: Scope): Bounds {
    return this.expand(repeat, scope).bounds;
  }

  count(repeat: Repetition, scope: Scope): Value {
    const range = this.countBounds(repeat, scope);
    return isExact(range) ? integerValue(range.min) : unknown(NUMBER, { notNull: true, range });
  }

  /** What holds for the key and the value of every instance. */
  anyInstance(repeat: Repetition, scope: Scope): Item {
    const expansion = this.remembered(repeat, scope);
    return expansion instanceof EvaluationError ? { key: unknown(), value: unknown() } : expansion.any;
  }

  gather({ repeat, body }: Instances, scope: Scope): Value {
    const [frames, bounds] = [this.instancesOf(repeat, scope), this.countBounds(repeat, scope)];
    const outside = body.free.filter((binder) => binder.kind === 'loop' || !repeat.chain.includes(binder));
    const evaluateIn = (frame: Scope): Value => this.context.evaluate(body, frame.borrowing(scope, outside));
    if (!frames) {
      const any = (): Value => evaluateIn(parentFrame(repeat, scope));
      const result = bounds.min > 0 ? any() : possibly(any);
      const element = result instanceof EvaluationError ? undefined : result;
      const family = repeat.kind === 'forEach' ? 'mapping' : 'sequence';
      return unknown(DYNAMIC, { notNull: true, family, length: bounds, element });
    }
    let size = 0;
    const values = frames.map((frame) => {
      const value = evaluateIn(frame);
      checkItemCount((size += sizeOf(value)));
      return value;
    });
    if (repeat.kind !== 'forEach') return tupleValue(values);
    return objectValue(frames.map(({ key }, at) => [textOf(key), values[at]!]));
  }

  private expand(repeat: Repetition, scope: Scope): Exclude<Remembered, EvaluationError> {
    const expansion = this.remembered(repeat, scope);
    if (expansion instanceof EvaluationError) throw expansion;
    return expansion;
  }

  private remembered(repeat: Repetition, scope: Scope): Remembered {
    const parent = parentFrame(repeat, scope);
    let byParent = this.expansions.get(repeat);
    if (!byParent) this.expansions.set(repeat, (byParent = new Map<Scope, Remembered>()));
    let expansion = byParent.get(parent);
    if (!expansion) byParent.set(parent, (expansion = this.expandOnce(repeat, parent)));
    return expansion;
  }

  /** An inner repeat often has the very same source in every instance of its parent. */
  private expansionOf(source: Value, repeat: Repetition): Expansion {
    if (this.last?.source !== source || this.last.repeat !== repeat)
      this.last = {
        source,
        repeat,
        expansion: repeat.kind === 'forEach' ? expandForEach(source) : expandCount(source),
      };
    return this.last.expansion;
  }

  private expandOnce(repeat: Repetition, parent: Scope): Remembered {
    try {
      const source = this.context.evaluate(repeat.source, parent);
      const expansion = this.expansionOf(source, repeat);
      const isOneParent = (repeat.parent?.chain ?? []).every((outer) => parent.find(outer));
      const total = expansion.bounds.min + (isOneParent ? (this.totals.get(repeat) ?? 0) : 0);
      checkInstanceCount(total);
      if (isOneParent) this.totals.set(repeat, total);
      const { bounds, items, any } = expansion;
      return { bounds, items, any, parent, frames: undefined };
    } catch (failure) {
      if (!(failure instanceof EvaluationError)) throw failure;
      // The block itself cannot be planned, so a `try` around something that reads it does not help.
      return Object.assign(failure.within('', { fatal: true }), { node: failure.node ?? repeat.source });
    }
  }
}

function parentFrame({ parent }: Repetition, scope: Scope): Scope {
  const frame = scope.innermost(parent?.chain ?? []);
  return (frame.binder && frame.find(frame.binder)) ?? frame;
}

function expandCount(source: Value): Expansion {
  const invalid = (problem: string, fix: string): EvaluationError =>
    failureAbout(source, (shown) => `The count is ${shown}, but it must ${problem}.`, { fix });
  if (source.kind === 'null') throw invalid('be a number', 'Give it a default, as in Fn.coalesce(n, 0).');
  const count = recover(() => convert(source, NUMBER));
  if (count instanceof EvaluationError) {
    throw invalid('be a number', "Give a number, such as a list's length. For a condition, use when().");
  }
  const { min, max } = numberBounds(count);
  const floorFix = 'Keep it at zero or more, as in Fn.max(0, n).';
  if (count.kind === 'number' && count.value.sign() < 0) throw invalid('not be negative', floorFix);
  if (max < 0)
    throw new EvaluationError('The count is negative, whatever its inputs turn out to be.', { fix: floorFix });
  const bounds = { min: Math.max(0, Math.ceil(min)), max: Math.floor(max) };
  if (count.kind === 'number' ? !count.value.isInteger() : bounds.min > bounds.max) {
    throw invalid('be a whole number', 'Round it with Fn.ceil() or Fn.floor().');
  }
  checkInstanceCount(bounds.min);
  const index = anyIndexBelow(bounds);
  const any = { key: index, value: index };
  if (min !== max || mayBeNull(count)) return { bounds, items: undefined, any };
  const items = once(() =>
    Array.from({ length: max }, (_, at) => integerValue(at)).map((key) => ({ key, value: key })),
  );
  return { bounds, items, any };
}

function expandForEach(source: Value): Expansion {
  const family = familyOf(source);
  if (source.kind === 'null' || family === 'primitive') {
    const fix = 'Give a list, a set or a map. For a number of copies, use count().';
    throw failureAbout(source, (shown) => `forEach needs a collection, but got ${shown}.`, { fix });
  }
  const bounds = lengthBounds(source);
  checkInstanceCount(bounds.min);
  const any = { key: anyKeyOf(source), value: anyElementOf(source) };
  const entries = entriesOf(source);
  const items = entries
    ? [...entries].map(([key, value]) => ({ key: stringValue(key), value }))
    : keyedByThemselves(source);
  if (mayBeNull(source)) return { bounds, items: undefined, any };
  return bounds.max === 0
    ? { bounds: exactly(0), items: () => [], any }
    : { bounds, items: items && ((): Item[] => items), any };
}

function anyKeyOf(source: Value): Value {
  const family = familyOf(source);
  const key =
    family === 'sequence' || family === 'set' ? recover(() => convert(anyElementOf(source), STRING)) : undefined;
  if (key instanceof EvaluationError || key?.kind !== 'unknown') return unknown(STRING, { notNull: true });
  return { ...key, notNull: true };
}

function keyedByThemselves(source: Value): Item[] | undefined {
  const values = itemsOf(source);
  const seen = new Set<string>();
  const items = values?.map((value) => {
    const key = recover(() => convert(value, STRING));
    if (key instanceof EvaluationError || key.kind === 'null') {
      const fix =
        value.kind === 'null'
          ? 'Drop the nulls with Fn.compact().'
          : 'Say what names each item: { key: (item) => item.get("name") }.';
      throw failureAbout(value, (shown) => `An item is ${shown}, which cannot be its own key.`, { fix });
    }
    if (key.kind !== 'string') return { key, value };
    if (seen.has(key.value)) {
      const fix = 'Give each item a key of its own, or drop the repeats with Fn.distinct().';
      throw failureAbout(key, (shown) => `Two items have the same key, ${shown}.`, { fix });
    }
    seen.add(key.value);
    return { key, value };
  });
  return items?.length === seen.size ? items.sort((x, y) => compareKeys(textOf(x.key), textOf(y.key))) : undefined;
}

function checkInstanceCount(count: number): void {
  if (count <= LIMITS.instances) return;
  const limit = `more than the limit of ${LIMITS.instances.toLocaleString('en')}`;
  throw new EvaluationError(`This makes at least ${count.toLocaleString('en')} instances, ${limit}.`, {
    redacted: `This makes ${limit} instances.`,
    fix: 'Lower this count or that of a repeat around it, since nested counts multiply. An engine cannot plan so many in one stack.',
    limit: true,
  });
}

const textOf = (key: Value): string => (key.kind === 'string' ? key.value : '');
