import countBy from 'lodash/countBy';
import isEqual from 'lodash/isEqual';
import { hasMark, partAt, type PlanDetail, type PlannedChange } from '../../../engine/plan-json';
import { stringValue } from '../../../expr/values';
import type { Configuration } from '../configuration';
import type { LateCount } from './held-count';
import { PastValues, type Supposition } from './past-values';

/** Its `output` is its `input`. Of no other resource is it known how a late attribute is made. */
export const BUILT_IN = 'terraform_data';
const WORD = /[a-z\d]+/gi;
const SHIFTS = [1, 2, 5];

/** The id of an object that is replaced or deleted, unless that repeats a value which may come back, such as a name. */
export function idThatGoes({ action, before, after, afterUnknown }: PlannedChange): string | undefined {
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
 * An instance whose key is made from the id of a replaced or deleted object shows no change, and would outlive that object. So
 * the count is evaluated against the state as it is, and with several other ids. A key that is there with the real id
 * and with none of the others is made from it. Where that cannot be evaluated, the key is kept.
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
      change.createsFirst || change.isDeposed ? [] : [[change.address, idThatGoes(change)] as const],
    ),
  );
  const keyed = counts.filter(({ kind, present }) => kind === 'forEach' && present.size > 0);
  if (keyed.length === 0 || ![...ids.values()].some(Boolean)) return [];
  const shared = countBy(
    detail.state.flatMap(({ values: { id } }) => [...new Set(typeof id === 'string' ? id.match(WORD) : [])]),
  );

  const withIdsShiftedBy =
    (shift: number, readsInput: boolean): Supposition =>
    ({ address, values }, attribute, block, evaluate) => {
      const change = changeOf.get(address);
      if (change?.action !== 'delete' && !hasMark(partAt(change?.afterUnknown, [attribute]))) return undefined;
      const input =
        readsInput && block.type === BUILT_IN && attribute === 'output' ? block.args.get('input') : undefined;
      if (input && evaluate && change?.action !== 'delete') return evaluate(input);
      const [id, value] = [ids.get(address), values[attribute]];
      if (id === undefined || typeof value !== 'string') return undefined;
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
    const vanishes = (parent: string, key: string): boolean =>
      results.some(
        ([real, ...others]) =>
          real?.get(parent)?.has(key) && others.every((other) => other.get(parent)?.has(key) === false),
      );
    return [...count.present].flatMap(([parent, keys]) =>
      [...keys.keys()]
        .filter((key) => vanishes(parent, key))
        .map((key): [LateCount, string, string] => [count, parent, key]),
    );
  });
}

/** Digits stay digits, and hexadecimal stays hexadecimal. */
function shifted(word: string, shift: number): string {
  const alphabets = ['0123456789', 'abcdef', 'ABCDEF', 'ghijklmnopqrstuvwxyz', 'GHIJKLMNOPQRSTUVWXYZ'];
  return word.replace(/./g, (character) => {
    const alphabet = alphabets.find((one) => one.includes(character)) ?? character;
    return alphabet.charAt((alphabet.indexOf(character) + shift) % alphabet.length);
  });
}
