import type { Num } from './number';

/** The engine's types. `dynamic` stands for a type that is not known yet. Declared here because a type may hold values. */
export type Type =
  | { readonly kind: 'string' | 'number' | 'bool' | 'dynamic' }
  | { readonly kind: 'list' | 'set' | 'map'; readonly element: Type }
  | { readonly kind: 'tuple'; readonly elements: readonly Type[] }
  | {
      readonly kind: 'object';
      readonly attributes: ReadonlyMap<string, Type>;
      /** Only in a variable's declared type: the attributes that may be left out, with their defaults or null. */
      readonly optional?: ReadonlyMap<string, Value>;
    };

/** A value of the engine's language. Collections may hold unknowns at any depth. */
export type Value = StringValue | NumberValue | BoolValue | NullValue | Sequence | Mapping | Unknown;

export interface StringValue {
  readonly kind: 'string';
  /** In NFC, as the engine keeps it. */
  readonly value: string;
}

export interface NumberValue {
  readonly kind: 'number';
  readonly value: Num;
}

export interface BoolValue {
  readonly kind: 'bool';
  readonly value: boolean;
}

export interface NullValue {
  readonly kind: 'null';
  readonly type: Type;
}

/** A set's items are in the engine's order. A set whose length is in doubt is an `Unknown` instead. */
export interface Sequence {
  readonly kind: 'list' | 'set' | 'tuple';
  readonly type: Type;
  readonly items: readonly Value[];
  /** No unknown at any depth. */
  readonly known: boolean;
  /** Values at any depth, counting a shared one each time. */
  readonly size: number;
  readonly depth: number;
}

export interface Mapping {
  readonly kind: 'map' | 'object';
  readonly type: Type;
  /** In the engine's order: by the keys' UTF-8 bytes. */
  readonly entries: ReadonlyMap<string, Value>;
  readonly known: boolean;
  readonly size: number;
  readonly depth: number;
}

/**
 * What holds for every value that an unknown may turn out to be. Facts only narrow, so dropping one is always safe.
 * All but `type` and `notNull` describe it only if it is not null. A `dynamic` anywhere in `type` stands for any type.
 */
export interface Unknown {
  readonly kind: 'unknown';
  readonly type: Type;
  readonly notNull?: boolean;
  /** What it is, where the exact type is not known. */
  readonly family?: Family;
  /** Of a collection or a string. */
  readonly length?: Bounds;
  /** Of a number. */
  readonly range?: Bounds;
  /** Describes every item of a collection. */
  readonly element?: Value;
  /** Texts that a string does not contain; of a collection, that none of its strings does. */
  readonly excludes?: readonly string[];
  /** The known and unknown strings that this string is the concatenation of. */
  readonly parts?: readonly (StringValue | Unknown)[];
  /** It is this number or bool, or else the string that spells it: a conditional may have converted it. */
  readonly spelled?: NumberValue | BoolValue;
}

export type Facts = { readonly [Fact in Exclude<keyof Unknown, 'kind' | 'type'>]?: Unknown[Fact] | undefined };

/** `sequence` is a list or a tuple; `mapping` a map or an object. */
export type Family = 'primitive' | 'sequence' | 'set' | 'mapping';

/** Inclusive. An open side is an infinity. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
}
