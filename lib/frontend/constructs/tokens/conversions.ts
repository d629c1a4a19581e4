import type { Collection, Late } from './types';

declare const MODULE_OUTPUT: unique symbol;
declare const CONVERTED: unique symbol;

/** Marks an output of a module, whose numbers and booleans an argument may take as strings. */
export interface ModuleOutput {
  readonly [MODULE_OUTPUT]: true;
}

/** A set in the output of a module. It fits wherever a list does too, but has no order to index it by. */
// In the other order, the item would be inferred from the array's `keys()`, as a number.
export type ModuleSet<Item> = Item[] & Set<Item>;

/**
 * The arguments of a class, in which a token may also be one that is converted on its way to the engine. This is no part
 * of `Input`, since code that is given an `Input` reads it as it is.
 */
export type Convertible<Args> = Args | Converted<Args>;

/** The reverse of `Convertible`. */
export type Declared<Args> = Args extends unknown ? (typeof CONVERTED extends keyof Args ? never : Args) : never;

export type Converted<Args> = WithConvertedTokens<Args> & { readonly [CONVERTED]?: never };

export type WithConvertedTokens<I> =
  I extends Late<infer T>
    ? Late<ConvertsTo<T, never>> | (Late<ConvertsTo<T, number | boolean>> & ModuleOutput)
    : I extends string | number | boolean | ReadonlyMap<unknown, unknown> | ReadonlySet<unknown> | Method
      ? I
      : { readonly [Key in keyof I]: Argument<I[Key]> };

/** Named, so that the compiler's messages show this in place of the whole union. */
type Argument<I> = I | WithConvertedTokens<I>;

type Method = (...args: never) => unknown;

/** The engine converts between lists and sets, and a nested block is read by either spelling of its fields. */
type ConvertsTo<T, AsString> = unknown extends T
  ? T
  : string extends T
    ? T | AsString
    : T extends Collection<infer Item>
      ? T extends readonly [unknown, ...unknown[]]
        ? T
        : Collection<ConvertsTo<Item, AsString>>
      : T extends object
        ? { readonly [Key in keyof T as SnakeCase<Key>]: ConvertsTo<T[Key], AsString> }
        : T;

type SnakeCase<Name, Done extends string = ''> = Name extends `${infer First}${infer Rest}`
  ? SnakeCase<Rest, `${Done}${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}`>
  : Name extends ''
    ? Done
    : Name;
