import { App, Fn, Output, Stack, token } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import { toMemberName, toProviderName } from '../../lib/address/names';
import { deployByManifest, synthesize, type Build } from '../support/apps';
import { onEachEngine, onEachEngineWithProviders } from '../support/engines';
import { project } from '../support/project';
import { late } from '../synth/emit-support';
import { generate, load, NO_TYPE_ERRORS, TSCONFIG, typeCheck } from './support';

const text = { type: 'string', optional: true };
const pair = { attributes: { from_port: { type: 'number', required: true }, a_note: text } };
const nested = (mode: string) => ({ optional: true, nested_type: { ...pair, nesting_mode: mode } });
const HOSTILE = '*/ throw new Error("ran"); /*\n/ @deprecated\u2028`${x}` *\r/';
const ODD_NAMES = ['node', 'node_attribute', 'constructor', 'to_string', 'with', 'attr', 'class', 'a_1', 'a1', 'a__b'];

const SCHEMA = {
  provider: {
    block: { attributes: { api_url: text }, block_types: { assume_role: { nesting_mode: 'list', block: pair } } },
  },
  resource_schemas: {
    toy_box: {
      block: {
        description: HOSTILE,
        attributes: {
          box_name: { type: 'string', required: true, description: HOSTILE },
          old_size: { type: 'number', optional: true, deprecated: true },
          arn: { type: 'string', computed: true },
          password: { ...text, sensitive: true },
          password_wo: { ...text, write_only: true },
          zones: { type: ['set', 'string'], optional: true },
          tags: { type: ['map', 'string'], optional: true },
          as_written: { type: ['object', { Key: 'string', some_value: 'string' }], optional: true },
          one_attr: nested('single'),
          list_attr: nested('list'),
          set_attr: nested('set'),
          map_attr: nested('map'),
        },
        block_types: {
          one_block: { nesting_mode: 'single', block: pair },
          only_block: { nesting_mode: 'list', max_items: 1, block: pair },
          set_block: { nesting_mode: 'set', block: pair },
          map_block: { nesting_mode: 'map', block: pair },
          list_block: {
            nesting_mode: 'list',
            block: { ...pair, block_types: { inner_block: { nesting_mode: 'list', block: pair } } },
          },
        },
      },
    },
    toy_odd: { block: { attributes: Object.fromEntries(ODD_NAMES.map((name) => [name, text])) } },
    ...Object.fromEntries(['provider', 'object', '3d', 'a_b', 'a-b'].map((name) => [`toy_${name}`, { block: {} }])),
  },
  data_source_schemas: { toy_box: { block: pair } },
};

const USE = `
import { Stack, token, type Token } from 'stagecraft';
import { Box } from './.gen/toy/box';
import { DataBox } from './.gen/toy/data/box';
import { ToyObject } from './.gen/toy/object';
import { ToyProvider } from './.gen/toy/provider';
declare const stack: Stack;
declare const port: Token<number>;
const one = { fromPort: port };
new ToyProvider(stack, 'p', { apiUrl: 'u', assumeRole: [one], alias: 'a' });
new ToyObject(stack, 'o');
const box = new Box(stack, 'a', { boxName: 'a', zones: ['a'], oldSize: null, oneAttr: one, setAttr: [one], mapAttr: { k: one },
  onlyBlock: one, setBlock: [one], listBlock: [{ fromPort: 1, innerBlock: token([1]).map((fromPort) => ({ fromPort })) }] });
new Box(stack, 'b', { boxName: box.arn, zones: box.zones, oneAttr: box.oneAttr, setAttr: box.setAttr, mapAttr: box.mapAttr,
  onlyBlock: box.onlyBlock, setBlock: box.setBlock, listBlock: box.listBlock });
export const read: Token<number>[] = [box.listBlock.at(0).get('innerBlock').at(0).get('fromPort'), new DataBox(stack, 'd', one).fromPort];
// @ts-expect-error required
new Box(stack, 'c', {});
// @ts-expect-error required in a block
new Box(stack, 'c', { boxName: 'a', oneBlock: {} });
// @ts-expect-error computed
new Box(stack, 'c', { boxName: 'a', arn: 'a' });
// @ts-expect-error a token of another type
new Box(stack, 'c', { boxName: box.zones });
// @ts-expect-error write-only
box.passwordWo;
`;

const files = generate('toy', SCHEMA, 'acme/toy');
const directory = project({ ...files, 'use.ts': USE, 'tsconfig.json': TSCONFIG });
const { Box, Odd, DataBox, ToyProvider } = Object.assign({}, ...load(directory, Object.keys(files)));
const written = (args: object) => synthesize((stack) => new Box(stack, 'a', args)).json().resource.toy_box.a;

test('the classes take what the schema allows, and nothing else', () => {
  expect(typeCheck(directory)).toEqual(NO_TYPE_ERRORS);
});

test('types that clash get files and classes of their own', () => {
  const classes = Object.entries(files).map(
    ([file, code]) => `${file.slice(9)} ${/^export class (\w+)/m.exec(code)![1]}`,
  );
  expect(classes).toEqual(
    expect.arrayContaining([
      'provider-2.ts ToyProviderResource',
      'object.ts ToyObject',
      '3d.ts Toy3d',
      'a-b.ts AB',
      'a-b-2.ts AB',
    ]),
  );
});

test('descriptions stay text, and only what is deprecated has the tag', () => {
  const code = files['.gen/toy/box.ts']!;
  expect(code).toContain('*\\/ throw new Error("ran")');
  expect(code.match(/(?<!\\)@deprecated\W+(readonly|get) \w+|(?<!\\)@deprecated/g)).toEqual([
    expect.stringMatching(/readonly oldSize$/),
    expect.stringMatching(/get oldSize$/),
  ]);
});

test('names map both ways', () => {
  expect(ODD_NAMES.map(toMemberName).map(toProviderName)).toEqual(ODD_NAMES);
  const { resource, output } = synthesize((stack) => {
    const odd = new Odd(stack, 'a', Object.fromEntries(ODD_NAMES.map((name) => [toMemberName(name), name])));
    for (const name of ODD_NAMES) new Output(stack, `o_${name}`, { value: odd[toMemberName(name)] });
  }).json();
  for (const name of ODD_NAMES) {
    expect([resource.toy_odd.a[name], output[`o_${name}`].value]).toEqual([name, `\${toy_odd.a.${name}}`]);
  }
});

test('a class brings its required_providers, and marks what is sensitive', () => {
  const json = synthesize((stack) => new Output(stack, 'o', { value: new Box(stack, 'a', {}).password })).json();
  expect(json.terraform.required_providers).toEqual({ toy: { source: 'acme/toy' } });
  expect(json.output.o.sensitive).toBe(true);
});

test('a provider and a data source map their names too', () => {
  const json = synthesize((stack) => {
    const provider = new ToyProvider(stack, 'p', { alias: 'b', apiUrl: 'u', assumeRole: [{ fromPort: 1 }] });
    new DataBox(stack, 'd', { fromPort: 2 }, { provider });
  }).json();
  expect(json.provider.toy).toMatchObject([{ alias: 'b', api_url: 'u', assume_role: [{ from_port: 1 }] }]);
  expect(json.data.toy_box.d).toMatchObject({ provider: 'toy.b', from_port: 2 });
});

test("literals take the provider's names, while the keys of maps stay", () => {
  const [one, block, full] = [{ fromPort: 1 }, { from_port: 1 }, { from_port: 1, a_note: null }];
  const asWritten = { Key: 'k', some_value: 'v' };
  const attributes = { oneAttr: one, listAttr: [one], setAttr: new Set([one]), mapAttr: { myKey: one } };
  const blocks = { oneBlock: one, onlyBlock: one, setBlock: [one], listBlock: [{ ...one, innerBlock: [one] }] };
  expect(
    written({ tags: { myKey: 'v' }, asWritten, ...attributes, ...blocks, mapBlock: { myKey: one } }),
  ).toMatchObject({
    tags: { myKey: 'v' },
    as_written: asWritten,
    one_attr: full,
    list_attr: [full],
    map_attr: { myKey: full },
    one_block: [block],
    only_block: [block],
    set_block: [block],
    map_block: { myKey: block },
    list_block: [{ ...block, inner_block: [block] }],
  });
});

test('get() reads nested fields by their camelCase names', () => {
  const stack = new Stack(new App(), 'main');
  const box = new Box(stack, 'a', {});
  const value = [
    box.oneAttr.get('fromPort'),
    box.mapAttr.get('myKey').get('fromPort'),
    box.mapAttr.values().map((one: any) => one.get('fromPort')),
    box.mapAttr.get('other', { fromPort: 9 }).get('fromPort'),
    box.setBlock.map((one: any) => one.get('fromPort')),
    box.listBlock.at(0).get('innerBlock').at(0).get('fromPort'),
    box.listAttr
      .filter((one: any) => one.get('fromPort').greaterThan(5))
      .at(0)
      .get('fromPort'),
    box.asWritten.get('Key'),
    box.tags.get('myKey'),
  ];
  new Output(stack, 'o', { value });
  const given: any = [
    [box.oneAttr, { from_port: 1 }],
    [box.mapAttr, { myKey: { fromPort: 2 } }],
    [box.setBlock, [{ from_port: 3 }]],
    [box.listBlock, [{ inner_block: [{ from_port: 4 }] }]],
    [box.listAttr, [{ from_port: 5 }, { from_port: 6 }]],
    [box.asWritten, { Key: 'k' }],
    [box.tags, { myKey: 'v' }],
  ];
  expect(simulate(stack, { given }).outputs.o).toEqual([1, 2, [2], 9, [3], 4, 6, 'k', 'v']);
});

/** The built-in resource takes any value, so it shows what the engine makes of each form. */
function echoOf(mode: string) {
  const inner = { optional: true, nested_type: { nesting_mode: 'single', ...pair } };
  const input = {
    optional: true,
    nested_type: { nesting_mode: mode, attributes: { ...pair.attributes, in_it: inner } },
  };
  const schema = { resource_schemas: { terraform_data: { block: { attributes: { input } } } } };
  const file = '.gen/terraform/data.ts';
  return load(project(generate('terraform', schema, 'terraform.io/builtin/terraform')), [file])[0].Data;
}

onEachEngine('nested attributes', (engine) => {
  test('are reshaped when they are tokens', () => {
    const [Single, List, Keyed] = ['single', 'list', 'map'].map(echoOf);
    const { inputs } = deployByManifest(engine, (stack) => {
      new Single(stack, 'single', { input: late(stack, 'a', { fromPort: 1, inIt: { from_port: 2 } }) });
      new Single(stack, 'absent', { input: late(stack, 'b', null) });
      new List(stack, 'list', { input: late(stack, 'c', [{ fromPort: 1 }, { from_port: 1 }]) });
      new List(stack, 'mixed', { input: late(stack, 'g', [{ fromPort: 1 }, { fromPort: 1, inIt: { fromPort: 2 } }]) });
      new List(stack, 'mapped', { input: late(stack, 'd', [1]).map((fromPort: any) => ({ fromPort })) });
      new List(stack, 'set', { input: Fn.toset(late(stack, 'e', [{ fromPort: 1 }])) });
      new Keyed(stack, 'map', { input: late(stack, 'f', { myKey: { fromPort: 1 } }) });
      new Keyed(stack, 'holes', { input: late(stack, 'h', { myKey: { fromPort: 1 }, off: null }) });
    });
    const one = { from_port: 1, a_note: null, in_it: null };
    const deep = { ...one, in_it: { from_port: 2, a_note: null } };
    expect(inputs).toMatchObject({
      single: deep,
      absent: null,
      list: [one, one],
      mixed: [one, deep],
      mapped: [one],
      set: [one],
      map: { myKey: one },
      holes: { myKey: one, off: null },
    });
  });
});

onEachEngineWithProviders('nested blocks', (engine) => {
  test('are dynamic when they are tokens, and can be copied from another resource', () => {
    const subject = { nesting_mode: 'list', block: { attributes: { common_name: text, serial_number: text } } };
    const block = { attributes: { private_key_pem: text }, block_types: { subject } };
    const tls = project(
      generate('tls', { resource_schemas: { tls_cert_request: { block }, tls_private_key: { block: {} } } }),
    );
    const [{ CertRequest }, { PrivateKey }] = load(tls, ['.gen/tls/cert-request.ts', '.gen/tls/private-key.ts']);
    const build: Build = (stack) => {
      const privateKeyPem = new PrivateKey(stack, 'key', { algorithm: 'ED25519' }).attr('privateKeyPem');
      const request = (id: string, subject: unknown) => new CertRequest(stack, id, { privateKeyPem, subject });
      const first = request('first', [{ commonName: 'a' }]);
      const all = [
        request('copied', first.subject),
        request(
          'mapped',
          token(['b']).map((commonName) => ({ commonName })),
        ),
        request('decoded', Fn.jsondecode('[{ "commonName": "c" }]')),
        request('single', Fn.jsondecode('{ "common_name": "d" }')),
        request('none', Fn.jsondecode('null')),
      ];
      new Output(stack, 'names', { value: all.map((one) => one.subject.map((it: any) => it.get('commonName'))) });
    };
    expect(deployByManifest(engine, build).outputs.names).toEqual([['a'], ['b'], ['c'], ['d'], []]);
  });
});
