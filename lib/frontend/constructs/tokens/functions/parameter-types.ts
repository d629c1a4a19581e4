import type { Collection, ItemOf, Late, Resolved } from '../types';

export type AnyList = readonly unknown[] | Late<readonly unknown[]>;
export type AnyCollection = Collection<unknown> | Late<Collection<unknown>>;

/** Intersected with a parameter's type, it rejects an input that is not a map or an object. */
export type AnyMap<I> = Resolved<I> extends Collection<unknown> | string | number | boolean ? AnyOnly<I> : unknown;
type AnyOnly<I> = 0 extends 1 & Resolved<I> ? unknown : Late<Record<string, unknown>>;

/** Any object but a token. */
export type NotLate = { readonly [Brand in keyof Late<unknown>]?: never };

/** The items of an input that is a list or a set. */
export type InputItem<I> = ItemOf<Resolved<I>>;

export type Leaf<T> = unknown extends T ? T : T extends Collection<infer Inner> ? Leaf<Inner> : T;

export type Combination<Inputs> = { [Position in keyof Inputs]: InputItem<Inputs[Position]> };
