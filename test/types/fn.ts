import { expectTypeOf } from 'expect-type';
import { Fn, raw } from '../../lib/frontend/constructs/tokens/fn';
import type { Input, Late, Token } from '../../lib/frontend/constructs/tokens/types';

declare function valueOf<T>(value: Late<T>): ReturnType<typeof expectTypeOf<T>>;

declare const text: Token<string>;
declare const number: Token<number>;
declare const list: Token<string[]>;
declare const set: Token<Set<string>>;
declare const map: Token<Record<string, number>>;
declare const nullable: Token<string | null>;
declare const zones: Input<string[]>;
declare const tags: Input<Record<string, string>>;
declare const anything: Token<any>;

valueOf(Fn.chunklist(list, 50)).toEqualTypeOf<string[][]>();
valueOf(Fn.concat(list, ['a', text], zones)).toEqualTypeOf<string[]>();
valueOf(Fn.element(['a', text], number)).toEqualTypeOf<string>();
valueOf(Fn.flatten([list, [[text]], set])).toEqualTypeOf<string[]>();
valueOf(Fn.coalesce(nullable, 'x')).toEqualTypeOf<string>();
valueOf(Fn.lookup(map, text)).toEqualTypeOf<number>();
valueOf(Fn.lookup({ a: 'x' }, text, null)).toEqualTypeOf<string | null>();
valueOf(Fn.merge(tags, { Name: text })).toEqualTypeOf<Record<string, string>>();
valueOf(Fn.merge({ a: 1 }, { b: text })).toEqualTypeOf<{ a: number; b: string }>();
valueOf(Fn.values(map)).toEqualTypeOf<number[]>();
valueOf(Fn.values(tags)).toEqualTypeOf<string[]>();
valueOf(Fn.zipmap(list, [1, number])).toEqualTypeOf<Record<string, number>>();
valueOf(Fn.toset(zones)).toEqualTypeOf<Set<string>>();
valueOf(Fn.one(set)).toEqualTypeOf<string | null>();
valueOf(Fn.setproduct(list, [1, 2])).toEqualTypeOf<[string, number][]>();
valueOf(Fn.setproduct(set, [1, 2])).toEqualTypeOf<Set<[string, number]>>();
valueOf(Fn.try(list.at(0), 'none')).toEqualTypeOf<string>();
valueOf(Fn.sensitive({ a: text })).toEqualTypeOf<{ a: string }>();
valueOf(Fn.jsondecode(text)).toEqualTypeOf<unknown>();
valueOf(Fn.jsondecode<{ a: number }>(text).get('a')).toEqualTypeOf<number>();
valueOf(Fn.regex<[string, string]>('(a)(b)', text).at(1)).toEqualTypeOf<string>();
valueOf(raw<number>`length(${list})`).toEqualTypeOf<number>();
valueOf(raw('terraform.workspace')).toEqualTypeOf<unknown>();
Fn.join(',', set, [1, text]);
Fn.contains(zones, text);
Fn.keys(anything);
Fn.compact(list);
[text, list, set, map, [text], { a: 1 }, 'a'].map((value) => Fn.length(value));

// @ts-expect-error the separator comes first
Fn.join(list, ',');
// @ts-expect-error a missing argument
Fn.cidrsubnet('10.0.0.0/16', 8);
// @ts-expect-error a set has no positions
Fn.element(set, 0);
// @ts-expect-error not a number
Fn.max(1, text);
// @ts-expect-error a number has no length
Fn.length(number);
// @ts-expect-error not a map
Fn.keys(list);
// @ts-expect-error wrong item
Fn.contains(list, 1);
// @ts-expect-error OpenTofu alone has it
Fn.urldecode(text);
