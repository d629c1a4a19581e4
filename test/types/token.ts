import { expectTypeOf } from 'expect-type';
import { token } from '../../lib/frontend/constructs/tokens/token';
import type { Input, Late, Optional, Resolved, Token } from '../../lib/frontend/constructs/tokens/types';

/** Compares the brand alone: comparing every method of two tokens is slow and adds nothing. */
declare function valueOf<T>(value: Late<T>): ReturnType<typeof expectTypeOf<T>>;
declare function accept<T>(input: NoInfer<Input<T>>): void;

interface Rule {
  name: string;
  ports: number[];
  note?: string;
}

declare const text: Token<string>;
declare const letter: Token<'a'>;
declare const number: Token<number>;
declare const flag: Token<boolean>;
declare const list: Token<string[]>;
declare const set: Token<Set<string>>;
declare const map: Token<Record<string, number>>;
declare const rules: Token<Rule[]>;
declare const pair: Token<[string, number]>;
declare const nullable: Token<string | null>;
declare const optional: Optional<string>;
declare const opaque: Token<unknown>;
declare const anything: Token<any>;

// Inference
valueOf(token(['a', 'b']).at(number)).toEqualTypeOf<string>();
valueOf(token([text, text])).toEqualTypeOf<string[]>();
valueOf(token([text, 'b'])).toEqualTypeOf<string[]>();
valueOf(token({ a: text, b: [1, number] })).toEqualTypeOf<{ a: string; b: number[] }>();
valueOf(token(new Set([text]))).toEqualTypeOf<Set<string>>();
valueOf(token(new Map([['a', number]]))).toEqualTypeOf<Record<string, number>>();
valueOf(token(true).not()).toEqualTypeOf<boolean>();
valueOf(token(1n)).toEqualTypeOf<number>();
valueOf(list.map((x) => ({ n: x, port: 80 }))).toEqualTypeOf<{ n: string; port: number }[]>();
valueOf(list.map((x, i) => `${x}-${i.plus(1)}`)).toEqualTypeOf<string[]>();
valueOf(flag.ifElse(1, 0)).toEqualTypeOf<number>();
valueOf(flag.ifElse(text, null)).toEqualTypeOf<string | null>();
valueOf(flag.ifElse(list, [])).toExtend<string[]>();
flag.ifElse(list, []).map((item) => item.toUpperCase());
valueOf(set.map((x) => x.length)).toEqualTypeOf<number[]>();
valueOf(set.filter((x) => x.startsWith('a'))).toEqualTypeOf<Set<string>>();
valueOf(list.filter((x) => x.startsWith('a'))).toEqualTypeOf<string[]>();
valueOf(rules.flatMap((rule) => rule.get('ports'))).toEqualTypeOf<number[]>();
valueOf(list.flatMap((x) => [x, 'b'])).toEqualTypeOf<string[]>();
valueOf(list.chunk(2).flat()).toEqualTypeOf<string[]>();
valueOf(rules.at(0).get('note')).toEqualTypeOf<string>();
valueOf(rules.keyBy((rule) => rule.get('name'))).toEqualTypeOf<Record<string, Rule>>();
valueOf(rules.groupBy((rule) => rule.get('name'))).toEqualTypeOf<Record<string, Rule[]>>();
valueOf(list.find((x) => x.isEmpty())).toEqualTypeOf<string | null>();
valueOf(pair.at(1)).toEqualTypeOf<number>();
valueOf(pair.at(number)).toEqualTypeOf<string | number>();
valueOf(map.get('a')).toEqualTypeOf<number>();
valueOf(map.get(text, 0)).toEqualTypeOf<number>();
valueOf(map.get('a', null)).toEqualTypeOf<number | null>();
valueOf(map.entries()).toEqualTypeOf<{ key: string; value: number }[]>();
valueOf(map.mapValues((value, key) => [key, `${value}`])).toEqualTypeOf<Record<string, string[]>>();
valueOf(map.merge({ a: 1 }, map)).toEqualTypeOf<Record<string, number>>();
valueOf(token({ a: 1, b: 2 }).merge({ b: text })).toEqualTypeOf<{ a: number; b: string }>();
valueOf(nullable.orElse('x')).toEqualTypeOf<string>();
valueOf(nullable.orElse(nullable)).toEqualTypeOf<string | null>();
valueOf(nullable.assume({ notNull: true })).toEqualTypeOf<string>();
valueOf(list.assume({ length: 4 })).toEqualTypeOf<string[]>();
valueOf(optional.orElse(0)).toEqualTypeOf<string | number>();
valueOf(opaque.as<string[]>().at(0)).toEqualTypeOf<string>();
expectTypeOf(list.length).toEqualTypeOf<Token<number>>();
expectTypeOf<Resolved<{ a: Token<string>; b: number[] }>>().toEqualTypeOf<{ a: string; b: number[] }>();

// A construct computes on its props
declare const props: {
  zones: Input<string[]>;
  size: Input<number>;
  on: Input<boolean>;
  tags: Input<Record<string, string>>;
  rules: Input<Rule[]>;
  ids: Input<Set<string>>;
};
valueOf(token(props.zones)).toEqualTypeOf<string[]>();
valueOf(token(props.size).plus(1)).toEqualTypeOf<number>();
valueOf(token(props.on).ifElse('a', 'b')).toEqualTypeOf<string>();
valueOf(token(props.tags).get('a')).toEqualTypeOf<string>();
valueOf(token(props.rules).map((rule) => rule.get('ports').length)).toEqualTypeOf<number[]>();
valueOf(token(props.ids).map((id) => id.trim())).toEqualTypeOf<string[]>();

export function first<T>(items: Token<T[]>): Token<T> {
  return items.at(0);
}
export function passOn<T>(value: Token<T>): Input<T> {
  return value;
}
valueOf(first(list)).toEqualTypeOf<string>();

// Token<any> offers everything
anything.get('a').at(0).split(',').length.plus(anything).greaterThan(1).and(anything);
anything.map((item) => item.get('name').toUpperCase()).join();
anything.mapValues((value) => value.plus(1));
anything
  .filter((item) => item.includes('a'))
  .at(0)
  .trim();
anything.includes(1);

// Assignability
export const wider: [
  Token<string>,
  Token<string | null>,
  Token<unknown>,
  Token<readonly string[]>,
  Token<string | null>,
] = [letter, text, rules, list, optional];
export const fromAny: Token<string[]> = anything;
accept<string>(letter);
accept<boolean>(flag);
accept<'tcp' | 'udp'>(flag.ifElse('tcp', 'udp'));
accept<string[]>(['a', text] as const);
accept<Set<string>>(['a', text]);
accept<Set<string>>(list);
accept<Set<string>>(new Set([text]));
accept<Record<string, string>>({ a: text, [`${text}`]: 'b' });
accept<Record<string, string>>(new Map([[text, 'b']]));
accept<Rule[]>([{ name: text, ports: [number, 1] }, rules.at(0)]);
accept<Rule[]>(list.map((name) => ({ name, ports: [80] })));
accept<string | null>(optional);
accept<unknown>({ a: [text] });
letter.equals(text);
list.equals(['a', text]);
text.equals(null);

// @ts-expect-error a wider token is not a narrower one
export const narrower: Token<'a'> = text;
// @ts-expect-error a token is not its value
export const plain: string = text;
// @ts-expect-error wrong type
accept<string>(number);
// @ts-expect-error it may be null
accept<string>(nullable);
// @ts-expect-error it needs a cast
accept<string>(opaque);
// @ts-expect-error a set has no order
accept<string[]>(set);
// @ts-expect-error a list is not a map
accept<Record<string, string>>(list);
// @ts-expect-error wrong type inside
accept<Rule>({ name: text, ports: [text] });
// @ts-expect-error a missing field
accept<Rule>({ name: text });

// Methods are offered only where they fit
expectTypeOf<Extract<'at' | 'slice' | 'concat', keyof typeof set>>().toBeNever();
expectTypeOf<Extract<'split' | 'length', keyof typeof number>>().toBeNever();
expectTypeOf<Extract<'map' | 'filter', keyof typeof map>>().toBeNever();
expectTypeOf<Extract<'split' | 'length', keyof typeof nullable | keyof typeof opaque>>().toBeNever();
// @ts-expect-error no such field
rules.at(0).get('nmae');
// @ts-expect-error the engine sorts strings alone
rules.sort();
// @ts-expect-error objects cannot be joined
rules.join(',');
// @ts-expect-error nothing to flatten
list.flat();
// @ts-expect-error not a condition
list.filter((x) => x.length);
// @ts-expect-error not a list
list.flatMap((x) => x);
// @ts-expect-error never equal
text.equals(1);
// @ts-expect-error an array has an order, and a set none
set.equals(['a']);
// @ts-expect-error wrong item
list.includes(1);
// @ts-expect-error wrong fallback
map.get('a', 'none');
// @ts-expect-error a claim is known at synthesis
list.assume({ length: number });
// @ts-expect-error arithmetic
export const sum = number * 2;
// @ts-expect-error iteration
export const spread = [...list];
