import type {
  BooleanMethods,
  CollectionMethods,
  CommonMethods,
  ListMethods,
  MapMethods,
  NumberMethods,
  StringMethods,
} from './method-types';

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

/** A `T` that may hold tokens at any depth. A set may also be given as an array or a list token. */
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
type MethodsFor<T> = [T] extends [OnlyAny]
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

type Interchangeable<T> =
  T extends ReadonlySet<infer Item> ? Collection<Item> : T extends readonly unknown[] ? Readonly<T> : never;

type WithTokensInside<T> = T extends string | number | boolean | null | undefined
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
