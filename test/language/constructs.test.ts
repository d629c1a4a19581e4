import {
  App,
  Check,
  Construct,
  count,
  Fn,
  forEach,
  Module,
  moved,
  Output,
  Provider,
  providerFunction,
} from 'stagecraft';
import {
  RawAction,
  RawDataSource,
  RawEphemeralResource,
  RawResource,
  Removed,
  Stack,
  StateEncryption,
} from 'stagecraft';
import { TerraformData, token, Variable, when, workspaceName } from 'stagecraft';
import { addressesOf, simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { explainProgram } from '../../lib/analysis/explain/explain';
import { transferOf } from '../../lib/deploy/state/transfer';
import { parseState } from '../../lib/deploy/state/state';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { analyse } from '../../lib/synth/analyse';
import { errorsOf, synthesize, type Build } from '../support/apps';
import { folderOf } from '../testing/support';

beforeAll(() => {
  const module =
    'variable "kept" { default = 1 }\nvariable "passing" {\ndefault = 1\nephemeral = true\n}\noutput "secret" {\nvalue = var.passing\nephemeral = true\n}';
  process.env[PROJECT_VARIABLE] = folderOf({ 'm/main.tf': module });
});
afterAll(() => Reflect.deleteProperty(process.env, PROJECT_VARIABLE));

const secretIn = (stack: Stack) =>
  new RawEphemeralResource(stack, 'password', 'random_password').attr<string>('result');
const raw = (scope: Construct, args: Record<string, unknown>, options = {}) =>
  new RawResource(scope, 'db', 'a_db', args, options);
const data = (scope: Construct, id = 'x', options = {}) => new TerraformData(scope, id, {}, options);

function expectRefusal(build: Build, message: RegExp) {
  expect(errorsOf(build)).toMatchObject([
    { message: expect.stringMatching(message), source: expect.stringMatching(/constructs.test.ts:\d+$/) },
  ]);
}

describe('an ephemeral token', () => {
  test.each<[string, Build]>([
    ['an argument', (stack) => raw(stack, { password: `x${secretIn(stack)}` })],
    ['a field of a block', (stack) => raw(stack, { auth: [{ user: secretIn(stack), password_wo: 'x' }] })],
    ['a loop', (stack) => raw(stack, { users: token([secretIn(stack)]).map((one) => ({ name: one })) })],
    [
      'a key of terraform_data that only looks write-only',
      (stack) => new TerraformData(stack, 'x', { input: { a_wo: secretIn(stack) } }),
    ],
    ['a data source', (stack) => new RawDataSource(stack, 'd', 'a_d', { password_wo: secretIn(stack) })],
    [
      'an output',
      (stack) =>
        new Output(stack, 'o', { value: [new Variable(stack, 'v', { type: 'string', ephemeral: true }).value] }),
    ],
    ['a count', (stack) => count(stack, 'n', secretIn(stack).length, (scope) => data(scope))],
    ['an import', (stack) => raw(stack, {}, { importId: secretIn(stack) })],
    [
      "a module's ordinary variable",
      (stack) => new Module(stack, 'm', { source: './m', inputs: { kept: secretIn(stack) } }),
    ],
    [
      "an argument, from a module's output",
      (stack) => raw(stack, { a: new Module(stack, 'm', { source: './m' }).output('secret') }),
    ],
    ['an override of a resource', (stack) => stack.override('resource.a_b.c.d', secretIn(stack))],
    ['an override of a section', (stack) => stack.override('data', { a_b: { c: { d_wo: [secretIn(stack)] } } })],
    ['an override of an output', (stack) => stack.override('output.o', { value: secretIn(stack) })],
    [
      'the message of a Check',
      (stack) => new Check(stack, 'c', { condition: data(stack).id.equals(''), message: secretIn(stack) }),
    ],
    [
      'the message of a postcondition',
      (stack) =>
        raw(
          stack,
          {},
          { lifecycle: { postconditions: [{ condition: data(stack).id.equals(''), message: secretIn(stack) }] } },
        ),
    ],
    ['another stack', (stack, app) => raw(new Stack(app, 'other'), { password_wo: secretIn(stack) })],
  ])('is refused in %s', (_, build) => expectRefusal(build, /which is ephemeral/));

  test('may go where nothing stores it', () => {
    const { json, stages } = synthesize((stack) => {
      const secret = secretIn(stack);
      raw(stack, {
        password_wo: secret,
        auth: token(['a']).map((user) => ({ user, key_wo: secret })),
        none: Fn.ephemeralasnull(secret),
      });
      new RawResource(stack, 'own', 'a_own', { pin: secret }, { writeOnly: ['pin'] });
      stack.override('resource.a_own.own.pin', secret);
      stack.override('resource.a_b.c', { key_wo: secret });
      new Provider(stack, 'a', { config: { secret } });
      new RawEphemeralResource(stack, 'login', 'a_login', { secret });
      new Module(stack, 'm', { source: './m', inputs: { passing: secret } });
    });
    expect(json().resource.a_db.db.password_wo).toBe('${ephemeral.random_password.password.result}');
    expect(stages()).toEqual([['a_db.db', 'a_own.own', 'module.m']]);
  });
});

test.each<[RegExp, Build]>([
  [
    /from the stack "netwrk", which the app does not have/,
    (stack) => data(stack, 'x', { movedFrom: 'netwrk:terraform_data.x' }),
  ],
  [/from the stack "netwrk"/, (stack) => moved(data(stack), { from: 'netwrk:x' })],
  [
    /other:terraform_data.x, which is still declared/,
    (stack, app) => [data(new Stack(app, 'other')), data(stack, 'x', { movedFrom: 'other:terraform_data.x' })],
  ],
  [
    /from the stack "netwrok"/,
    (stack, app) => [new Stack(app, 'network'), data(stack, 'x', { movedFrom: 'netwrok:x' })],
  ],
  [
    /other:terraform_data.x, which is still declared/,
    (stack, app) => [
      data(new Stack(app, 'other')),
      forEach(stack, 'e', ['k'], (scope) =>
        data(scope, 'x', { movedFrom: { from: 'other:terraform_data.x', key: 'k' } }),
      ),
    ],
  ],
  [
    /e_x\["k"\], which is still declared/,
    (stack, app) => [
      forEach(new Stack(app, 'other'), 'e', ['j', 'k'], (scope) => data(scope)),
      data(stack, 'x', { movedFrom: 'other:terraform_data.e_x["k"]' }),
    ],
  ],
  [/has another type/, (stack, app) => [new Stack(app, 'other'), data(stack, 'x', { movedFrom: 'other:a_db.x' })]],
  [/cannot rename a whole stack/, (stack) => moved(stack, { from: 'old' })],
  [/must say whether to destroy/, (stack) => new Removed(stack, 'r', { from: 'a_b.c' } as never)],
  [/without a key/, (stack) => new Removed(stack, 'r', { from: 'a_b.c[0]', destroy: false })],
  [/still declared/, (stack) => [data(stack), new Removed(stack, 'r', { from: 'terraform_data.x', destroy: false })]],
  [/ephemeral output in a root module/, (stack) => new Output(stack, 'o', { value: 1, ephemeral: true } as never)],
  [/read a variable or a block/, (stack) => new Check(stack, 'c', { condition: true, message: 'x' })],
  [/an action has no attributes/, (stack) => raw(stack, { a: new RawAction(stack, 'a', 'a_do').attr('id') })],
  [
    /both enabled and a count/,
    (stack) => count(stack, 'n', 1, (scope) => when(scope, 'w', true, data, { enabled: true })),
  ],
  [
    /only the variables of its own stack/,
    (stack) =>
      new StateEncryption(stack, 'e', { keyProvider: { type: 'pbkdf2', config: { passphrase: data(stack).id } } }),
  ],
  [
    /several configurations/,
    (stack) =>
      raw(
        stack,
        {},
        { provider: new Provider(stack, 'a', { alias: 'x', forEach: { over: ['a'], config: () => ({}) } }) },
      ),
  ],
  [/is not a version constraint/, (_, app) => new Stack(app, 'other', { requiredVersion: 'latest' })],
])('%s', (message, build) => expectRefusal(build, message));

test('a construct path with a colon, as the first release took it, still moves', () => {
  const { json, warnings } = synthesize((stack) => data(stack, 'x', { movedFrom: 'a:b' }));
  expect([json().moved, warnings.length]).toEqual([[{ from: 'terraform_data.a_b', to: 'terraform_data.x' }], 1]);
});

test.each<[string, string, string[], Build]>([
  ['its own stack', 'main', ['b', 'main_b'], () => undefined],
  ['its own stack, which declares the rest', 'main', ['main_b'], (stack) => data(stack, 'b')],
  ['another stack', 'db', ['db_b'], (_, app) => new Stack(app, 'db')],
  ['another stack, which declares the rest', 'db', ['db_b'], (_, app) => data(new Stack(app, 'db'), 'b')],
])('such a path still moves if it starts with the name of %s', (_, prefix, formers, build) => {
  const { json } = synthesize((stack, app) => [build(stack, app), data(stack, 'x', { movedFrom: `${prefix}:b` })]);
  expect(json().moved.map(({ from }: any) => from)).toEqual(formers.map((name) => `terraform_data.${name}`));
});

test('a stack in the cloud is read through the backend "remote"', () => {
  const { json } = synthesize((stack, app) => {
    const hosted = new Stack(app, 'hosted', {
      backend: { type: 'cloud', config: { organization: 'o', workspaces: { name: 'w' } } },
    });
    new Output(stack, 'o', { value: data(hosted).id });
  });
  expect(json('hosted').terraform).toEqual({ cloud: { organization: 'o', workspaces: { name: 'w' } } });
  expect(json().data.terraform_remote_state.stagecraft_hosted).toMatchObject({
    backend: 'remote',
    config: { workspaces: { name: 'w' } },
  });
});

test('simulate and explain see the newer blocks inside a repeat', () => {
  const stack = new Stack(new App(), 'main');
  const names = providerFunction<string[]>('local', 'names', workspaceName());
  forEach(stack, 'each', names, (scope, name) => {
    raw(scope, { password_wo: secretIn(scope as Stack) });
    new Check(scope, 'short', { condition: name.length.lessThan(5), message: `${name} is long.` });
  });
  when(stack, 'on', true, data, { enabled: true });
  const result = simulate(stack, { functions: { 'provider::local::names': (workspace: string) => ['a', workspace] } });
  expect(result).toHaveInstances('ephemeral.random_password', 2);
  expect(result).toHaveInstance('a_db', { password_wo: '<ephemeral.random_password.each_password["a"].result>' });
  expect(result.instances('terraform_data')).toMatchObject([{ address: 'terraform_data.on_x', key: undefined }]);
  expect(result.warnings).toMatchObject([{ message: expect.stringContaining('default is long.') }]);
  expect(explainProgram(analyse(stack.node.root)).counts[0]).toMatchObject({ known: 'plan' });
});

describe('the refactoring guard', () => {
  function appOf(build: (main: Stack, other: Stack) => unknown) {
    const app = new App();
    build(new Stack(app, 'main'), new Stack(app, 'other'));
    return app;
  }
  function library(scope: Construct, id: string, child = 'a') {
    const outer = new Construct(scope, id);
    const inner = data(outer, child);
    if (child !== 'a') moved(inner, { from: './a' });
    count(outer, 'n', 2, (repeated) => data(repeated));
    return outer;
  }
  const saved = () => addressesOf(appOf((main) => library(main, 'old')));

  test.each<[string, (main: Stack, other: Stack) => unknown]>([
    ['a rename', (main) => moved(library(main, 'new'), { from: 'old' })],
    [
      'two renames',
      (main) => ['old', 'between'].reduce((one, from) => (moved(one, { from }), one), library(main, 'new')),
    ],
    ["a rename around the library's own", (main) => moved(library(main, 'new', 'b'), { from: 'old' })],
    [
      'a when around it',
      (main) => when(main, 'w', true, (scope) => moved(library(scope, 'new'), { from: 'old', key: 0 })),
    ],
    [
      'a when around it, with no key',
      (main) => when(main, 'w', true, (scope) => moved(library(scope, 'new'), { from: 'old' })),
    ],
    ['another stack', (_, other) => moved(library(other, 'new'), { from: 'main:old' })],
    [
      'Removed',
      (main) =>
        ['old_a', 'old_n_x'].map((name) => new Removed(main, name, { from: `terraform_data.${name}`, destroy: false })),
    ],
  ])('knows %s', (_, build) => {
    const app = appOf(build);
    expect(app).toKeepAddresses(saved());
    expect(app.node.findChild('main')).toKeepAddresses(saved());
  });

  test("knows a key around a library's own movedFrom", () => {
    const before = addressesOf(appOf((main) => data(new Construct(main, 'net'), 'old')));
    const app = appOf((main) =>
      forEach(main, 'e', ['k'], (scope) => {
        const net = new Construct(scope, 'net');
        data(net, 'new', { movedFrom: 'e/net/old' });
        moved(net, { from: 'net', key: 'k' });
      }),
    );
    expect(app).toKeepAddresses(before);
  });

  test('still fails without the move', () => {
    expect(appOf((_, other) => library(other, 'new'))).not.toKeepAddresses(saved());
  });
});

test('a move never overwrites another object, and keeps every digit', () => {
  const stateOf = (id: string) =>
    parseState(
      `{"version":4,"resources":[{"mode":"managed","type":"a_b","name":"x","instances":[{"attributes":{"id":"${id}","n":9007199254740993}}]}]}`,
    )!;
  const moves = [{ stack: 'old', from: 'a_b.x', to: 'a_b.x', source: 'main.ts:1' }];
  expect(() => transferOf(moves, stateOf('one'), stateOf('another'), 'new')).toThrow(
    'the state already has another object',
  );
  expect(transferOf(moves, stateOf('one'), parseState('')!, 'new')?.destination).toContain('9007199254740993');
});
