import fs from 'node:fs';
import {
  App,
  Aspects,
  blockOf,
  Construct,
  count,
  Fn,
  forEach,
  Output,
  Provider,
  RawResource,
  Resource,
} from 'stagecraft';
import { self, Stack, TerraformData, token, Variable, when } from 'stagecraft';
import type { Token } from 'stagecraft';
import { errorsOf, synthesize, type Build } from '../support/apps';

const LINES = fs.readFileSync(__filename, 'utf8').split('\n');
const data = (scope: Construct, id: string, input?: unknown) => new TerraformData<any>(scope, id, { input });
const nothing = () => undefined;
const secret = (stack: Stack) => new Variable(stack, 'secret', { type: 'string', sensitive: true }).value;

/** The text of the line that a diagnostic points at. */
function lineOf(source: string | undefined) {
  expect(source).toMatch(/^test\/synth\/errors\.test\.ts:\d+$/);
  return LINES[Number(source!.split(':')[1]) - 1];
}

// prettier-ignore
const cases: [title: string, build: Build, line: string, message: RegExp, fix?: RegExp][] = [
  ['a negative count', (s) => count(s, 'c', -1, nothing), 'count(', /"main\/c".*-1/],
  ['a fractional count', (s) => count(s, 'c', token(7).dividedBy(2), nothing), 'count(', /3\.5/, /ceil|floor/],
  ['a null count', (s) => count(s, 'c', null as never, nothing), 'count(', /null/],
  ['an undefined count', (s) => count(s, 'c', undefined as never, nothing), 'count(', /undefined/],
  ['a count that is a list', (s) => count(s, 'c', ['a'] as never, nothing), 'count(', /number/],
  ['a count that is negative whatever the ids', (s) => count(s, 'c', Fn.compact([data(s, 'a').id]).length.minus(2), nothing), 'count(', /negative/],
  ['a negative count in one instance', (s) => count(s, 'c', 2, (c, i) => count(c, 'inner', i.minus(1), nothing)), "'inner'", /"main\/c\/inner".*-1/],
  ['a negative count in a late repeat', (s) => count(s, 'c', data(s, 'a').id.length, (c) => count(c, 'inner', -1, nothing)), "'inner'", /-1/],
  ['a count of a billion', (s) => count(s, 'c', 1e9, nothing), 'count(', /100,?000/],
  ['a resource of CDKTF', (s) => Object.defineProperty(new Construct(new TerraformData(s, 'near'), 'old'), Symbol.for('cdktf/TerraformElement'), { value: true }), "'near'", /near\/old.*CDKTF.*destroy/],
  ['too many in all', (s) => count(s, 'c', 1000, (c) => count(c, 'inner', 1000, nothing)), "'inner'", /100,?000/],
  ['more than max', (s) => count(s, 'c', 3, nothing, { max: 2 }), 'count(', /3 instances.*max is 2/],
  ['a max that is a token', (s) => count(s, 'c', 3, nothing, { max: token(2) as never }), 'count(', /max must/],
  ['a condition that is a number', (s) => when(s, 'w', 1 as never, nothing), 'when(', /bool/],
  ['a false claim', (s) => count(s, 'c', token(['a']).assume({ length: 2 }).length, nothing), 'count(', /assume.*1, not 2/],
  ['duplicate keys', (s) => forEach(s, 'f', ['a', 'b', 'a'], nothing), 'forEach(', /"a"/],
  ['duplicate keys beside a late one', (s) => forEach(s, 'f', ['a', data(s, 'a').output, 'a'], nothing), 'forEach(', /"a"/],
  ['duplicate computed keys', (s) => forEach(s, 'f', [{ n: 'a' }, { n: 'a' }], nothing, { key: (one) => one.get('n') }), 'forEach(', /"a"/],
  ['objects with no key', (s) => forEach(s, 'f', [{ n: 'a' }], nothing), 'forEach(', /key/, /key/],
  ['a sensitive key', (s) => forEach(s, 'f', [secret(s)], nothing), 'forEach(', /sensitive value var\.secret/, /as values/],
  ['a key made from a secret', (s) => forEach(s, 'f', { [`user-${secret(s)}`]: 1 }, nothing), 'forEach(', /var\.secret/],
  ['a sensitive collection', (s) => forEach(s, 'f', Fn.sensitive({ a: 1 }), nothing), 'forEach(', /Fn\.sensitive/],
  ['a count from the time', (s) => count(s, 'c', Fn.timestamp().length, nothing), 'count(', /never be known.*timestamp/, /plantimestamp/],
  ['keys from uuid', (s) => forEach(s, 'f', [Fn.uuid()], nothing), 'forEach(', /never be known.*uuid/],
  ['two paths with one name', (s) => [data(s, 'a_b'), data(new Construct(s, 'a'), 'b')], 'new TerraformData', /"main\/a_b" and "main\/a\/b".*terraform_data\.a_b/, /logicalId/],
  ['two stacks with one name', (_, app) => new Stack(app, 'Main'), 'new Stack', /stack name/],
  ['a stack that cannot be a folder', (_, app) => new Stack(app, '..'), 'new Stack', /folder/],
  ['a stack in a stack', (s) => new Stack(s, 'inner'), 'new Stack', /inside another stack/],
  ['a resource in no stack', (_, app) => new TerraformData(app, 'x'), 'new TerraformData', /not inside a stack/],
  ['a token as an id', (s) => count(s, 'c', 2, (c, i) => new TerraformData(c, `x${i}`)), 'new TerraformData', /id cannot hold a token/],
  ['building on an outer scope', (s) => count(s, 'c', 2, () => new TerraformData(s, 'x')), 'new TerraformData', /scope outside/, /first argument/],
  ['the same, one level out', (s) => count(s, 'c', 2, (c) => when(c, 'w', true, () => new TerraformData(c, 'x'))), 'new TerraformData', /when "main\/c\/w"/],
  ['an Output in a repeat', (s) => count(s, 'c', 2, (c) => new Output(c, 'o', { value: 1 })), 'new Output', /cannot repeat/, /\.map/],
  ['a Provider in a repeat', (s) => when(s, 'w', true, (c) => new Provider(c, 'aws')), 'new Provider', /cannot repeat/],
  ['an async callback', (s) => count(s, 'c', 2, async () => {}), 'count(', /async/],
  ['count as in HCL', (s) => new RawResource(s, 'web', 'aws_instance', { count: 3 }), 'new RawResource', /"count"/, /count\(scope, 'web', 3, \(scope, index\) =>\s+new RawResource\(scope, 'this', 'aws_instance'/],
  ['forEach as an option', (s) => new TerraformData(s, 'x', {}, { forEach: ['a'] } as never), 'new TerraformData', /"forEach"/, /forEach\(scope, 'x'/],
  ['an option among the arguments', (s) => new TerraformData(s, 'x', { dependsOn: [] } as never), 'new TerraformData', /option/],
  ['a misspelt option', (s) => new TerraformData(s, 'x', {}, { lifecycle: { preventDestory: true } } as never), 'new TerraformData', /preventDestory/, /preventDestroy/],
  ['a token for a fixed flag', (s) => new TerraformData(s, 'x', {}, { lifecycle: { preventDestroy: token(true) as never } }), 'new TerraformData', /true or false/],
  ['a token in dependsOn', (s) => new TerraformData(s, 'x', {}, { dependsOn: [data(s, 'a').id as never] }), 'new TerraformData', /dependsOn/],
  ['a handle as a value', (s) => count(s, 'd', count(s, 'c', 2, nothing) as never, nothing), 'count(', /not a value/, /\.length/],
  ['a cut token', (s) => new TerraformData(s, 'x', { input: `${data(s, 'a').id}`.slice(0, 5) }), 'new TerraformData', /cut|altered/],
  ...['', 'a', 'ab'].map((before): (typeof cases)[number] => [`a token in base64, after "${before}"`, (s) => new TerraformData(s, 'x', { input: Buffer.from(`${before}${data(s, 'a').id}`).toString('base64') }), 'new TerraformData', /base64/, /Fn\.base64encode/]),
  ['an index past the end in one instance', (s) => count(s, 'c', 3, (c, i) => data(c, 'x', token(['a', 'b']).at(i))), '.at(i)', /"input" of "main\/c\/x", in the instance 2/],
  ['an output that must fail', (s) => new Output(s, 'o', { value: Fn.cidrsubnet('10.0.0.0/30', 8, 1) }), 'cidrsubnet', /output "o".*cidrsubnet/],
  ['a misspelt argument of TerraformData', (s) => new TerraformData(s, 'x', { inputt: 1 } as never), 'new TerraformData', /inputt/],
  ['a secret that went through TerraformData as a key', (s) => forEach(s, 'f', [data(s, 'a', secret(s)).output], nothing), 'forEach(', /sensitive/],
  ['validations as a list', (s) => new Variable(s, 'v', { type: 'string', validations: [] as never }), 'new Variable', /function/],
  ['self in an argument', (s) => new TerraformData(s, 'x', { input: self('id') }), 'new TerraformData', /self\(\)/],
  ['a reference at destroy', (s) => new TerraformData(s, 'x', {}, { provisioners: [{ type: 'local-exec', when: 'destroy', command: data(s, 'a').id }] }), 'new TerraformData', /destroy/, /self/],
  ['a move from what is still there', (s) => new TerraformData(s, 'x', {}, { movedFrom: data(s, 'a').node.id }), 'new TerraformData', /still declared/],
  ['a class with no decorator', (s) => new (class Bare extends Resource {})(s, 'x'), 'class Bare', /no @resource/],
  ['a token of another App', (s) => new Output(s, 'o', { value: data(new Stack(new App(), 'main'), 'a').id }), 'new Output', /another App/],
  ['a provider of another stack', (s, app) => new TerraformData(s, 'x', {}, { provider: new Provider(new Stack(app, 'b'), 'aws') }), 'new TerraformData', /another stack/],
  ['two default providers', (s) => [new Provider(s, 'aws'), new Provider(s, 'b', { source: 'hashicorp/aws' })], 'new Provider', /both configure/, /alias/],
  ['a type that is none', (s) => new Variable(s, 'v', { type: 'string[]' }), 'new Variable', /not a type/, /list\(/],
  ['a default of another type', (s) => new Variable(s, 'v', { type: 'number', default: 'x' as never }), 'new Variable', /does not fit/],
  ['a token as a default', (s) => new Variable(s, 'v', { type: 'string', default: data(s, 'a').id }), 'new Variable', /no token/],
  ['a reserved variable name', (s) => new Variable(s, 'version', { type: 'string' }), 'new Variable', /reserves/],
  ['a token in a backend', (s, app) => new Stack(app, 'b', { backend: { type: 's3', config: { key: data(s, 'a').id } } }), 'new Stack', /holds a token/],
  ['a misspelt backend', (_, app) => new Stack(app, 'b', { backnd: { type: 's3' } } as never), 'new Stack', /backnd/],
  ['a secret in an open output', (s) => new Output(s, 'o', { value: secret(s), sensitive: false }), 'new Output', /var\.secret/],
  ['a failed validation', (s) => new TerraformData(s, 'x').node.addValidation({ validate: () => ['It needs an owner.'] }), 'new TerraformData', /needs an owner/],
];

test.each(cases)('%s', (_, build, line, message, fix = /\w/) => {
  const errors = errorsOf(build).filter((one) => one.severity === 'error');
  expect(errors).toEqual([
    expect.objectContaining({ message: expect.stringMatching(message), fix: expect.stringMatching(fix) }),
  ]);
  expect(lineOf(errors[0]!.source)).toContain(line);
});

test('a token that escapes from a repeat or a callback names both places', () => {
  const errors = errorsOf((stack) => {
    let inner!: TerraformData;
    let item!: Token<string>;
    count(stack, 'c', 2, (scope) => (inner = data(scope, 'x')));
    token(['a']).map((one) => (item = one));
    new Output(stack, 'o', { value: `id-${inner.id}` });
    count(stack, 'd', item.length, nothing);
  });
  expect(errors.map((one) => lineOf(one.source))).toEqual([
    expect.stringContaining('new Output'),
    expect.stringContaining("'d'"),
  ]);
  expect(errors[0]!.message).toMatch(/terraform_data\.c_x\.id from inside the count "main\/c" \(test.*:\d+\)/);
  expect(errors[1]!.message).toMatch(/outside that callback/);
});

test('a cycle is shown as its chain of lines', () => {
  const [error, ...others] = errorsOf((stack) => {
    const first = new TerraformData<string[]>(stack, 'first');
    const all = count(stack, 'c', first.output.length, (scope) => new TerraformData(scope, 'x'));
    blockOf(first)!.set(
      'input',
      all.map((x) => x.id),
    );
  });
  expect(others).toEqual([]);
  expect(error!.details!.map((line) => line.split('  ')[1])).toEqual([
    'terraform_data.first needs the count "main/c"',
    'the count "main/c" needs terraform_data.first',
  ]);
  expect(error!.details!.map((line) => lineOf(line.split('  ')[0]))).toContainEqual(
    expect.stringContaining('const first'),
  );
});

test('a cycle through a provider is found, and an alias is no cycle', () => {
  const build = (alias?: string) => (stack: Stack) => {
    const role = new RawResource(stack, 'role', 'aws_iam_role');
    new Provider(stack, 'aws', { alias, config: { roleArn: role.attr('arn') } });
  };
  expect(errorsOf(build())[0]!.details).toHaveLength(2);
  expect(synthesize(build('assumed')).stages()).toEqual([['aws_iam_role.role']]);
});

test('a cycle between stacks names the references', () => {
  const [error] = errorsOf((main, app) => {
    const other = new Stack(app, 'other');
    new TerraformData(main, 'b', { input: data(other, 'a').id });
    new TerraformData(other, 'd', { input: data(main, 'c').id });
  });
  expect(error!.message).toMatch(/cycle between the stacks "main", "other"/);
  expect(error!.details).toEqual([
    expect.stringContaining('"main/b" reads "other/a"'),
    expect.stringContaining('"other/d" reads "main/c"'),
  ]);
});

test('two constructs that read from each other, but at different resources, are no cycle', () => {
  const result = synthesize((stack) => {
    const [left, right] = [new Construct(stack, 'left'), new Construct(stack, 'right')];
    data(left, 'user', data(right, 'source').id);
    data(right, 'user', data(left, 'source').id);
  });
  expect(result.stages()).toHaveLength(1);
});

test('the errors of every pass are reported together, in the order of their lines, and a wrong count only once', () => {
  const errors = errorsOf((stack) => {
    const wrong = count(stack, 'negative', -1, nothing);
    count(stack, 'reader', wrong.length, nothing);
    const loop = new TerraformData(stack, 'loop');
    blockOf(loop)!.set('input', loop.id);
    new TerraformData(stack, 'nan', { input: NaN });
    count(stack, 'time', Fn.timestamp().length, nothing);
  });
  expect(errors.map((one) => /'(\w+)'/.exec(lineOf(one.source)!)![1])).toEqual(['negative', 'loop', 'nan', 'time']);
});

test('a secret is never shown in an error', () => {
  const errors = errorsOf((stack) => {
    count(stack, 'c', Fn.sensitive('hunter2').toNumber(), nothing);
    forEach(stack, 'f', { a: Fn.sensitive('hunter2') }, (scope, value) => count(scope, 'c', value.toNumber(), nothing));
    new Variable(stack, 'v', { type: 'number', sensitive: true, default: 'hunter2' as never });
    count(stack, 'many', Fn.sensitive(7731), nothing, { max: 2 });
  });
  expect(errors).toHaveLength(4);
  expect(JSON.stringify(errors)).not.toContain('7731');
  expect(JSON.stringify(errors)).not.toContain('hunter2');
});

test('an aspect that never ends is stopped', () => {
  const endless = { visit: (construct: Construct) => void new Construct(construct, 'more') };
  expect(errorsOf((stack) => Aspects.of(stack).add(endless))[0]!.message).toMatch(/keeps adding/);
});

describe('keys made from late ids', () => {
  test('get a warning that offers a map', () => {
    const { warnings } = synthesize((stack) => forEach(stack, 'f', [data(stack, 'a').id], nothing));
    expect(warnings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('terraform_data.a.id') }]);
    expect(warnings[0]!.fix).toContain('{ web: web.id');
  });

  test('but late ids and secrets as values get none', () => {
    const { warnings } = synthesize((stack) => {
      const [id, password] = [data(stack, 'a').id, secret(stack)];
      forEach(stack, 'map', { a: id, b: password }, nothing);
      forEach(stack, 'list', [{ name: 'a', id, password }], nothing, { key: (one) => one.get('name') });
      forEach(stack, 'shown', [Fn.nonsensitive(password)], nothing);
    });
    expect(warnings).toEqual([]);
  });
});

test('a count that fails only if the when around it holds is a warning', () => {
  const { warnings } = synthesize((stack) => {
    const enabled = new Variable(stack, 'enabled', { type: 'bool' }).value;
    when(stack, 'w', enabled, (scope) =>
      count(scope, 'c', token<number[]>([]).at(0), (inner) => when(inner, 'w', true, nothing)),
    );
  });
  expect(warnings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('"main/w/c"') }]);
});
