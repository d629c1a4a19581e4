declare const LATE: unique symbol;

/** Stands for a `T` that the engine computes. Every token is one: ask for this where no method is needed. */
export interface Late<out T> {
  readonly [LATE]: T;
}

/** A placeholder for a `T` that the engine computes, with the methods that fit a `T`. */
export type Token<T> = Late<T> & CommonMethods & MethodsFor<T>;

/** A value that may be absent, which makes it null. */
export type Optional<T> = OptionalMethods<T> & Token<T | null>;

export interface OptionalMethods<out T> {
  /** The value, or `fallback` if it is absent. The two may differ in type. */
  orElse<Fallback>(fallback: Fallback): Token<T | Resolved<Fallback>>;
}

/** A `T` that may hold tokens at any depth. A set, at any depth, may also be given as an array or a list token. */
export type Input<T> = T | Late<T | Interchangeable<T>> | WithTokensInside<T>;

/** The value that an input stands for: `Resolved<{ id: Token<string> }>` is `{ id: string }`. */
export type Resolved<I> = unknown extends I
  ? I
  : I extends string | number | boolean | null | undefined
    ? I
    : I extends Late<infer T>
      ? Writable<T>
      : I extends bigint
        ? number
        : I extends ReadonlyMap<unknown, infer Value>
          ? Record<string, Resolved<Value>>
          : I extends ReadonlySet<infer Item>
            ? Set<Resolved<Item>>
            : I extends readonly (infer Item)[]
              ? number extends I['length']
                ? Resolved<Item>[]
                : { -readonly [Index in keyof I]: Resolved<I[Index]> }
              : { -readonly [Key in keyof I]: Resolved<I[Key]> };

/** A list or a set. */
export type Collection<Item> = readonly Item[] | ReadonlySet<Item>;

// The method interfaces take no type parameter and read `T` from `this`. So comparing two tokens compares only their
// brands, which is cheap, and keeps `Token` covariant.
export type MethodsFor<T> = [T] extends [OnlyAny]
  ? ListMethods & MapMethods & StringMethods & NumberMethods & BooleanMethods
  : [T] extends [string]
    ? StringMethods
    : [T] extends [number]
      ? NumberMethods
      : [T] extends [boolean]
        ? BooleanMethods
        : [T] extends [readonly unknown[]]
          ? ListMethods
          : [T] extends [Collection<unknown>]
            ? CollectionMethods
            : [T] extends [object]
              ? MapMethods
              : unknown;

/** No value has this type, so nothing but `any` and `never` is assignable to it. */
interface OnlyAny {
  readonly [LATE]: never;
  readonly onlyAny: true;
}

/** What else a token for a `T` may hold. */
export type Interchangeable<T> = T extends string | number | boolean | null | undefined
  ? never
  : T extends ReadonlySet<infer Item>
    ? Collection<SetsAsArrays<Item>>
    : T extends readonly unknown[]
      ? Readonly<SetsAsArrays<T>>
      : T extends object
        ? SetsAsArrays<T>
        : never;

/** An array of any length is not mapped over, since the compiler would do that at once and never end on a recursive type. */
type SetsAsArrays<T> = T extends string | number | boolean | null | undefined | Late<unknown>
  ? T
  : T extends ReadonlySet<infer Item>
    ? T | Set<SetsAsArrays<Item>> | SetsAsArrays<Item>[]
    : T extends readonly (infer Item)[]
      ? number extends T['length']
        ? T extends unknown[]
          ? SetsAsArrays<Item>[]
          : readonly SetsAsArrays<Item>[]
        : { [Index in keyof T]: SetsAsArrays<T[Index]> }
      : T extends object
        ? { [Key in keyof T]: SetsAsArrays<T[Key]> }
        : T;

export type WithTokensInside<T> = T extends string | number | boolean | null | undefined
  ? never
  : T extends ReadonlySet<infer Item>
    ? Collection<Input<Item>>
    : T extends readonly (infer Item)[]
      ? number extends T['length']
        ? readonly Input<Item>[]
        : { readonly [Index in keyof T]: Input<T[Index]> }
      : T extends object
        ? { readonly [Key in keyof T]: Input<T[Key]> } | AsMap<T>
        : never;

type AsMap<T> = string extends keyof T ? ReadonlyMap<Input<string>, Input<T[keyof T]>> : never;

type Writable<T> = T extends readonly unknown[]
  ? { -readonly [Index in keyof T]: T[Index] }
  : T extends ReadonlySet<infer Item>
    ? Set<Item>
    : T;

/** What you know of a value and synthesis cannot prove. It is checked when deploying. */
export interface Assumption {
  /** The length of a collection or a string. */
  readonly length?: number;
  /** Text that a string, or every string of a list or a set, does not contain. */
  readonly excludes?: string;
  readonly notNull?: true;
}

/** Runs once, with tokens that stand for every item and its position. */
export type ItemCallback<Item, Result> = (item: Token<Item>, index: Token<number>) => Result;

/** Runs once, with tokens that stand for every value and its key. */
export type EntryCallback<Value, Result> = (value: Token<Value>, key: Token<string>) => Result;

/** The items of a `Token<any>`, from which nothing can be inferred. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Untyped = any;

export type ItemOf<C> = C extends Collection<infer Item> ? Item : never;
export type ValueOf<M> = Exclude<M[keyof M], undefined>;

/** A list has an order and a set has none, so a set is compared with sets alone. */
export type Comparable<T> =
  | T
  | Late<T | null>
  | null
  | (T extends ReadonlySet<infer Item> ? ReadonlySet<Input<Item>> : T extends string ? Late<string> : Input<T>);

export type SplatItem<T> = 0 extends 1 & T ? Untyped : T extends Collection<infer Item> ? Item : NonNullable<T>;

/** What one pass of the engine's `for` gives. With a `key` the result is a map, and with none a list. */
export interface LoopEntry {
  readonly key?: Input<string> | Input<number>;
  readonly value: unknown;
  /** The entry is left out if this is false. */
  readonly if?: Input<boolean>;
  /** With true, the values that share a key are gathered in a list. */
  readonly grouped?: true;
}

export type LoopResult<Entry extends LoopEntry> = Entry extends { readonly key: unknown }
  ? Record<string, Entry extends { readonly grouped: true } ? Resolved<Entry['value']>[] : Resolved<Entry['value']>>
  : Resolved<Entry['value']>[];

export type LoopValue<C> = 0 extends 1 & C ? Untyped : C extends Collection<infer Item> ? Item : ValueOf<C>;
export type LoopKey<C> = 0 extends 1 & C
  ? Untyped
  : C extends readonly unknown[]
    ? number
    : C extends ReadonlySet<infer Item>
      ? Item
      : string;

export interface LoopMethods extends SizedMethods {
  /** The engine's own `for`, over a list, a set or a map. The key of a list's item is its index, and that of a set's is the item. */
  for<C, Entry extends LoopEntry>(
    this: Late<C>,
    pass: (value: Token<LoopValue<C>>, key: Token<LoopKey<C>>) => Entry,
  ): Token<LoopResult<Entry>>;
}

export interface CommonMethods {
  /** Whether the two are the same value. Lists, maps and objects are compared by content. */
  equals<T>(this: Late<T>, other: NoInfer<Comparable<T>>): Token<boolean>;
  notEquals<T>(this: Late<T>, other: NoInfer<Comparable<T>>): Token<boolean>;
  /** The engine's own `==`, to which a list is never the same as a tuple, nor a map as an object. */
  isIdenticalTo(other: unknown): Token<boolean>;
  isNull(): Token<boolean>;
  /** The engine's `[*]`, which also takes a null as no item and any single value as one. `pick` may only step into the item. */
  splat<T, Result = Token<SplatItem<T>>>(
    this: Late<T>,
    pick?: (item: Token<SplatItem<T>>) => Result,
  ): Token<Resolved<Result>[]>;
  /** This value, or `fallback` if it is null. */
  orElse<T>(this: Late<T>, fallback: NoInfer<Input<NonNullable<T>>>): Token<NonNullable<T>>;
  orElse<T>(this: Late<T>, fallback: NoInfer<Input<T | null>>): Token<T | null>;
  /** States what only you know, so that a count made from this value needs no stage of its own. */
  assume<T>(this: Late<T>, assumption: Assumption & { readonly notNull: true }): Token<NonNullable<T>>;
  assume<T>(this: Late<T>, assumption: Assumption): Token<T>;
  /** Changes the static type alone. Nothing is converted or checked. */
  as<T>(): Token<T>;
  /** A string that embeds this token, as a template literal gives. Pass it on whole. */
  toString(): string;
}

export interface SizedMethods {
  /** The number of items or entries; of a string, the number of characters as a reader counts them. */
  readonly length: Token<number>;
  isEmpty(): Token<boolean>;
}

export interface StringMethods extends SizedMethods {
  split(separator: Input<string>): Token<string[]>;
  /** Replaces every occurrence of `text`, which is never read as a pattern. */
  replace(text: Input<string>, replacement: Input<string>): Token<string>;
  /** Replaces every match of an RE2 pattern. In `replacement`, `$1` is the first group. */
  replaceRegex(pattern: Input<string>, replacement: Input<string>): Token<string>;
  /** Whether an RE2 pattern matches anywhere in the string. */
  matches(pattern: Input<string>): Token<boolean>;
  startsWith(prefix: Input<string>): Token<boolean>;
  endsWith(suffix: Input<string>): Token<boolean>;
  includes(text: Input<string>): Token<boolean>;
  toUpperCase(): Token<string>;
  toLowerCase(): Token<string>;
  /** Without the white space at either end. */
  trim(): Token<string>;
  /** The characters from `start` up to, but not including, `end`. */
  substring(start: Input<number>, end?: Input<number>): Token<string>;
  toNumber(): Token<number>;
}

export interface NumberMethods {
  plus(other: Input<number>): Token<number>;
  minus(other: Input<number>): Token<number>;
  times(other: Input<number>): Token<number>;
  /** Not rounded: 7 divided by 2 is 3.5. */
  dividedBy(other: Input<number>): Token<number>;
  modulo(other: Input<number>): Token<number>;
  negate(): Token<number>;
  floor(): Token<number>;
  ceil(): Token<number>;
  abs(): Token<number>;
  greaterThan(other: Input<number>): Token<boolean>;
  lessThan(other: Input<number>): Token<boolean>;
  /** `>=` */
  atLeast(other: Input<number>): Token<boolean>;
  /** `<=` */
  atMost(other: Input<number>): Token<boolean>;
}

export interface BooleanMethods {
  /** `other` is not evaluated if this is false. */
  and(other: Input<boolean>): Token<boolean>;
  /** `other` is not evaluated if this is true. */
  or(other: Input<boolean>): Token<boolean>;
  not(): Token<boolean>;
  /** Only the chosen value is evaluated. The engine converts both to one type. */
  ifElse<A, B>(whenTrue: A, whenFalse: B): Token<Resolved<A> | Resolved<B>>;
}

/** For lists and sets. A set is read in the engine's order. */
export interface CollectionMethods extends LoopMethods {
  /** A list of what `transform` gives for each item. */
  map<Item = Untyped, Result = unknown>(
    this: Late<Collection<Item>>,
    transform: ItemCallback<Item, Result>,
  ): Token<Resolved<Result>[]>;
  /** The items that pass `test`. */
  filter<Item = Untyped>(this: Late<readonly Item[]>, test: ItemCallback<Item, Input<boolean>>): Token<Item[]>;
  filter<Item = Untyped>(this: Late<Collection<Item>>, test: ItemCallback<Item, Input<boolean>>): Token<Set<Item>>;
  /** The items of every list or set that `transform` gives, in one list. */
  flatMap<Item = Untyped, Result extends Input<Set<unknown>> = never>(
    this: Late<Collection<Item>>,
    transform: ItemCallback<Item, Result>,
  ): Token<ItemOf<Resolved<Result>>[]>;
  /** Removes one level of nesting. `Fn.flatten` removes all. */
  flat<Item = Untyped>(this: Late<Collection<Collection<Item>>>): Token<Item[]>;
  /** The first item that passes `test`, if any does. */
  find<Item = Untyped>(this: Late<Collection<Item>>, test: ItemCallback<Item, Input<boolean>>): Optional<Item>;
  some<Item = Untyped>(this: Late<Collection<Item>>, test: ItemCallback<Item, Input<boolean>>): Token<boolean>;
  every<Item = Untyped>(this: Late<Collection<Item>>, test: ItemCallback<Item, Input<boolean>>): Token<boolean>;
  includes<Item = Untyped>(this: Late<Collection<Item>>, item: NoInfer<Comparable<Item>>): Token<boolean>;
  /** A list in the order of the strings' bytes. */
  sort<Item extends string>(this: Late<Collection<Item>>): Token<Item[]>;
  /** @param separator A comma by default. */
  join(this: Late<Collection<string | number | boolean>>, separator?: Input<string>): Token<string>;
  toList<Item = Untyped>(this: Late<Collection<Item>>): Token<Item[]>;
  toSet<Item = Untyped>(this: Late<Collection<Item>>): Token<Set<Item>>;
  /** A map of the items by `key`. Two items with one key are an error. */
  keyBy<Item = Untyped>(
    this: Late<Collection<Item>>,
    key: ItemCallback<Item, Input<string>>,
  ): Token<Record<string, Item>>;
  /** A map with one entry for each item. Two items with one key are an error. */
  toMap<Item = Untyped, Value = unknown>(
    this: Late<Collection<Item>>,
    key: ItemCallback<Item, Input<string>>,
    value: ItemCallback<Item, Value>,
  ): Token<Record<string, Resolved<Value>>>;
  /** A map from each key to the list of the items that have it. */
  groupBy<Item = Untyped>(
    this: Late<Collection<Item>>,
    key: ItemCallback<Item, Input<string>>,
  ): Token<Record<string, Item[]>>;
}

export interface ListMethods extends CollectionMethods {
  /** The item at `index`. A negative literal counts from the end. Out of range is an error. */
  at<List extends readonly unknown[], Index extends Input<number>>(
    this: Late<List>,
    index: Index,
  ): Token<Index extends number ? (`${Index}` extends keyof List ? List[Index] : List[number]) : List[number]>;
  concat<Item = Untyped>(this: Late<readonly Item[]>, ...lists: NoInfer<Input<Item[]>>[]): Token<Item[]>;
  /** As an array's `slice`: a negative literal counts from the end, and a bound past the end is the end. */
  slice<Item = Untyped>(this: Late<readonly Item[]>, start: Input<number>, end?: Input<number>): Token<Item[]>;
  /** The first occurrence of each item. */
  distinct<Item = Untyped>(this: Late<readonly Item[]>): Token<Item[]>;
  reverse<Item = Untyped>(this: Late<readonly Item[]>): Token<Item[]>;
  /** Lists of `size` items; the last may be shorter. */
  chunk<Item = Untyped>(this: Late<readonly Item[]>, size: Input<number>): Token<Item[][]>;
}

/** For maps and objects. Entries are read in the order of their keys. */
export interface MapMethods extends LoopMethods {
  /** The field or entry. A missing one is an error. */
  get<M, Key extends keyof M & string>(this: Late<M>, key: Key): Token<Exclude<M[Key], undefined>>;
  get<M>(this: Late<M>, key: Late<string>): Token<ValueOf<M>>;
  /** The entry, or `fallback` if there is none. */
  get<M>(this: Late<M>, key: Input<string>, fallback: NoInfer<Input<ValueOf<M>>>): Token<ValueOf<M>>;
  get<M>(this: Late<M>, key: Input<string>, fallback: NoInfer<Input<ValueOf<M> | null>>): Token<ValueOf<M> | null>;
  has(key: Input<string>): Token<boolean>;
  keys(): Token<string[]>;
  values<M>(this: Late<M>): Token<ValueOf<M>[]>;
  entries<M>(this: Late<M>): Token<{ key: string; value: ValueOf<M> }[]>;
  /** The same keys, each with what `transform` gives. */
  mapValues<M, Result>(
    this: Late<M>,
    transform: EntryCallback<ValueOf<M>, Result>,
  ): Token<Record<string, Resolved<Result>>>;
  /** The entries that pass `test`. */
  filterEntries<M>(this: Late<M>, test: EntryCallback<ValueOf<M>, Input<boolean>>): Token<Record<string, ValueOf<M>>>;
  /** The entries of all. Where a key repeats, the last wins. */
  merge<M, Others extends readonly object[]>(this: Late<M>, ...others: Others): Token<Merged<Others, M>>;
}

/** `Base` with each of `Inputs` laid over it. */
export type Merged<Inputs extends readonly unknown[], Base = object> = Inputs extends readonly []
  ? Base
  : Inputs extends readonly [infer First, ...infer Rest]
    ? Merged<Rest, Overlaid<Base, NonNullable<Resolved<First>>>>
    : Overlaid<Base, NonNullable<Resolved<Inputs[number]>>>;

type Overlaid<Under, Over> = [Over] extends [never]
  ? Under
  : string extends keyof Under | keyof Over
    ? Record<string, ValueOf<Under> | ValueOf<Over>>
    : Omit<Under, keyof Over> & Over extends infer Both
      ? { [Key in keyof Both]: Both[Key] }
      : never;
