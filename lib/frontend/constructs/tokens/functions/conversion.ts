import type { Input, Late, Resolved, Token, ValueOf } from '../types';
import { atLeast, type Arities } from './arity';
import type { AnyCollection, AnyMap, InputItem } from './parameter-types';

export interface ConversionFunctions {
  /** Whether the engine computes the value without an error. */
  can(value: unknown): Token<boolean>;
  /** The value with null in place of its ephemeral parts. */
  ephemeralasnull<I>(value: I): Token<Resolved<I> | null>;
  /** Whether the value is marked sensitive. */
  issensitive(value: unknown): Token<boolean>;
  /** The value without its sensitive mark, so that plans show it. */
  nonsensitive<I>(value: I): Token<Resolved<I>>;
  /** The value, marked so that plans hide it. */
  sensitive<I>(value: I): Token<Resolved<I>>;
  /** Reads `"true"` or `"false"` as a boolean. */
  tobool(value: Input<boolean | string> | Late<unknown>): Token<boolean>;
  /** A list, its items converted to one type. */
  tolist<C extends AnyCollection>(collection: C): Token<InputItem<C>[]>;
  /** A map, its values converted to one type. */
  tomap<M extends object>(value: M & AnyMap<M>): Token<Record<string, ValueOf<Resolved<M>>>>;
  /** Reads decimal text as a number. */
  tonumber(value: Input<number | string> | Late<unknown>): Token<number>;
  /** A set: no order, no duplicates, and one type of item. */
  toset<C extends AnyCollection>(collection: C): Token<Set<InputItem<C>>>;
  /** A number or a boolean as text. */
  tostring(value: Input<string | number | boolean> | Late<unknown>): Token<string>;
  /** The first value that the engine computes without an error. */
  try<Values extends unknown[]>(...values: Values): Token<Resolved<Values[number]>>;
}

export const CONVERSION_ARITIES: Arities<ConversionFunctions> = {
  can: 1,
  ephemeralasnull: 1,
  issensitive: 1,
  nonsensitive: 1,
  sensitive: 1,
  tobool: 1,
  tolist: 1,
  tomap: 1,
  tonumber: 1,
  toset: 1,
  tostring: 1,
  try: atLeast(1),
};
