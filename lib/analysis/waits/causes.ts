import type { Site } from '../../diagnostics/site';
import type { BlockRecord, RepeatRecord } from '../../program/program';

/** When a value is learnt, from the earliest. `refused` is for what the engine would not get past. */
export const Rank = { synth: 0, plan: 1, upstream: 2, refused: 3, apply: 4, never: 5 } as const;

/** Something that a value is made from, by when the engine learns it. */
export type Cause =
  | { readonly kind: 'plan' | 'upstream'; readonly label: string }
  | { readonly kind: 'refused'; readonly label: string; readonly note: string }
  | { readonly kind: 'never'; readonly label: string; readonly site: Site | undefined }
  | Awaited;

/** A resource, or a whole module, that must be applied first. */
export interface Awaited {
  readonly kind: 'apply';
  readonly label: string;
  readonly block: BlockRecord;
  /** Undefined if it may be any. */
  readonly attribute: string | undefined;
  /** Set if any change to the block puts the value off, even a deletion. With `indirect`, so does one to what it needs. */
  readonly dependency?: 'direct' | 'indirect' | undefined;
  /** The instances that were named by a key on the way to it, its own and its modules'. */
  readonly keys?: ReadonlyMap<RepeatRecord, string> | undefined;
}

export const rankOf = (causes: readonly Cause[]): number =>
  causes.reduce<number>((most, { kind }) => Math.max(most, Rank[kind]), Rank.synth);

export const keysText = (keys: Awaited['keys']): string =>
  keys ? JSON.stringify([...keys].map(([{ path }, key]) => [path, key])) : '';

export function distinctCauses(causes: readonly Cause[]): Cause[] {
  const identity = (cause: Cause): string =>
    `${cause.kind} ${cause.label}${cause.kind === 'apply' ? ` ${cause.dependency ?? ''}${keysText(cause.keys)}` : ''}`;
  return [...new Map(causes.map((cause) => [identity(cause), cause])).values()];
}

/** As the manifest and the messages name them. A resource is not named as a whole if one of its attributes is. */
export function labelsOf(causes: readonly Cause[], kind: string): string[] {
  const isWhole = (cause: Cause): cause is Awaited => cause.kind === 'apply' && cause.label === cause.block.address;
  const byAttribute = new Set(blocksAwaited(causes.filter((cause) => !isWhole(cause))));
  const telling = causes.filter((cause) => cause.kind === kind && !(isWhole(cause) && byAttribute.has(cause.block)));
  return [...new Set(telling.map(({ label }) => label))];
}

export function blocksAwaited(causes: readonly Cause[]): BlockRecord[] {
  return [...new Set(causes.flatMap((cause) => (cause.kind === 'apply' ? [cause.block] : [])))];
}
