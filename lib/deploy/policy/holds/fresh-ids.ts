import countBy from 'lodash/countBy';
import isEqual from 'lodash/isEqual';
import memoize from 'lodash/memoize';
import { BUILT_IN } from '../../../analysis/waits/attributes';
import { hasMark, partAt, type PlanDetail, type PlannedChange } from '../../../engine/plan-json';
import { fromPlain } from '../../../expr/eval/plain';
import { objectValue, stringValue, tupleValue, unknown } from '../../../expr/values';
import type { Value } from '../../../expr/values/value';
import type { Configuration } from '../configuration';
import type { LateCount } from './held-count';
import { PastValues, type AttributeOverride } from './past-values';

const WORD = /[a-z\d]+/gi;
const SHIFTS = [1, 2, 5];

/** The id of an object that is replaced or deleted, unless that repeats a value which may come back, such as a name. */
export function destroyedId({ action, before, after, afterUnknown }: PlannedChange): string | undefined {
  const id = partAt(before, ['id']);
  const goes = action === 'delete' || (action === 'replace' && partAt(afterUnknown, ['id']) === true);
  if (!goes || typeof id !== 'string' || id === '') return undefined;
  const spaced = (text: string): string => ` ${text.match(WORD)?.join(' ') ?? '?'} `;
  const repeatsOne = Object.entries(before ?? {}).some(
    ([name, value]) =>
      name !== 'id' &&
      (action === 'delete' || isEqual(value, partAt(after, [name]))) &&
      leavesOf(value).some((leaf) => spaced(id).includes(spaced(leaf))),
  );
  return repeatsOne ? undefined : id;
}

export function leavesOf(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' ? Object.values(value ?? {}).flatMap(leavesOf) : [];
}

/**
 * An instance whose key is made from the id of an object that goes shows no change, and would outlive that object. So
 * the count is evaluated against the state as it is, and with several other ids. A key is made from the id if each
 * other id gives other keys in its place. One that the id only filters or selects may well come back, and is kept. So is
 * one that cannot be evaluated.
 */
export function keysMadeFromIds(
  counts: readonly LateCount[],
  configuration: Configuration,
  detail: PlanDetail,
  changes: readonly PlannedChange[],
): [count: LateCount, parent: string, key: string][] {
  const changeOf = new Map(changes.filter(({ isDeposed }) => !isDeposed).map((change) => [change.address, change]));
  const ids = new Map(
    changes.flatMap((change) =>
      change.createsFirst || change.isDeposed ? [] : [[change.address, destroyedId(change)] as const],
    ),
  );
  const keyed = counts.filter(({ kind, present }) => kind === 'forEach' && present.size > 0);
  if (keyed.length === 0 || ![...ids.values()].some(Boolean)) return [];
  const shared = countBy(
    detail.state.flatMap(({ values: { id } }) => [...new Set(typeof id === 'string' ? id.match(WORD) : [])]),
  );

  const going = [...ids.values()].filter((id) => id !== undefined);
  const holdsCopy = memoize((text: string): boolean => going.some((id) => text.includes(id)));
  /** What another attribute will be that holds such an id now cannot be told. Undefined if it holds none. */
  const withoutCopies = (value: unknown): Value | undefined => {
    if (!leavesOf(value).some((leaf) => holdsCopy(leaf))) return undefined;
    if (typeof value !== 'object' || value === null) return unknown();
    const members = Object.entries(value).map(([key, member]): [string, Value] => [
      key,
      withoutCopies(member) ?? fromPlain(member),
    ]);
    return Array.isArray(value) ? tupleValue(members.map(([, member]) => member)) : objectValue(members);
  };

  const withIdsShiftedBy =
    (shift: number, readsInput: boolean): AttributeOverride =>
    ({ address, values }, attribute, block, evaluate) => {
      const change = changeOf.get(address);
      const isLate = change?.action === 'delete' || hasMark(partAt(change?.afterUnknown, [attribute]));
      // Its `output` is its `input`. Of no other resource is it known how a late attribute is made.
      const input =
        readsInput && block.type === BUILT_IN && attribute === 'output' ? block.args.get('input') : undefined;
      if (isLate && input && evaluate && change?.action !== 'delete') return evaluate(input);
      const [id, value] = [ids.get(address), values[attribute]];
      if (!isLate || id === undefined || typeof value !== 'string' || !value.includes(id)) return withoutCopies(value);
      // A prefix such as `vpc`, or a part that other ids have too, will be in the new id as well.
      const other = id.replace(WORD, (word) =>
        /\d|^[a-f]{4,}$/.test(word) && shared[word] === 1 ? shifted(word, shift) : word,
      );
      return stringValue(value.replaceAll(id, () => other));
    };
  // The id may reach a key directly, through the input of a `terraform_data`, or through the key of another repeat.
  const trials = [false, true].flatMap((readsInput) => {
    const world = (shift: number, model?: PastValues): PastValues =>
      new PastValues(configuration, detail, withIdsShiftedBy(shift, readsInput), model);
    const real = world(0);
    return [undefined, real].map((model) => [real, ...SHIFTS.map((shift) => world(shift, model))]);
  });

  return keyed.flatMap((count) => {
    const results = trials.map((worlds) => worlds.map((world) => count.entriesIn(world)));
    return [...count.present].flatMap(([parent, keys]) => {
      const gone = new Set(results.flatMap((worlds) => keysReplacedIn(worlds.map((world) => world.get(parent)))));
      return [...keys.keys()]
        .filter((key) => gone.has(key))
        .map((key): [LateCount, string, string] => [count, parent, key]);
    });
  });
}

/** The keys of the first that every other lacks, if each has as many in their place, and no two have the same. */
function keysReplacedIn([real, ...others]: readonly (ReadonlyMap<string, Value> | undefined)[]): string[] {
  if (!real || others.some((other) => other?.size !== real.size)) return [];
  const added = others.flatMap((other) => [...(other?.keys() ?? [])].filter((key) => !real.has(key)));
  const gone = [...real.keys()].filter((key) => others.every((other) => !other?.has(key)));
  return new Set(added).size === added.length && added.length === gone.length * others.length ? gone : [];
}

/** Digits stay digits, and hexadecimal stays hexadecimal. */
function shifted(word: string, shift: number): string {
  const alphabets = ['0123456789', 'abcdef', 'ABCDEF', 'ghijklmnopqrstuvwxyz', 'GHIJKLMNOPQRSTUVWXYZ'];
  return word.replace(/./g, (character) => {
    const alphabet = alphabets.find((one) => one.includes(character)) ?? character;
    return alphabet.charAt((alphabet.indexOf(character) + shift) % alphabet.length);
  });
}
