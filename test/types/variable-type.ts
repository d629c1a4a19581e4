import { expectTypeOf } from 'expect-type';
import type { TypeOf } from '../../lib/frontend/constructs/tokens/variable-type';

expectTypeOf<TypeOf<'string'>>().toEqualTypeOf<string>();
expectTypeOf<TypeOf<' number '>>().toEqualTypeOf<number>();
expectTypeOf<TypeOf<'list(bool)'>>().toEqualTypeOf<boolean[]>();
expectTypeOf<TypeOf<'set( string )'>>().toEqualTypeOf<Set<string>>();
expectTypeOf<TypeOf<'map(list(any))'>>().toEqualTypeOf<Record<string, unknown[]>>();
expectTypeOf<TypeOf<'tuple([string, list(number)])'>>().toEqualTypeOf<[string, number[]]>();
expectTypeOf<TypeOf<'list(object({a=string, b=optional(number)}))'>>().toEqualTypeOf<
  { a: string; b?: number | null }[]
>();
expectTypeOf<
  TypeOf<`object({
    # A name may start like a type.
    string_list = list(string)
    label       = optional(string, "a) \\" (")
    limits : optional(object({ cpu = number, }), { cpu = (1) }),
  })`>
>().toEqualTypeOf<{ string_list: string[]; label?: string; limits?: { cpu: number } }>();

expectTypeOf<TypeOf<'any'>>().toBeUnknown();
expectTypeOf<TypeOf<string>>().toBeUnknown();
expectTypeOf<TypeOf<'strings'>>().toBeUnknown();
expectTypeOf<TypeOf<'list(string'>>().toBeUnknown();
expectTypeOf<TypeOf<'array(string)'>>().toBeUnknown();

// @ts-expect-error `a` is required
export const incomplete: TypeOf<'object({ a = string, b = optional(number) })'> = { b: 1 };
