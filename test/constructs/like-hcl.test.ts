import path from 'node:path';
import { App, Fn, Moved, Output, parameter, spread, Stack, token, Variable } from '../../lib';
import { simulate } from '../../lib/testing';
import { scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';
import { hcl, problems } from './token-support';

function valueOf(make: (stack: Stack) => unknown, variables = {}, props = {}) {
  const stack = new Stack(new App(), 'main', props);
  new Output(stack, 'value', { value: make(stack) });
  return simulate(stack, { variables }).outputs.value;
}

test('for, splat and spread are written as the engine has them', () => {
  const items = token([{ a: [{ b: 1 }] }]);
  expect(hcl(items.splat((item) => item.get('a').splat((one) => one.get('b'))).at(0))).toBe(
    '([{"a" = [{"b" = 1}]}][*].a[*].b)[0]',
  );
  expect(hcl(token(['x']).for((item, i) => ({ key: item, value: i, grouped: true, if: i.equals(0) })))).toBe(
    '{for k1, v1 in ["x"] : v1 => k1 ... if k1 == 0}',
  );
  expect(hcl(Fn.max(1, spread(Fn.range(3))))).toBe('max(1, range(3)...)');
});

test.each([
  [() => token(['a']).splat((item) => item.toUpperCase()), /may only step into the item/],
  [() => token(['a']).for((item) => item as any), /must return an object with a value/],
  [() => token(['a']).for((item) => ({ value: item, when: true })), /must return an object with a value/],
  [() => Fn.max(spread([1]), 2), /spread\(\) is not a value/],
  [() => parameter(undefined, { type: 'string' }), /has no value and no default/],
])('a misuse is reported: %#', (make, message) => {
  expect(problems(make())).toMatch(message);
});

test.each([
  [[{ name: 1, extra: 2 }], [{ name: '1', sizes: [1] }]],
  [[{ name: null, sizes: ['3', 2, 3] }], [{ name: null, sizes: [2, 3] }]],
  [[], []],
  [null, [{ name: 'none', sizes: [1] }]],
])('a parameter converts %j as a variable would', (given, expected) => {
  const type = 'list(object({ name = string, sizes = optional(set(number), [1]) }))';
  const make = (stack: Stack) =>
    parameter(new Variable(stack, 'given', {}).value, { type, default: [{ name: 'none' }], nullable: false });
  expect(valueOf(make, { given })).toEqual(expected);
});

test('a default whose type the language cannot write is still the default', () => {
  expect(valueOf(() => parameter(undefined, { type: 'map(map(any))', default: {} }))).toEqual({});
});

test('a parameter that fails its validation stops with the message', () => {
  const size = (given: number) => () =>
    parameter(given, {
      type: 'number',
      validations: (value) => [{ condition: value.lessThan(3), message: 'Too many.' }],
    });
  expect(valueOf(size(2))).toBe(2);
  expect(() => valueOf(size(3))).toThrow(/fails a validation: Too many\.\n.*meets the condition/);
});

test("a stack's varFiles beat a default, and lose to what the run is given", () => {
  const directory = writeFiles(scratchDirectory(), { 'a.tfvars': 'size = 2', 'b.tfvars.json': '{ "size": 3 }' });
  const varFiles = ['a.tfvars', 'b.tfvars.json'].map((name) => path.join(directory, name));
  const size = (stack: Stack) => new Variable(stack, 'size', { type: 'number', default: 1 }).value;
  expect(valueOf(size, {}, { varFiles })).toBe(3);
  expect(valueOf(size, { size: 4 }, { varFiles })).toBe(4);
  expect(() => valueOf(size, {}, { varFiles: ['none.tfvars'] })).toThrow(/lists none\.tfvars in its varFiles/);
});

test('Moved takes only addresses', () => {
  expect(() => valueOf((stack) => new Moved(stack, 'm', { from: 'old', to: 'terraform_data.a' }).node.id)).toThrow(
    /"old" is not the address/,
  );
});
