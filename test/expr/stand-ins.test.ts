import { App, count, Fn, Stack, TerraformData, Variable } from 'stagecraft';
import { simulate, type Simulation } from 'stagecraft/testing';

function app() {
  const stack = new Stack(new App(), 'main');
  const names = Fn.yamldecode<string[]>(new Variable(stack, 'text', { type: 'string' }).value);
  count(stack, 'each', names.length, (scope, at) => new TerraformData(scope, 'name', { input: names.at(at) }));
  return { stack, names };
}

const inputsOf = (simulation: Simulation) => simulation.instances(TerraformData).map(({ args }) => args.input);

test('with no stand-in, the real function runs', () => {
  expect(inputsOf(simulate(app().stack, { variables: { text: '[a, b]' } }))).toEqual(['a', 'b']);
});

test.each(['[a, b]', 'a: !Ref b'])('a stand-in or a given value wins over the real function on %j', (text) => {
  const { stack, names } = app();
  const variables = { text };
  expect(inputsOf(simulate(stack, { variables, functions: { yamldecode: () => ['x'] } }))).toEqual(['x']);
  expect(inputsOf(simulate(stack, { variables, given: [[names, ['x']]] }))).toEqual(['x']);
});

test('`try` counts on a stand-in for a function that one engine may refuse', () => {
  const stack = new Stack(new App(), 'main');
  new TerraformData(stack, 'name', { input: Fn.try(Fn.templatestring('a', {}), 'b') });
  expect(inputsOf(simulate(stack, { functions: { templatestring: () => 'x' } }))).toEqual(['x']);
});
