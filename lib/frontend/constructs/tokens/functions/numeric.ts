import type { Input, Token } from '../types';
import { atLeast, type Arities } from './arity';

export interface NumericFunctions {
  /** The number without its sign. */
  abs(value: Input<number>): Token<number>;
  /** Rounds up to a whole number. */
  ceil(value: Input<number>): Token<number>;
  /** Rounds down to a whole number. */
  floor(value: Input<number>): Token<number>;
  /** The logarithm of `value` to `base`. */
  log(value: Input<number>, base: Input<number>): Token<number>;
  /** The largest of the numbers. */
  max(...values: Input<number>[]): Token<number>;
  /** The smallest of the numbers. */
  min(...values: Input<number>[]): Token<number>;
  /** Reads a whole number written in a base from 2 to 62. */
  parseint(digits: Input<string>, base: Input<number>): Token<number>;
  /** Raises `base` to a power. */
  pow(base: Input<number>, exponent: Input<number>): Token<number>;
  /** -1, 0 or 1, by the sign of a whole number. */
  signum(value: Input<number>): Token<number>;
  /** Adds up a list or a set, which must not be empty. */
  sum(values: Input<Set<number>>): Token<number>;
}

export const NUMERIC_ARITIES: Arities<NumericFunctions> = {
  abs: 1,
  ceil: 1,
  floor: 1,
  log: 2,
  max: atLeast(1),
  min: atLeast(1),
  parseint: 2,
  pow: 2,
  signum: 1,
  sum: 1,
};
