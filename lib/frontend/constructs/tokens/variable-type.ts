/**
 * The TypeScript type of a type constraint of the engine: `TypeOf<'list(string)'>` is `string[]`. It is `unknown` for
 * `any`, for text that is not a literal, and for text that is not a type.
 */
export type TypeOf<Text extends string> = string extends Text
  ? unknown
  : Parse<Trim<Text>> extends [infer T, '']
    ? T
    : unknown;

type Space = ' ' | '\n' | '\t' | '\r';
type Failure = [];

/** Drops leading white space and comments. */
type Trim<Text> = Text extends `${Space}${infer Rest}`
  ? Trim<Rest>
  : Text extends `${'#' | '//'}${string}\n${infer Rest}`
    ? Trim<Rest>
    : Text;

/** The text after `Expected`, or false. */
type After<Text, Expected extends string> = Text extends `${Expected}${infer Rest}` ? Trim<Rest> : false;
type AfterComma<Text> = Text extends `,${infer Rest}` ? Trim<Rest> : Text;

/** Each parser gives `[type, the text that is left]`, or a `Failure`. */
type Parse<Text> = Text extends `string${infer Rest}`
  ? [string, Trim<Rest>]
  : Text extends `number${infer Rest}`
    ? [number, Trim<Rest>]
    : Text extends `bool${infer Rest}`
      ? [boolean, Trim<Rest>]
      : Text extends `any${infer Rest}`
        ? [unknown, Trim<Rest>]
        : Text extends `${infer Name}(${infer Rest}`
          ? Closed<ParseArgument<TrimEnd<Name>, Trim<Rest>>>
          : Failure;

type TrimEnd<Text> = Text extends `${infer Rest}${Space}` ? TrimEnd<Rest> : Text;
type Closed<Parsed> = Parsed extends [infer T, `)${infer Rest}`] ? [T, Trim<Rest>] : Failure;

type ParseArgument<Name, Text> = Name extends 'object'
  ? ParseFields<After<Text, '{'>, unknown>
  : Name extends 'tuple'
    ? ParseItems<After<Text, '['>, []>
    : Name extends keyof Collections<unknown>
      ? Parse<Text> extends [infer Item, infer Rest]
        ? [Collections<Item>[Name], Rest]
        : Failure
      : Failure;

interface Collections<Item> {
  list: Item[];
  set: Set<Item>;
  map: Record<string, Item>;
}

type ParseItems<Text, Items extends unknown[]> = Text extends `]${infer Rest}`
  ? [Items, Trim<Rest>]
  : Parse<Text> extends [infer Item, infer Rest]
    ? ParseItems<AfterComma<Rest>, [...Items, Item]>
    : Failure;

type ParseFields<Text, Fields> = Text extends `}${infer Rest}`
  ? [{ [Name in keyof Fields]: Fields[Name] }, Trim<Rest>]
  : ParseName<Text> extends [infer Name extends string, infer Rest]
    ? ParseField<Name, Rest> extends [infer Field, infer Next]
      ? ParseFields<AfterComma<Next>, Fields & Field>
      : Failure
    : Failure;

type ParseName<Text, Name extends string = ''> = Text extends `${'=' | ':'}${infer Rest}`
  ? [TrimEnd<Name>, Trim<Rest>]
  : Text extends `${infer First}${infer Rest}`
    ? ParseName<Rest, `${Name}${First}`>
    : Failure;

/** An optional field with no default reads as null when it is left out. */
type ParseField<Name extends string, Text> = Text extends `optional${infer Call}`
  ? Parse<After<Trim<Call>, '('>> extends [infer T, infer Rest]
    ? Rest extends `,${infer Default}`
      ? Closed<[{ [Key in Name]?: T }, SkipDefault<Default>]>
      : Closed<[{ [Key in Name]?: T | null }, Rest]>
    : Failure
  : Parse<Text> extends [infer T, infer Rest]
    ? [{ [Key in Name]: T }, Rest]
    : Failure;

/** The text from the parenthesis that closes `optional(`. */
type SkipDefault<Text, Open extends unknown[] = []> = Text extends `${infer First}${infer Rest}`
  ? First extends '"'
    ? SkipDefault<SkipString<Rest>, Open>
    : First extends '('
      ? SkipDefault<Rest, [...Open, First]>
      : First extends ')'
        ? Open extends [unknown, ...infer Outer]
          ? SkipDefault<Rest, Outer>
          : Text
        : SkipDefault<Rest, Open>
  : false;

type SkipString<Text> = Text extends `${infer First}${infer Rest}`
  ? First extends '"'
    ? Rest
    : SkipString<First extends '\\' ? (Rest extends `${infer _Escaped}${infer Next}` ? Next : '') : Rest>
  : false;
