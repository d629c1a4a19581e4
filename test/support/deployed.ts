import fs from 'node:fs';
import path from 'node:path';
import mapValues from 'lodash/mapValues';
import pick from 'lodash/pick';
import { formatAddress } from '../../lib/address/address';
import { simulateRoot } from '../../lib/testing';

const HIDDEN = '(sensitive value)';

/** The state writes an attribute of any type beside its type. */
const untyped = (value: any) => (value?.type && 'value' in value ? value.value : value);

/** With no schema, a simulation cannot know that a provider turns a number into a string. */
const asText = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value ?? null), (_, part) => (/number|boolean/.test(typeof part) ? String(part) : part));

/** A root that is simulated with its own state has that state's instances and outputs, and if asked its arguments. Gives their number. */
export function expectSimulationOfState(directory: string, { withArguments = false } = {}) {
  const file = path.join(directory, 'terraform.tfstate');
  const { resources, outputs } = JSON.parse(fs.readFileSync(file, 'utf8'));
  const stored = new Map<string, object>(
    resources.flatMap(({ module, mode, type, name, instances }: any) =>
      instances.map(({ index_key: key, attributes }: any) => {
        const resource = [module, mode === 'data' && mode, type, name].filter(Boolean).join('.');
        return [formatAddress({ resource, key }), mapValues(attributes, untyped)];
      }),
    ),
  );
  const simulation = simulateRoot(directory, { state: file });
  const instances = simulation.instances();
  expect(instances.map(({ address }) => address).sort()).toEqual([...stored.keys()].sort());
  expect(simulation.outputs).toEqual(mapValues(outputs, ({ value, sensitive }) => (sensitive ? HIDDEN : value)));
  for (const { address, type, args } of withArguments ? instances : []) {
    const shown = Object.keys(args).filter((name) => !JSON.stringify(args[name]).includes(HIDDEN));
    const compared = (values: unknown) =>
      type === 'terraform_data' ? pick(values, shown) : asText(pick(values, shown));
    expect([address, compared(args)]).toEqual([address, compared(stored.get(address))]);
  }
  return instances.length;
}
