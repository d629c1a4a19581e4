import type { Input, Token } from '../types';
import type { Arities } from './arity';

export interface TimeFunctions {
  /** Writes an RFC 3339 time in a format such as `YYYY-MM-DD`. */
  formatdate(format: Input<string>, timestamp: Input<string>): Token<string>;
  /** The time of the plan, in RFC 3339. */
  plantimestamp(): Token<string>;
  /** Moves a time by a duration such as `1h30m` or `-10s`. */
  timeadd(timestamp: Input<string>, duration: Input<string>): Token<string>;
  /** -1, 0 or 1, as the first time is before, at or after the second. */
  timecmp(first: Input<string>, second: Input<string>): Token<number>;
  /** The time of the apply, in RFC 3339. No count can be made from it. */
  timestamp(): Token<string>;
}

export const TIME_ARITIES: Arities<TimeFunctions> = {
  formatdate: 2,
  plantimestamp: 0,
  timeadd: 2,
  timecmp: 2,
  timestamp: 0,
};
