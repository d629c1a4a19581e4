// Ephemeral resources, actions, functions, write-only arguments and a provider's forEach.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Output, Variable } from 'stagecraft';
import { filterOf } from '../../lib/codegen/filter';
import { providerFiles } from '../../lib/codegen/providers';
import { GENERATOR } from '../../lib/codegen/records';
import { observe, synthesize } from '../support/apps';
import { onEachEngineWithProviders } from '../support/engines';
import { project, readFiles, synth } from '../support/project';
import { generate, load, NO_TYPE_ERRORS, TSCONFIG, typeCheck } from './support';

const text = { type: 'string', optional: true };
const required = { type: 'string', required: true };
const login = { nesting_mode: 'list', block: { attributes: { user: text, pass_word: { ...text, write_only: true } } } };
const SCHEMA: any = {
  provider: { block: { attributes: { api_url: required, max_tries: { type: 'number', optional: true } } } },
  resource_schemas: {
    toy_box: { block: { attributes: { key: { ...text, write_only: true }, fake_wo: text }, block_types: { login } } },
  },
  data_source_schemas: { toy_box: { block: {} } },
  ephemeral_resource_schemas: {
    toy_box: { block: { attributes: { box_name: required, secret: { type: 'string', computed: true } } } },
  },
  action_schemas: { toy_shake: { block: { attributes: { how_hard: required } } } },
  functions: {
    join_all: {
      summary: 'Ends */ nothing.',
      deprecation_message: 'Use */ another.',
      parameters: [{ name: 'default', type: 'string', is_nullable: true, description: '*/ @deprecated' }],
      variadic_parameter: { name: 'default', type: ['set', 'number'] },
      return_type: ['object', { full_text: 'string' }],
    },
    delete: { parameters: [{ type: 'dynamic' }, { name: 'stagecraft', type: 'bool' }], return_type: 'dynamic' },
    '3d': { return_type: 'number' },
  },
};

const USE = `
import { Stack, type Token } from 'stagecraft';
import { ActionShake } from './.gen/toy/actions/shake';
import { Box } from './.gen/toy/box';
import { EphemeralBox } from './.gen/toy/ephemeral/box';
import { deleteFunction, function3d, joinAll } from './.gen/toy/functions';
import { ToyProvider } from './.gen/toy/provider';
declare const stack: Stack;
new Box(stack, 'a', { key: new EphemeralBox(stack, 'e', { boxName: 'a' }).secret });
export const joined: Token<string> = joinAll(null, [1], new Set([function3d()])).get('full_text');
deleteFunction({ any: joined }, true);
new ToyProvider(stack, 'p', { alias: 'a', forEach: { over: ['a'], config: (apiUrl) => ({ apiUrl }) } });
// @ts-expect-error a key is no number
new ToyProvider(stack, 'p', { alias: 'a', forEach: { over: ['a'], config: (key) => ({ maxTries: key }) } });
// @ts-expect-error required, with no forEach to give it
new ToyProvider(stack, 'p', {});
// @ts-expect-error a variadic argument has a type
joinAll('a', ['b']);
// @ts-expect-error not nullable
deleteFunction(1, null);
// @ts-expect-error an action has no attributes
new ActionShake(stack, 's', { howHard: 'very' }).howHard;
`;

const files = generate('toy', SCHEMA, 'acme/toy');
const directory = project({ ...files, 'use.ts': USE, 'tsconfig.json': TSCONFIG });
const { Box, EphemeralBox, ToyProvider, joinAll } = Object.assign({}, ...load(directory, Object.keys(files)));

test('the code takes what the schema allows, and nothing else', () => {
  expect(typeCheck(directory)).toEqual(NO_TYPE_ERRORS);
});

test('other code needs a higher GENERATOR, by which projects learn that theirs is old', () => {
  expect([GENERATOR, createHash('sha256').update(JSON.stringify(files)).digest('hex').slice(0, 12)]).toEqual([
    2,
    '72b2e1cca42f',
  ]);
});

test('the schema alone says which arguments take an ephemeral value', () => {
  const given = (args: (secret: unknown) => object) =>
    synthesize((stack) => new Box(stack, 'a', args(new EphemeralBox(stack, 'e', { boxName: 'a' }).secret))).json();
  const secret = '${ephemeral.toy_box.e.secret}';
  expect(given((key) => ({ key, login: [{ passWord: key }] })).resource.toy_box.a).toMatchObject({
    key: secret,
    login: [{ pass_word: secret }],
  });
  expect(() => given((fakeWo) => ({ fakeWo }))).toThrow('"fake_wo"');
  expect(() => given((user) => ({ login: [{ user }] }))).toThrow('"login.user"');
});

test('a function passes all its arguments, and brings its required_providers', () => {
  const json = synthesize((stack) => new Output(stack, 'o', { value: joinAll('a', [1], [2]) })).json();
  expect(json.output.o.value).toBe('${provider::toy::join_all("a", [1], [2])}');
  expect(json.terraform.required_providers).toEqual({ toy: { source: 'acme/toy' } });
  expect(files['.gen/toy/functions.ts']).toContain('@deprecated Use *\\/ another.');
});

test("a provider's forEach maps the names of its arguments", () => {
  const json = synthesize((stack) => {
    const over = new Variable(stack, 'urls', { type: 'set(string)' }).value;
    new ToyProvider(stack, 'p', { alias: 'a', forEach: { over, config: (apiUrl: unknown) => ({ apiUrl }) } });
  }).json();
  expect(json.provider.toy).toMatchObject([{ for_each: expect.stringContaining('var.urls'), api_url: '${each.key}' }]);
});

test('a resource that is named functions keeps its file', () => {
  const clashing = generate('toy', { ...SCHEMA, resource_schemas: { toy_functions: { block: {} } } });
  expect(clashing['.gen/toy/functions.ts']).toContain('class Functions');
  expect(clashing['.gen/toy/functions-2.ts']).toContain('function joinAll');
});

describe('"types"', () => {
  function selected(types: string[], schema = SCHEMA) {
    const setting = { name: 'toy', source: 'acme/toy', version: undefined, types, place: 'cdk.json:1' };
    return providerFiles(setting, schema, filterOf(setting, schema)).slice(1);
  }

  test.each([
    ['*', 'toy/box.ts'],
    ['ephemeral.toy_box', 'toy/ephemeral/box.ts'],
    ['action.*', 'toy/actions/shake.ts'],
    ['function.*', 'toy/functions.ts'],
  ])('%s selects %s', (type, file) => {
    expect(selected([type]).map((one) => one.path)).toEqual([file]);
  });

  test('selects single functions', () => {
    const [functions] = selected(['function.join_*']);
    expect(functions!.print().match(/(?<=export function )\w+/g)).toEqual(['joinAll']);
  });

  test('names the engine that an action needs', () => {
    expect(() => selected(['action.toy_shake'], { ...SCHEMA, action_schemas: undefined })).toThrow(
      '--engine terraform',
    );
    expect(() => selected(['action.toy_shak'])).toThrow('Did you mean "action.toy_shake"?');
  });
});

test("a module's deprecated variable and output have the tag", () => {
  const folder = project({
    'cdk.json': '{ "modules": ["./old"] }',
    'old/main.tf':
      'variable "size" { deprecated = "Unused." }\noutput "id" {\n value = 1\n deprecated = "Use */ arn."\n}',
  });
  expect(synth(folder, ['get']).status).toBe(0);
  const code = readFiles(path.join(folder, '.gen'))['modules/old.ts'];
  expect(code).toMatch(/@deprecated Unused\.\W+readonly size/);
  expect(code).toMatch(/@deprecated Use \*\\\/ arn\.\W+get id/);
});

onEachEngineWithProviders('what real providers declare', (engine) => {
  test('is generated and deployed', () => {
    const hasActions = engine.name === 'terraform';
    const folder = project({
      'cdk.json': JSON.stringify({
        app: 'main.ts',
        providers: [{ source: 'hashicorp/local', types: ['function.*', ...(hasActions ? ['action.*'] : [])] }],
      }),
      'main.ts': `
        import { App, Output, Stack, TerraformData } from 'stagecraft';
        import { direxists } from './.gen/local/functions';
        ${hasActions ? "import { ActionCommand } from './.gen/local/actions/command';" : ''}
        const app = new App();
        const stack = new Stack(app, 'main');
        const actions = ${hasActions ? "[new ActionCommand(stack, 'mark', { command: 'touch', arguments: ['ran'], workingDirectory: process.cwd() })]" : 'undefined'};
        new TerraformData(stack, 'it', {}, { lifecycle: actions && { actionTriggers: [{ events: ['afterCreate'], actions }] } });
        new Output(stack, 'found', { value: [direxists('.'), direxists('nowhere')] });
        app.synth();`,
    });
    expect(synth(folder, ['get', '--engine', engine.path])).toMatchObject({ status: 0 });
    expect(synth(folder, ['deploy', '--no-check', '--auto-approve', '--engine', engine.path])).toMatchObject({
      status: 0,
    });
    expect(observe(engine, path.join(folder, 'cdk.out/stacks/main')).outputs).toEqual({ found: [true, false] });
    expect(fs.existsSync(path.join(folder, 'ran'))).toBe(hasActions);
  });
});
