import { App, Construct, count, Fn, forEach, RawDataSource, Stack, TerraformData, Variable, when } from 'stagecraft';
import type { ResourceOptions } from 'stagecraft';
import { addressesOf, assertKeepsAddresses, simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { deployByManifest } from '../support/apps';
import { onEachEngine } from '../support/engines';

type Build = (stack: Stack, options?: ResourceOptions) => unknown;

function stackOf(build: Build, options?: ResourceOptions, name = 'main') {
  const stack = new Stack(new App(), name);
  build(stack, options);
  return stack;
}

const listOf = (stack: Stack, items: string[], late: boolean) =>
  late ? new Variable(stack, 'items', { type: 'list(string)', default: items }).value : Fn.tolist(items);
const single =
  (id: string): Build =>
  (stack, options) =>
    new TerraformData(stack, id, { input: 'b' }, options);
const counted =
  (id: string, items = ['b', 'a'], late = false): Build =>
  (stack, options) => {
    const list = listOf(stack, items, late);
    count(stack, id, list.length, (scope, i) => new TerraformData(scope, 'x', { input: list.at(i) }, options));
  };
const keyed =
  (id: string, late = false, prefix = ''): Build =>
  (stack, options) => {
    const build = (scope: Construct, input: unknown) => new TerraformData(scope, 'x', { input }, options);
    forEach(stack, id, listOf(stack, ['b', 'a'], late), build, { key: (item) => `${prefix}${item}` });
  };

function failureOf(...args: Parameters<typeof assertKeepsAddresses>) {
  try {
    assertKeepsAddresses(...args);
  } catch (thrown) {
    return (thrown as Error).message;
  }
  throw new Error('The guard passed.');
}

/** The option as a user would paste it. */
const suggestionIn = (message: string): ResourceOptions =>
  new Function(`return { ${/^ +(movedFrom: .*)$/m.exec(message)![1]} }`)();

test('the list is sorted, has the form of late keys, and leaves out data sources', () => {
  const stack = stackOf((stack) => {
    keyed('proved')(stack);
    new RawDataSource(stack, 'lookup', 'some_lookup', {});
    const size = new Variable(stack, 'size', { type: 'number' }).value;
    count(stack, 'late', size, (scope, i) => {
      new TerraformData(scope, 'x');
      when(scope, 'first', i.equals(0), (scope) => new TerraformData(scope, 'x'));
      forEach(scope, 'each', ['a'], (scope) => new TerraformData(scope, 'x'));
    });
  });
  expect(addressesOf(stack)).toEqual([
    'main:terraform_data.late_each_x[<index>/<key>]',
    'main:terraform_data.late_first_x[<index as key>]',
    'main:terraform_data.late_x[<index>]',
    'main:terraform_data.proved_x["a"]',
    'main:terraform_data.proved_x["b"]',
  ]);
  expect(stack).toKeepAddresses(addressesOf(stack));
  expect(stack).toKeepAddresses(addressesOf(simulate(stack, { variables: { size: 2 } })));
});

const REFACTORINGS: [string, Build, Build][] = [
  ['a rename', single('old'), single('new')],
  ['a rename of a late count', counted('old', undefined, true), counted('new', undefined, true)],
  ['count to forEach', counted('r'), keyed('r')],
  ['count to forEach, renamed', counted('old'), keyed('new')],
  ['a changed key', keyed('r'), keyed('r', false, 'zone-')],
  ['one resource to a count, renamed', single('old'), counted('new')],
  ['a count of one to one resource, renamed', counted('old', ['b']), single('new')],
];

test.each(REFACTORINGS)('%s fails with the line, and passes with the suggested movedFrom', (_, before, after) => {
  for (const previous of [stackOf(before), addressesOf(stackOf(before))]) {
    const message = failureOf(stackOf(after), previous);
    expect(message).toMatch(/addresses.test.ts:\d+: error: main:terraform_data.* would be destroyed/);
    expect(stackOf(after, suggestionIn(message))).toKeepAddresses(previous);
  }
});

test('several renames are paired by their arguments', () => {
  const pair = (one: string, other: string) =>
    stackOf((stack) => {
      new TerraformData(stack, one, { input: 'database' });
      new TerraformData(stack, other, { input: 'queue' });
    });
  expect(failureOf(pair('b2', 'a2'), pair('a', 'b'))).toMatch(/"main\/b2" now.\n.*\n +movedFrom: 'terraform_data.a'/);
});

test('a changed kind of late repeat fails, and simulations give the moves', () => {
  const [before, after] = [stackOf(counted('r', undefined, true)), stackOf(keyed('r', true))];
  expect(failureOf(after, before)).toContain('keys of the form [<key>]');
  expect(suggestionIn(failureOf(simulate(after), simulate(before))).movedFrom).toEqual([
    { from: 'terraform_data.r_x[0]', key: 'b' },
    { from: 'terraform_data.r_x[1]', key: 'a' },
  ]);
});

test('logicalId, every former name, growth and a proof all keep the addresses', () => {
  expect(stackOf(single('new'), { logicalId: 'old' })).toKeepAddresses(stackOf(single('old')));
  const twiceRenamed = stackOf(single('c'), { movedFrom: ['a', 'b'] });
  for (const id of ['a', 'b', 'c']) expect(twiceRenamed).toKeepAddresses(stackOf(single(id)));
  expect(stackOf(counted('r', ['b', 'a', 'c']))).toKeepAddresses(stackOf(counted('r')));
  expect(stackOf(counted('r'))).toKeepAddresses(stackOf(counted('r', undefined, true)));
});

test('a removal fails unless it is allowed', () => {
  const [before, after] = [stackOf(counted('r')), stackOf(counted('r', ['b']))];
  expect(() => expect(after).toKeepAddresses(before)).toThrow("allowRemoved: ['main:terraform_data.r_x[1]']");
  expect(after).not.toKeepAddresses(before, { allowRemoved: ['terraform_data.r_x[0]'] });
  expect(after).toKeepAddresses(before, { allowRemoved: ['main:terraform_data.r_x[1]'] });
  expect(stackOf(() => {})).toKeepAddresses(before, { allowRemoved: ['terraform_data.r_x'] });
});

test('a move to another stack fails unless movedFrom names the old stack', () => {
  const after = stackOf(single('new'), { movedFrom: 'old' }, 'other');
  expect(failureOf(after, stackOf(single('old')))).toContain("'main:terraform_data.old']");
});

test('a list that addressesOf did not make is refused', () => {
  expect(failureOf(stackOf(single('a')), ['terraform_data.a'])).toContain('is not a saved address');
});

onEachEngine('the guard', (engine) => {
  test('what it suggests or lets pass keeps every id', () => {
    const chain: ResourceOptions = {
      movedFrom: ['chain/x', { from: 'chained/x[0]', key: 'b' }, { from: 'chained/x[1]', key: 'a' }],
    };
    const cases = [
      ...REFACTORINGS.map(([, before, after]) => ({ before, after, suggest: true })),
      { before: single('same_x'), after: counted('same'), suggest: false },
      { before: counted('same', ['b']), after: single('same_x'), suggest: false },
    ];
    const inScope =
      (at: number, build: Build): Build =>
      (stack, options) =>
        build(new Construct(stack, `case${at}`) as Stack, options);
    const before: Build = (stack) => {
      cases.forEach((one, at) => inScope(at, one.before)(stack));
      counted('chain')(stack);
    };
    const after: Build = (stack) => {
      for (const [at, one] of cases.entries()) {
        const [old, next] = [inScope(at, one.before), inScope(at, one.after)];
        next(stack, one.suggest ? suggestionIn(failureOf(stackOf(next), stackOf(old))) : undefined);
      }
      keyed('chained')(stack, chain);
    };
    expect(stackOf(after)).toKeepAddresses(stackOf(before));

    const first = deployByManifest(engine, (stack) => before(stack));
    const second = deployByManifest(engine, (stack) => after(stack), {}, first.project);
    const inputsById = ({ instances }: typeof first) =>
      Object.fromEntries(Object.values(instances).map(({ id, input }) => [id, input]));
    expect(inputsById(second)).toMatchObject(inputsById(first));
  });
});
