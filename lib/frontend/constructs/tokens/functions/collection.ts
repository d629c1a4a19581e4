import type { Input, Late, Merged, Resolved, Token, ValueOf } from '../types';
import { atLeast, type Arities } from './arity';
import type { AnyCollection, AnyList, AnyMap, Combination, InputItem, Leaf, NotLate } from './parameter-types';

export interface CollectionFunctions {
  /** Whether no item is false. */
  alltrue(conditions: Input<Set<boolean>>): Token<boolean>;
  /** Whether some item is true. */
  anytrue(conditions: Input<Set<boolean>>): Token<boolean>;
  /** Cuts a list into lists of at most `size` items. */
  chunklist<C extends AnyCollection>(list: C, size: Input<number>): Token<InputItem<C>[][]>;
  /** The first value that is neither null nor an empty string. */
  coalesce<Values extends unknown[]>(...values: Values): Token<NonNullable<Resolved<Values[number]>>>;
  /** The first list that has an item. */
  coalescelist<Lists extends AnyList[]>(...lists: Lists): Token<InputItem<Lists[number]>[]>;
  /** Drops the nulls and the empty strings. */
  compact(list: Input<Set<string | null>>): Token<string[]>;
  /** The lists, one after another. */
  concat<Lists extends AnyList[]>(...lists: Lists): Token<InputItem<Lists[number]>[]>;
  /** Whether a list or a set has the item. */
  contains<C extends AnyCollection>(collection: C, item: NoInfer<Input<InputItem<C>>>): Token<boolean>;
  /** Keeps the first occurrence of each item. */
  distinct<C extends AnyCollection>(list: C): Token<InputItem<C>[]>;
  /** The item at an index that wraps around past the end. */
  element<L extends AnyList>(list: L, index: Input<number>): Token<InputItem<L>>;
  /** Replaces lists and sets by their items, at every depth. */
  flatten<C extends AnyCollection>(list: C): Token<Leaf<InputItem<C>>[]>;
  /** The first position of an item, which must be there. */
  index<L extends AnyList>(list: L, item: NoInfer<Input<InputItem<L>>>): Token<number>;
  /** The keys, sorted. */
  keys<M extends object>(map: M & AnyMap<M>): Token<string[]>;
  /** The number of items, entries or characters. */
  length(value: Input<string> | Late<object> | (object & NotLate)): Token<number>;
  /** The value at `key`, or `fallback` if there is none. */
  lookup<M extends object, Fallback = never>(
    map: M & AnyMap<M>,
    key: Input<string>,
    fallback?: Fallback,
  ): Token<ValueOf<Resolved<M>> | Resolved<Fallback>>;
  /** The values whose key, at the same position of `keys`, is among `wanted`. */
  matchkeys<C extends AnyCollection>(values: C, keys: AnyCollection, wanted: AnyCollection): Token<InputItem<C>[]>;
  /** The entries of all the maps. Where a key repeats, the last wins. */
  merge<Maps extends (object | null)[]>(...maps: Maps): Token<Merged<Maps>>;
  /** The only item, or null if there is none. More than one is an error. */
  one<C extends AnyCollection>(collection: C): Token<InputItem<C> | null>;
  /** The numbers from 0 up to, but not including, `limit`. At most 1,024. */
  range(limit: Input<number>): Token<number[]>;
  /** The numbers from `start` up to, but not including, `limit`. At most 1,024. */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- the first argument changes its meaning
  range(start: Input<number>, limit: Input<number>, step?: Input<number>): Token<number[]>;
  /** The items in reverse order. */
  reverse<C extends AnyCollection>(list: C): Token<InputItem<C>[]>;
  /** The items that every set has. */
  setintersection<Sets extends AnyCollection[]>(...sets: Sets): Token<Set<InputItem<Sets[number]>>>;
  /** Every combination of one item from each list, in order. */
  setproduct<Lists extends [AnyList, AnyList, ...AnyList[]]>(...lists: Lists): Token<Combination<Lists>[]>;
  /** Every combination of one item from each, as a set if any of them is one. */
  setproduct<Sets extends [AnyCollection, AnyCollection, ...AnyCollection[]]>(
    ...sets: Sets
  ): Token<Set<Combination<Sets>>>;
  /** The items of the first set that the second lacks. */
  setsubtract<C extends AnyCollection>(set: C, unwanted: AnyCollection): Token<Set<InputItem<C>>>;
  /** The items that any set has. */
  setunion<Sets extends AnyCollection[]>(...sets: Sets): Token<Set<InputItem<Sets[number]>>>;
  /** The items from `start` up to, but not including, `end`. Both must be in range. */
  slice<L extends AnyList>(list: L, start: Input<number>, end: Input<number>): Token<InputItem<L>[]>;
  /** The strings in the order of their bytes. */
  sort(list: Input<Set<string>>): Token<string[]>;
  /** Maps each string of the lists to the keys that it is listed under. */
  transpose(map: Input<Record<string, string[]>>): Token<Record<string, string[]>>;
  /** The values, in the order of their keys. */
  values<M extends object>(map: M & AnyMap<M>): Token<ValueOf<Resolved<M>>[]>;
  /** Pairs keys and values by position. */
  zipmap<L extends AnyList>(keys: Input<string[]>, values: L): Token<Record<string, InputItem<L>>>;
}

export const COLLECTION_ARITIES: Arities<CollectionFunctions> = {
  alltrue: 1,
  anytrue: 1,
  chunklist: 2,
  coalesce: atLeast(1),
  coalescelist: atLeast(1),
  compact: 1,
  concat: atLeast(1),
  contains: 2,
  distinct: 1,
  element: 2,
  flatten: 1,
  index: 2,
  keys: 1,
  length: 1,
  lookup: [2, 3],
  matchkeys: 3,
  merge: atLeast(0),
  one: 1,
  range: [1, 3],
  reverse: 1,
  setintersection: atLeast(1),
  setproduct: atLeast(2),
  setsubtract: 2,
  setunion: atLeast(1),
  slice: 3,
  sort: 1,
  transpose: 1,
  values: 1,
  zipmap: 2,
};
