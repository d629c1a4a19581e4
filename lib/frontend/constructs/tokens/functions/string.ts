import type { Input, Late, Token } from '../types';
import { atLeast, type Arities } from './arity';

export interface StringFunctions {
  /** Drops the line breaks at the end. */
  chomp(text: Input<string>): Token<string>;
  /** Whether the text ends with `suffix`. */
  endswith(text: Input<string>, suffix: Input<string>): Token<boolean>;
  /** Fills in printf-style verbs such as `%s` and `%03d`. */
  format(format: Input<string>, ...values: unknown[]): Token<string>;
  /** Formats once for each item of the lists among `values`. */
  formatlist(format: Input<string>, ...values: unknown[]): Token<string[]>;
  /** Indents every line but the first. */
  indent(spaces: Input<number>, text: Input<string>): Token<string>;
  /** The items of the lists with `separator` between them. */
  join(separator: Input<string>, ...lists: Input<Set<string | number | boolean>>[]): Token<string>;
  /** The text in lower case. */
  lower(text: Input<string>): Token<string>;
  /** The first match, which must exist: a string, or with groups a list, or with named groups an object. */
  regex<Match = string>(pattern: Input<string>, text: Input<string>): Token<Match>;
  /** Every match, each shaped as `regex` gives it. */
  regexall<Match = string>(pattern: Input<string>, text: Input<string>): Token<Match[]>;
  /** Replaces every occurrence. A `search` between slashes is an RE2 pattern. */
  replace(text: Input<string>, search: Input<string>, replacement: Input<string>): Token<string>;
  /** The pieces between the separators. An empty text has one, which is empty. */
  split(separator: Input<string>, text: Input<string>): Token<string[]>;
  /** Whether the text starts with `prefix`. */
  startswith(text: Input<string>, prefix: Input<string>): Token<boolean>;
  /** Whether `part` occurs in the text. */
  strcontains(text: Input<string>, part: Input<string>): Token<boolean>;
  /** The characters in reverse order. */
  strrev(text: Input<string>): Token<string>;
  /** Part of the text. A negative offset counts from the end, and a length of -1 takes the rest. */
  substr(text: Input<string>, offset: Input<number>, length: Input<number>): Token<string>;
  /** Renders a template that an attribute or a variable holds. */
  templatestring<T = string>(template: Late<string>, variables: object): Token<T>;
  /** Capitalises each word. */
  title(text: Input<string>): Token<string>;
  /** Drops any of `characters` from both ends. */
  trim(text: Input<string>, characters: Input<string>): Token<string>;
  /** Drops `prefix` once, if it is there. */
  trimprefix(text: Input<string>, prefix: Input<string>): Token<string>;
  /** Drops the white space at both ends. */
  trimspace(text: Input<string>): Token<string>;
  /** Drops `suffix` once, if it is there. */
  trimsuffix(text: Input<string>, suffix: Input<string>): Token<string>;
  /** The text in upper case. */
  upper(text: Input<string>): Token<string>;
}

export const STRING_ARITIES: Arities<StringFunctions> = {
  chomp: 1,
  endswith: 2,
  format: atLeast(1),
  formatlist: atLeast(1),
  indent: 2,
  join: atLeast(2),
  lower: 1,
  regex: 2,
  regexall: 2,
  replace: 3,
  split: 2,
  startswith: 2,
  strcontains: 2,
  strrev: 1,
  substr: 3,
  templatestring: 2,
  title: 1,
  trim: 2,
  trimprefix: 2,
  trimspace: 1,
  trimsuffix: 2,
  upper: 1,
};
