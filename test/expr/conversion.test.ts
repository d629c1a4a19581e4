import { conditional, index, literal, template } from '../../lib/expr/syntax/build';
import { convert } from '../../lib/expr/values/convert';
import { parseType } from '../../lib/expr/values/parse-type';
import { fromPlain, toPlain, valueToExpr } from '../../lib/expr/eval/plain';
import { printExpr } from '../../lib/expr/syntax/print';
import { unknown } from '../../lib/expr/values';
import { render, renderType } from '../support/engine-values';
import { fn, op } from '../support/scalar-calls';
import { describeResults, newEvaluator } from '../support/shapes';

const lift = (plain: unknown) => valueToExpr(fromPlain(plain))!;
const firstOf = (taken: unknown, other: unknown) => conditional(literal(true), lift(taken), lift(other));

describeResults('conversion functions', [
  [fn('tostring', null), 'null<string>'],
  [fn('tonumber', '1e3'), '1000'],
  [fn('tonumber', true), /Expected a number, but got true/],
  [fn('tobool', '1'), 'true'],
  [fn('tobool', 'yes'), /Expected a boolean, but got "yes"/],
  [fn('tolist', []), 'list<dynamic>[]'],
  [fn('tolist', [1, 'a', null]), 'list<string>["1", "a", null<string>]'],
  [fn('tolist', [1, true]), /cannot be brought to one type/],
  [fn('tolist', [{ a: 1 }, { b: 'x' }]), 'list<map<string>>[map<string>{a: "1"}, map<string>{b: "x"}]'],
  [fn('tomap', [1]), /Expected a map, but got \[1\]/],
  [fn('try', fn('tonumber', 'x'), 2), '2'],
  [fn('can', index(lift([]), literal(0))), 'false'],
  [fn('nonsensitive', fn('sensitive', 1)), '1'],
]);

describeResults('the branches of a conditional', [
  [firstOf(1, 'a'), '"1"'],
  [firstOf(null, 'a'), 'null<string>'],
  [firstOf([1], []), 'list<number>[1]'],
  [firstOf([1, 1], new Set([2])), 'set<number>[1]'],
  [firstOf(1, []), /give a number and a list, which have no type in common/],
  [conditional(literal(true), literal(1), fn('upper', null)), '1'],
  [conditional(literal(true), literal(1), template([literal('a'), literal(null)])), '"1"'],
  [op('==', fn('split', ',', 'a'), ['a']), 'false'],
]);

describe('parseType', () => {
  test.each([
    ['any', 'dynamic'],
    ['map', 'map<dynamic>'],
    ['set( tuple([string, bool,]) )', 'set<[string, bool]>'],
    ['object({\n a = string # the name\n b: optional(list(number))\n})', '{a: string, b: list<number>}'],
  ])('reads %j', (text, expected) => expect(renderType(parseType(text))).toBe(expected));

  test.each([
    ['', /expected a type, but found the end/],
    ['string[]', /expected the end, but found "\["/],
    ['list(strng)', /expected a type, but found "strng"/],
    ['list(string', /expected "\)"/],
    ['optional(string)', /only on an attribute/],
    ['object({a=string, a=bool})', /declared twice/],
    ['object({a=optional(number, "x")})', /default of "a" does not fit/],
    ['object({a=optional(string, "${x}")})', /cannot hold \$\{/],
    ['list('.repeat(1000), /nested too deeply/],
  ])('refuses bad text %#', (text, cause) => expect(() => parseType(text)).toThrow(cause));

  test('gives a type that fills in optional attributes', () => {
    const type = parseType(
      'list(object({a=string, b=optional(number, 3), c=optional(object({d=optional(string, "x\\n")}), {}), e=optional(bool)}))',
    );
    const value = convert(
      fromPlain([
        { a: 1, b: null, extra: 0 },
        { a: 'y', b: '4', c: { d: 5 }, e: true },
      ]),
      type,
    );
    expect(toPlain(value)).toEqual([
      { a: '1', b: 3, c: { d: 'x\n' }, e: null },
      { a: 'y', b: 4, c: { d: '5' }, e: true },
    ]);
    expect(() => convert(fromPlain([{}]), type)).toThrow('The attribute "a" is missing.');
  });
});

describe('plain data', () => {
  test('keeps a key named __proto__ and orders a set', () => {
    const value = fromPlain({ ['__proto__']: new Set(['b', 'a']), gone: undefined });
    expect(render(value)).toBe('{__proto__: set<string>["a", "b"]}');
    expect(JSON.stringify(toPlain(value))).toBe('{"__proto__":["a","b"]}');
  });

  test('is written back only where that is exact', () => {
    const written = (expr: ReturnType<typeof fn>) => valueToExpr(newEvaluator().evaluate(expr));
    expect(printExpr(written(op('/', 7, 2))!)).toBe('3.5');
    expect(printExpr(written(fn('compact', []))!)).toBe('slice(tolist([""]), 0, 0)');
    expect(written(op('/', 1, 3))).toBeUndefined();
    expect(valueToExpr(unknown())).toBeUndefined();
  });
});
