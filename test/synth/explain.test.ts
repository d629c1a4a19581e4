import {
  App,
  count,
  Fn,
  forEach,
  Module,
  raw,
  RawDataSource,
  Stack,
  TerraformData,
  token,
  Variable,
  when,
} from 'stagecraft';
import type { Construct } from 'stagecraft';
import { analyse } from '../../lib/synth/analyse';
import { explainProgram } from '../../lib/analysis/explain/explain';

interface Parts {
  app: App;
  stack: Stack;
  a: any;
  b: any;
  counted: (n: any, id?: string) => any;
  keyed: (collection: any, id?: string) => any;
  data: (args: object, options?: object) => any;
}
type Build = (parts: Parts) => unknown;

const make = (scope: Construct) => new TerraformData(scope, 'x');

function explainAll(build: Build) {
  const app = new App();
  const stack = new Stack(app, 's');
  const [a, b] = ['a', 'b'].map((id) => new TerraformData(stack, id));
  const counted = (n: any, id = 'it') => count(stack, id, n, make);
  const keyed = (collection: any, id = 'it') => forEach(stack, id, collection, make);
  const data = (args: any, options?: object) => new RawDataSource(stack, 'd', 'some_list', args, options).attr('items');
  build({ app, stack, a, b, counted, keyed, data });
  return explainProgram(analyse(app)).counts;
}
const explain = (build: Build) => explainAll(build).find(({ path }) => path.endsWith('/it'))!;
const stepsOf = (build: Build) => explain(build).chain.map(({ step }) => step);

const ids = ({ a, b }: Parts) => token([a.id, b.id]) as any;
const rows = ({ a, b }: Parts, on = [a.id, b.id]) => token([a, b].map(({ id }, at) => ({ id, on: on[at] }))) as any;
const CLAIM = /^If you know how many/;
const two = { length: 2 };

describe('a late count', () => {
  const cases: [title: string, late: Build, reason: RegExp, remedy: RegExp, ...cures: Build[]][] = [
    [
      'an attribute',
      (p) => p.counted(p.a.output.length),
      /only the provider knows terraform_data.a.output/,
      /assume.* on terraform_data.a.output\.$/,
      (p) => p.counted(p.a.output.assume(two).length),
    ],
    [
      'a number',
      (p) => p.counted(p.a.output.plus(1)),
      /only the provider knows/,
      /^Compute the count from a variable/,
      (p) => p.counted(new Variable(p.stack, 'n', { type: 'number' }).value.plus(1)),
    ],
    [
      'a test for null',
      (p) => when(p.stack, 'it', p.a.id.isNull().not(), make),
      /^the test for null needs terraform_data.a.id/,
      /assume\({ notNull: true }\) on terraform_data.a.id\./,
      (p) => when(p.stack, 'it', p.a.id.assume({ notNull: true }).isNull().not(), make),
    ],
    [
      'a test for null of a field',
      (p) => p.counted(p.a.output.get('x').isNull().ifElse(0, 1)),
      /^the test for null needs terraform_data.a.output/,
      /notNull.* on what is tested at/,
      (p) => p.counted(p.a.output.get('x').assume({ notNull: true }).isNull().ifElse(0, 1)),
    ],
    [
      'a choice of lists by a test for null',
      (p) => p.counted(p.a.id.isNull().ifElse([], ['x']).length),
      /^the choice between two collections/,
      /notNull/,
      (p) => p.counted(p.a.id.assume({ notNull: true }).isNull().ifElse([], ['x']).length),
    ],
    [
      'a value that is tested for null and then counted',
      (p) => p.counted(((list) => list.isNull().ifElse(0, list.length))(p.a.output)),
      /only the provider knows/,
      CLAIM,
      (p) => p.counted(((list) => list.isNull().ifElse(0, list.length))(p.a.output.assume(two))),
    ],
    [
      'split of a join',
      (p) => p.counted(ids(p).join(',').split(',').length),
      /^split\(\) of a joined string/,
      /^Pass the list itself.*excludes.*on the result of split/,
      (p) => p.counted(ids(p).length),
      (p) => p.counted(ids(p).assume({ excludes: ',' }).join(',').split(',').length),
      (p) => p.counted(ids(p).join(',').split(',').assume(two).length),
    ],
    [
      'a separator that can form across items',
      (p) => p.counted(ids(p).join('::').split('::').length),
      /^split\(\) of a joined string/,
      /joining it\. If you know/,
    ],
    [
      'split of a join of a late list',
      (p) => p.counted(p.a.output.join(',').split(',').length),
      /only the provider knows/,
      /^If you know.*on the result of split/,
      (p) => p.counted(p.a.output.join(',').split(',').assume(two).length),
    ],
    [
      'compact of a split',
      (p) => p.counted(Fn.compact(ids(p).join(',').split(',')).length),
      /^split\(\)/,
      /^If you know.*on the result of compact/,
      (p) => p.counted(Fn.compact(ids(p).join(',').split(',')).assume(two).length),
    ],
    [
      'distinct, over a split that does not matter',
      (p) =>
        p.counted(
          ids(p)
            .map((id: any) => id.split('-').at(0))
            .distinct().length,
        ),
      /^distinct\(\) of unknown values/,
      /^Call the function on the arguments that you gave/,
      (p) => p.counted(token(['a', 'b']).distinct().length),
    ],
    [
      'a filter on a late field',
      (p) => p.counted(rows(p).filter((row: any) => row.get('on').equals('y')).length),
      /^filter\(\) by a test that needs terraform_data.a.id/,
      /^Test the arguments that you gave/,
      (p) => p.counted(rows(p, ['y', 'n']).filter((row: any) => row.get('on').equals('y')).length),
    ],
    [
      'a filter of a late list',
      (p) => p.counted(p.a.output.filter((item: any) => item.equals('y')).length),
      /only the provider knows/,
      /^If you know.*on the result of filter/,
      (p) => p.counted(p.a.output.filter((item: any) => item.equals('y')).assume(two).length),
    ],
    [
      'flatten of lists of unknown items',
      (p) => p.counted(Fn.flatten([[p.a.output], [p.b.output]]).length),
      /^flatten\(\)/,
      /^Use flat\(\)/,
      (p) => p.counted((token([[p.a.output], [p.b.output]]) as any).flat().length),
    ],
    ['flatten of late lists', (p) => p.counted(Fn.flatten([p.a.output, p.b.output]).length), /^flatten\(\)/, CLAIM],
    [
      'jsondecode',
      (p) => p.counted((Fn.jsondecode(p.a.id) as any).get('hosts').length),
      /^jsondecode\(\)/,
      /^If you know.*on what is counted at/,
      (p) => p.counted((Fn.jsondecode(p.a.id) as any).get('hosts').assume(two).length),
    ],
    [
      'jsondecode of jsonencode',
      (p) => p.counted((Fn.jsondecode(Fn.jsonencode(ids(p))) as any).length),
      /^jsondecode\(\)/,
      /^Pass the value itself/,
    ],
    [
      'a slice to a late end',
      (p) => p.counted(ids(p).slice(0, p.a.output).length),
      /^slice\(\) needs the value of/,
      CLAIM,
    ],
    [
      'late keys',
      (p) => p.keyed(ids(p)),
      /^the keys are made from terraform_data.a.id/,
      /^Make the keys/,
      (p) => p.keyed({ a: p.a.id, b: p.b.id }),
      (p) => p.counted(ids(p).length),
    ],
    // A claim of the length alone would leave the keys unknown.
    ['keys from distinct', (p) => p.keyed(ids(p).distinct()), /^distinct\(\)/, /^Make the keys/],
    [
      'when',
      (p) => when(p.stack, 'it', p.a.id.split(',').includes('x'), make),
      /only the provider knows terraform_data.a.id/,
      /^Compute the count from a variable/,
    ],
    [
      'a data source that names a resource',
      (p) => p.counted(p.data({ id: p.a.id }).length),
      /^data.some_list.d.items is read only after apply, since it needs terraform_data.a.id/,
      /^Remove every reference to a resource/,
      (p) => p.counted(p.data({ id: 'a' }).length),
    ],
    [
      'a data source that depends on one',
      (p) => p.counted(p.data({}, { dependsOn: [p.b] }).length),
      /since it needs terraform_data.b$/,
      /dependsOn/,
    ],
    [
      "a module's output",
      (p) => p.counted(new Module(p.stack, 'm', { source: './m' }).output<string[]>('zones').length),
      /^module.m.zones is an output of a module that could not be read/,
      CLAIM,
    ],
    [
      'the length of a late count',
      (p) => p.counted(p.counted(p.a.output.length, 'first').map((one: any) => one.id).length),
      /only the provider knows terraform_data.a.output/,
      /on terraform_data.a.output\.$/,
      (p) => p.counted(p.counted(p.a.output.assume(two).length, 'first').map((one: any) => one.id).length),
    ],
    [
      'a constant inside a late count',
      (p) => count(p.stack, 'outer', p.a.output.length, (scope) => count(scope, 'it', 2, make)),
      /terraform_data.a.output/,
      CLAIM,
    ],
    [
      'a field of the item of a proved repeat',
      (p) =>
        forEach(p.stack, 'outer', { one: { ports: p.a.output } }, (scope, item: any) =>
          count(scope, 'it', item.get('ports').length, make),
        ),
      /terraform_data.a.output/,
      CLAIM,
      (p) =>
        forEach(p.stack, 'outer', { one: { ports: p.a.output } }, (scope, item: any) =>
          count(scope, 'it', item.get('ports').assume(two).length, make),
        ),
    ],
    [
      'one length claimed and another not',
      (p) => p.counted(p.a.output.get('x').assume(two).length.plus(p.a.output.get('y').distinct().length)),
      /terraform_data.a.output/,
      /on the result of distinct/,
    ],
  ];

  test.each(cases.map(([title, late, reason, remedy, ...cures]) => ({ title, late, reason, remedy, cures })))(
    'from $title names the loss, and a remedy that works',
    ({ late, reason, remedy, cures }) => {
      expect(explain(late)).toMatchObject({
        known: 'apply',
        lost: [{ reason: expect.stringMatching(reason), remedy: expect.stringMatching(remedy) }],
      });
      for (const cure of cures) expect(explain(cure).known).toMatch(/synth|plan/);
    },
  );

  test('names every loss, since one remedy would leave the stage', () => {
    const { lost } = explain((p) => p.counted(p.a.output.length.plus(ids(p).distinct().length)));
    expect(lost?.map(({ reason }) => reason.split(' ')[0])).toEqual(['only', 'distinct()']);
  });
});

describe('the chain', () => {
  test('of a proved count leads to its claim, and not to what it did not need', () => {
    expect(stepsOf((p) => p.counted(ids(p).assume({ excludes: ',' }).join(',').split(',').length))).toEqual([
      'count "s/it"',
      'length()',
      'split()',
      'join()',
      'assume({ excludes })',
    ]);
    expect(stepsOf((p) => p.counted(Fn.min(0, p.a.output.length))).join()).not.toContain('terraform_data');
  });

  test('of a late count ends in what it waits for itself, and not in what an earlier count does', () => {
    const all = explainAll(({ a, counted, data }) => {
      const first = counted(a.output.length, 'first');
      const outputs = first.map((one: any) => one.output);
      const second = counted(outputs.distinct().length, 'second');
      counted(first.length.plus(outputs.distinct().length), 'sum');
      counted(first.length.plus(second.length), 'lengths');
      counted(data({ outputs }).length, 'read');
    });
    for (const { path, chain, waitsFor } of all)
      expect([path, waitsFor]).toEqual([path, expect.arrayContaining([chain.at(-1)?.step])]);
    expect(all.find(({ path }) => path === 's/sum')?.chain.at(-1)?.step).toBe('terraform_data.first_x.output');
  });

  test('of a proved count inside another follows its own expression', () => {
    const steps = stepsOf((p) => count(p.stack, 'outer', 2, (scope) => count(scope, 'it', ids(p).length, make)));
    expect(steps.slice(1)).toEqual(['length()', 'a list of 2']);
  });

  test('leads through the count that was settled last', () => {
    const { pass, chain } = explain(({ counted }) => {
      const first = counted(2, 'first');
      counted(first.length.plus(counted(first.length, 'second').length));
    });
    expect(pass).toBe(3);
    expect(chain.filter(({ step }) => step.startsWith('count')).map((link) => [link.step, link.pass])).toEqual([
      ['count "s/it"', 3],
      ['count "s/second"', 2],
      ['count "s/first"', 1],
    ]);
  });

  test('of a count known while planning leads to the variable, the data source or the raw text', () => {
    const extra = (p: Parts) => new Variable(p.stack, 'extra', { type: 'number' }).value;
    expect(stepsOf((p) => p.counted(p.a.output.assume(two).length.plus(extra(p)))).at(-1)).toBe('var.extra');
    expect(stepsOf((p) => p.counted(p.data({ id: 'a' }).length)).at(-1)).toBe('data.some_list.d.items');
    expect(stepsOf((p) => p.counted(raw('length(terraform.workspace)'))).at(-1)).toBe('a raw expression');
  });

  test('goes on into another stack, whose stage is not its own', () => {
    const it = explain((p) => count(new Stack(p.app, 't'), 'it', p.counted(p.a.output.length, 'first').length, make));
    expect(it).toMatchObject({ known: 'upstream' });
    expect(it.lost).toBeUndefined();
    expect(it.chain.at(-1)?.step).toBe('terraform_data.a.output');
  });

  test('of 10,000 counts is cut, and still names the loss at its far end', () => {
    const last = explain(({ a, counted }) => {
      let { length } = a.output;
      for (let at = 1; at < 10_000; at++) ({ length } = counted(length, `c${at}`));
      counted(length);
    });
    expect(last).toMatchObject({ pass: 10_000, isCut: true, lost: [{ reason: expect.stringContaining('a.output') }] });
    expect(last.chain).toHaveLength(40);
  });

  test('shows no value', () => {
    const all = explainAll((p) => {
      p.counted(Fn.nonsensitive(Fn.sensitive(`hunter2,${p.a.id}`)).split(',').length);
      p.counted(token({ hunter2: 'hunter2' }).length, 'other');
    });
    expect(JSON.stringify(all)).not.toContain('hunter2');
  });
});
