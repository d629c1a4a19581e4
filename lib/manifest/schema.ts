import * as v from 'valibot';
import { MANIFEST_VERSION, STACK_DIRECTORY, type Manifest } from './manifest';

function described<Value>(schema: v.GenericSchema<Value>, text: string): v.GenericSchema<Value> {
  return v.pipe(schema, v.description(text));
}

const texts = v.array(v.string());
const size = v.pipe(v.number(), v.integer(), v.minValue(0));
const constructPath = described(v.string(), 'The construct path, starting with the stack.');
const source = described(v.string(), 'File and line, relative to the project.');

const stage = v.object({
  resources: described(texts, 'Addresses of resources, data sources and module calls, without instance keys.'),
});

const count = v.object({
  path: constructPath,
  kind: v.picklist(['count', 'forEach', 'when']),
  known: described(
    v.picklist(['synth', 'plan', 'upstream', 'apply']),
    'When the number of instances becomes known. Only "apply" costs a stage.',
  ),
  pass: described(v.pipe(v.number(), v.integer(), v.minValue(1)), 'The pass of resolution that settled this count.'),
  value: v.optional(described(size, 'For "synth": the number of instances, over all enclosing repeats.')),
  min: v.optional(size),
  max: v.optional(size),
  resources: described(texts, 'The blocks that this repeat multiplies, nested repeats included.'),
  waitsFor: described(texts, 'The attributes, variables or data sources that decide it.'),
  source,
  module: v.optional(described(v.string(), 'For a count inside a module: the address of the call.')),
  guard: v.optional(described(v.string(), "The resource that checks this repeat's assume and max.")),
  claims: v.optional(described(texts, 'The guards of the claims that the number rests on.')),
  follows: v.optional(described(texts, 'The paths of the nearest other late counts that it is made from.')),
  hold: v.optional(
    described(
      v.object({ table: v.string(), wanted: v.string(), items: v.optional(v.picklist(['keys', 'values', 'either'])) }),
      'The locals through which a deploy keeps a late count at its present instances for one plan.',
    ),
  ),
});

const gate = v.object({
  path: constructPath,
  kind: v.picklist(['provider', 'import']),
  resources: described(texts, 'The blocks that cannot be planned until then.'),
  waitsFor: texts,
  source,
});

const stack = v.object({
  name: v.string(),
  directory: described(v.pipe(v.string(), v.regex(STACK_DIRECTORY)), "The engine's root, relative to the manifest."),
  dependsOn: described(texts, 'The stacks to deploy before this one.'),
  stages: described(
    v.pipe(v.array(stage), v.minLength(1)),
    'Apply each but the last with -target on its resources, then apply with no flags.',
  ),
  counts: v.array(count),
  gates: v.optional(described(v.array(gate), 'What needs a stage without being a count.')),
  unread: v.optional(
    described(
      v.array(v.object({ address: v.string(), source })),
      'The modules that could not be read, which may hold further counts and stages.',
    ),
  ),
  moves: v.optional(
    described(
      v.array(v.object({ stack: v.string(), from: v.string(), to: v.string(), source })),
      'What must be taken from the states of other stacks before either stack is planned.',
    ),
  ),
  varFiles: v.optional(
    described(v.array(v.string()), 'The variable files for each plan, from the folder of cdk.json.'),
  ),
});

/** The source of manifest.schema.json too: run `npm run schema` after a change. Unknown fields are allowed. */
export const manifestSchema: v.GenericSchema<Manifest> = v.pipe(
  v.object({
    version: v.literal(MANIFEST_VERSION),
    stacks: described(v.array(stack), 'In deployment order.'),
  }),
  v.title('Stagecraft manifest'),
);
