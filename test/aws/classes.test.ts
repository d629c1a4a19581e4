import fs from 'node:fs';
import path from 'node:path';
import { RawResource, Variable, type Stack } from 'stagecraft';
import { fieldsOf, type BlockJson, type Field, type TypeJson } from '../../lib/codegen/schema';
import { toMemberName } from '../../lib/address/names';
import { generate, load, NO_TYPE_ERRORS, TSCONFIG, typeCheck } from '../codegen/support';
import { synthesizeInto } from '../support/apps';
import { awsToolchain } from '../support/aws';
import { engines } from '../support/engines';
import { project, run, writeFiles } from '../support/project';

const PROVIDERS = ['aws', 'random', 'tls', 'local', 'null'];
/** `npm run test:aws` takes every AWS resource and data source. Other runs take every tenth. */
const EVERY = process.env.STAGECRAFT_TEST_AWS_ALL ? 1 : 10;
/** Below this depth only what is required is given. */
const OPTIONAL_DEPTH = 3;
/** The older SDK calls every id optional and then refuses one. DynamoDB's check of an index crashes on an unknown. */
const LEFT_OUT = ['id', 'global_secondary_index'];
/** What the engine and the providers' SDKs say of an argument's name or shape, as opposed to its value. */
const MISSHAPEN =
  /Unsupported (argument|block type|attribute)|Extraneous|Incorrect .* type|(Insufficient|Too many|Duplicate) .* blocks?|Missing .* block\n|is required, but no definition|Invalid or unknown key|unconfigurable|Read-Only|Missing Configuration for Required|Invalid (function argument|expression|reference|dynamic)|Inconsistent conditional|Plugin did not respond|Request cancelled/;

/** To `validate` a variable has a type but no value. Made-up values would draw thousands of complaints. */
function samplesIn(stack: Stack) {
  const leaves = Object.fromEntries(
    ['string', 'number', 'bool'].map((type) => [type, new Variable<any>(stack, `some_${type}`, { type }).value]),
  );
  function sample(type: TypeJson): unknown {
    if (typeof type === 'string') return leaves[type] ?? leaves.string;
    const item = sample(type[1] as TypeJson);
    return type[0] === 'map' ? { Some_key: item } : [item];
  }
  return function argumentsOf(fields: readonly Field[], block: BlockJson | undefined, optionalDepth: number): object {
    const valueOf = ({ name, value }: Field) => {
      if ('plain' in value) return sample(value.plain);
      const nested = block?.block_types?.[name];
      const one = argumentsOf(value.fields, nested?.block, optionalDepth - 1);
      if (value.collection === 'map') return { Some_key: one };
      return value.collection === 'single' || value.isAtMostOne ? one : Array(nested?.min_items || 1).fill(one);
    };
    const given = fields.filter((field) => field.isRequired || (field.isSettable && optionalDepth > 0));
    return Object.fromEntries(given.map((field) => [toMemberName(field.name), valueOf(field)]));
  };
}

/** The engine scans a whole file for each diagnostic that it prints, and arguments that exclude each other cause many. */
function splitByType(root: string) {
  const { resource, ...rest } = JSON.parse(fs.readFileSync(path.join(root, 'main.tf.json'), 'utf8'));
  const parts = Object.keys(resource).map((type) => [`${type}.tf.json`, { resource: { [type]: resource[type] } }]);
  for (const [name, part] of [['main.tf.json', rest], ...parts])
    fs.writeFileSync(path.join(root, name), JSON.stringify(part, undefined, 1));
}

const toolchain = awsToolchain();

(toolchain ? describe : describe.skip)('the classes of the real providers', () => {
  const engine = (directory: string, ...args: string[]) => run(directory, engines[0]!.path, args, toolchain!.env);
  let directory: string;
  let aws: any;
  let files: Record<string, string>;

  beforeAll(() => {
    const required = Object.fromEntries(PROVIDERS.map((name) => [name, { source: `hashicorp/${name}` }]));
    directory = project({
      'tsconfig.json': TSCONFIG,
      'main.tf.json': JSON.stringify({ terraform: { required_providers: required } }),
    });
    expect(engine(directory, 'init')).toMatchObject({ status: 0 });
    const schemas = Object.entries(
      JSON.parse(engine(directory, 'providers', 'schema', '-json').stdout).provider_schemas,
    );
    const schemaOf = (name: string) => schemas.find(([source]) => source.endsWith(`/${name}`))![1];
    aws = schemaOf('aws');
    for (const kind of ['resource_schemas', 'data_source_schemas'])
      aws[kind] = Object.fromEntries(Object.entries(aws[kind]).filter((_, at) => at % EVERY === 0));
    files = Object.assign({}, ...PROVIDERS.map((name) => generate(name, schemaOf(name))));
    writeFiles(directory, files);
  });

  test('pass strict tsc', () => {
    expect(Object.keys(files).length).toBeGreaterThan(2000 / EVERY);
    expect(typeCheck(directory)).toEqual(NO_TYPE_ERRORS);
  });

  test('build the AWS resources with no unknown or misshapen argument', () => {
    const types = Object.keys(aws.resource_schemas);
    const paths = Object.keys(files).filter((file) => /^\.gen\/aws\/(?!(provider|functions)\.ts)[^/]+$/.test(file));
    const classes = load(directory, paths).map((exported) => Object.values<any>(exported)[0]);
    expect(classes).toHaveLength(types.length);

    const assembly = synthesizeInto(directory, (stack) => {
      const argumentsOf = samplesIn(stack);
      for (const [at, type] of types.entries()) {
        const { block } = aws.resource_schemas[type];
        const fields = fieldsOf(block);
        const settable = fields.filter((field) => field.isRequired || !LEFT_OUT.includes(field.name));
        new classes[at](stack, `least_${type}`, argumentsOf(fields, block, 0));
        new classes[at](stack, `most_${type}`, argumentsOf(settable, block, OPTIONAL_DEPTH));
      }
      new RawResource(stack, 'control', 'aws_vpc', { cidrBlock: 'x' });
    });
    const root = path.join(assembly.directory, 'stacks/main');
    splitByType(root);
    expect(engine(root, 'init', '-backend=false')).toMatchObject({ status: 0 });
    const found = JSON.parse(engine(root, 'validate', '-json').stdout)
      .diagnostics.filter(({ severity }: any) => severity === 'error')
      .map(({ summary, detail, address, snippet }: any) => `${summary}\n${detail} ${address ?? snippet?.context}`);
    expect(found.filter((text: string) => MISSHAPEN.test(text))).toEqual([expect.stringContaining('"cidrBlock"')]);
  });
});
