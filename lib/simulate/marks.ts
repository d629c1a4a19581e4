import type { Call, Expr, For } from '../expr/syntax/node';
import { isMapping, isSequence, membersOf, tupleValue } from '../expr/values';
import type { Value } from '../expr/values/value';

/**
 * `sensitive` is the engine's own mark, which it refuses in a `for_each` and in a root's output. A `hidden` value has no
 * such mark, but must not be shown either: it is part of a sensitive value, or a copy of one that has lost its mark.
 */
export const Mark = { none: 0, hidden: 1, sensitive: 2 } as const;
export type Mark = (typeof Mark)[keyof typeof Mark];

/** These leave each mark on its own item. Any other function marks its whole result if any part of an argument is marked. */
const KEEP_MARKS_ON_ITEMS = new Set(
  'chunklist concat element flatten keys length lookup merge reverse setproduct slice tolist tomap try values zipmap'.split(
    ' ',
  ),
);

const highest = (marks: readonly Mark[]): Mark => marks.reduce((most, mark) => (mark > most ? mark : most), Mark.none);

/** Follows sensitivity through one evaluation. A marked value is a copy, so that marks can go by identity. */
export class Marks {
  private readonly marks = new WeakMap<Value, Mark>();
  private readonly originals = new WeakMap<Value, Value>();
  private readonly deepest = new WeakMap<Value, Mark>();
  private isUsed = false;

  /** `onCopy` lets whatever else goes by identity follow a value to its copy. */
  constructor(private readonly onCopy: (original: Value, copy: Value) => void) {}

  of(value: Value): Mark {
    return (this.isUsed && this.marks.get(value)) || Mark.none;
  }

  /** The highest mark of the value or of any part of it. */
  within(value: Value): Mark {
    if (!this.isUsed || !(isSequence(value) || isMapping(value))) return this.of(value);
    const mark =
      this.deepest.get(value) ?? highest([this.of(value), ...membersOf(value).map((one) => this.within(one))]);
    this.deepest.set(value, mark);
    return mark;
  }

  mark(value: Value, mark: Mark): Value {
    if (mark <= this.of(value)) return value;
    this.isUsed = true;
    const copy = this.withMembers(value, (member) => this.mark(member, Mark.hidden));
    this.marks.set(copy, mark);
    this.originals.set(copy, value);
    return copy;
  }

  /** As `terraform_data` copies its input: with none of the engine's marks, and still not to be shown. */
  asHidden(value: Value): Value {
    if (this.within(value) !== Mark.sensitive) return value;
    const copy = this.withMembers(value, (member) => this.asHidden(member));
    if (this.of(value) !== Mark.none) this.marks.set(copy, Mark.hidden);
    return copy;
  }

  /** Marks the part at a path. A step that leads nowhere, as into a set, marks all that is left. */
  markAt(value: Value, [step, ...rest]: readonly unknown[], mark: Mark): Value {
    const isThere = isMapping(value)
      ? value.entries.has(step as string)
      : value.kind !== 'set' && isSequence(value) && typeof step === 'number';
    if (!isThere) return this.mark(value, mark);
    const copy = this.withMembers(value, (member, at) => (at === step ? this.markAt(member, rest, mark) : member));
    return this.mark(copy, this.of(value));
  }

  /** Gives a value the marks of the one that it was converted from. */
  carry(from: Value, to: Value): Value {
    if (from === to || this.within(from) === Mark.none) return to;
    const partOf = partReader(from, to);
    if (this.of(from) !== Mark.none || !partOf) return this.mark(to, this.of(from) || this.within(from));
    return this.withMembers(to, (member, at) => this.carry(partOf(at) ?? member, member));
  }

  /** The value of a node, marked as the engine would mark it after these operands. */
  review(node: Expr, value: Value, operands: readonly Value[]): Value {
    const [first] = operands;
    if (node.kind === 'call' && first && node.name === 'sensitive') return this.mark(first, Mark.sensitive);
    if (!this.isUsed || !first) return value;
    if (node.kind === 'call' && node.name === 'nonsensitive')
      return this.of(first) === Mark.sensitive ? (this.originals.get(first) ?? first) : first;
    if (operands.every((operand) => this.within(operand) === Mark.none)) return value;
    const converted = node.kind === 'call' && !node.spread ? this.afterConversion(node.name, value, operands) : value;
    return this.mark(converted, this.markAfter(node, converted, operands));
  }

  private markAfter(node: Expr, value: Value, operands: readonly Value[]): Mark {
    const own = operands.map((operand) => this.of(operand));
    const [first = Mark.none, second = Mark.none] = own;
    switch (node.kind) {
      case 'tuple':
      case 'bound':
      case 'reference':
      case 'instances':
      case 'assume':
        return Mark.none;
      case 'object':
        return highest(own.slice(0, node.keys.filter((key) => typeof key !== 'string').length));
      case 'index':
        // The engine drops the mark of a key into an object, but the item gives the key away.
        return highest([first, operands[0]?.kind === 'object' && second ? Mark.hidden : second]);
      case 'conditional':
        return own.includes(Mark.sensitive) ? Mark.sensitive : first;
      case 'for':
        return this.markOfLoop(node, value, operands);
      case 'call':
        return this.markOfCall(node, operands);
      default:
        return highest(operands.map((operand) => this.within(operand)));
    }
  }

  /** Each item of the result accounts for one operand. Any other was the collection, a condition or a key. */
  private markOfLoop({ grouped }: For, value: Value, operands: readonly Value[]): Mark {
    const members = isSequence(value) || isMapping(value) ? membersOf(value) : [];
    const unclaimed = new Map<Value, number>();
    for (const item of grouped ? members.flatMap((group) => (isSequence(group) ? group.items : group)) : members)
      unclaimed.set(item, (unclaimed.get(item) ?? 0) + 1);
    return highest(
      operands.map((operand, at) => {
        const left = at > 0 ? (unclaimed.get(operand) ?? 0) : 0;
        unclaimed.set(operand, Math.max(0, left - 1));
        return left > 0 ? Mark.none : this.of(operand);
      }),
    );
  }

  /** A function that converts its items makes new ones, which have no marks. */
  private afterConversion(name: string, value: Value, operands: readonly Value[]): Value {
    const [first, , fallback] = operands;
    if (first && (name === 'tolist' || name === 'tomap')) return this.carry(first, value);
    if (name === 'concat' && operands.every(isSequence))
      return this.carry(tupleValue(operands.flatMap(({ items }) => items)), value);
    const isFallback = name === 'lookup' && first && !(isMapping(first) && membersOf(first).includes(value));
    return isFallback && fallback ? this.carry(fallback, value) : value;
  }

  private markOfCall({ name, spread }: Call, operands: readonly Value[]): Mark {
    if (name === 'can' || name === 'issensitive') return Mark.none;
    if (!KEEP_MARKS_ON_ITEMS.has(name)) return highest(operands.map((operand) => this.within(operand)));
    const nested = (one: Value): Value[] => (isSequence(one) ? [one, ...one.items.flatMap(nested)] : []);
    const last = operands.at(-1);
    const deciding =
      name === 'flatten'
        ? operands.flatMap(nested)
        : name === 'lookup'
          ? operands.slice(0, 2)
          : [...operands, ...(spread && last && isSequence(last) ? last.items : [])];
    const keys = name === 'zipmap' ? operands.slice(0, 1).map((list) => this.within(list)) : [];
    const mark = highest([...deciding.map((operand) => this.of(operand)), ...keys]);
    return mark || (name === 'setproduct' || (name === 'concat' && spread) ? Mark.hidden : Mark.none);
  }

  private withMembers(value: Value, change: (member: Value, at: string | number) => Value): Value {
    const copy = withMembers(value, change);
    this.onCopy(value, copy);
    return copy;
  }
}

/** A copy with other members, which must be of the same types and as known as those that they replace. */
export function withMembers(value: Value, change: (member: Value, at: string | number) => Value): Value {
  if (isSequence(value)) return { ...value, items: value.items.map(change) };
  if (!isMapping(value)) return { ...value };
  return { ...value, entries: new Map([...value.entries].map(([key, member]) => [key, change(member, key)])) };
}

/** Finds the part of `from` that a part of `to` was converted from. Undefined if their parts do not line up. */
export function partReader(from: Value, to: Value): ((at: string | number) => Value | undefined) | undefined {
  if (isMapping(from) && isMapping(to)) return (at) => from.entries.get(at as string);
  return isSequence(from) && isSequence(to) && to.kind !== 'set' ? (at) => from.items[at as number] : undefined;
}
