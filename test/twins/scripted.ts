import { randomUUID } from 'node:crypto';
import { compare, type Start } from './judge/compare';
import { usedBy } from './judge/orders';
import { instancesOf } from './model/instances';
import { blockNamed, type Block, type Program } from './model/program';
import type { Apply } from './run/recording';
import type { Staged } from './run/site';
import { withoutKeys } from './run/state';

export const blockOf = (name: string, rest: Partial<Block> = {}): Block => ({
  name,
  note: 0,
  version: 0,
  uses: [],
  home: 0,
  ...rest,
});

interface FakeObject {
  address: string;
  id: string;
  note: string;
  version: string;
  isDeposed?: boolean;
  dependencies: string[];
}

/**
 * Makes the events and states of an engine from a script, for tests of the comparison that need no engine.
 *
 * `+p`, `~p` and `-p` create, update and delete, and `|` ends a round. `r["@p"]` is keyed by the present id of `p`, and
 * `r["^p"]` by its first one. `+p=x` writes the note `x`, `+p!` fails, and `out=x` sets an output.
 */
export class Scripted {
  readonly start: Start;
  private readonly objects: FakeObject[];

  constructor(
    old: Block[],
    private readonly program: Program,
  ) {
    const ids = new Map<string, string>();
    const idOf = (address: string) => ids.get(address) ?? ids.set(address, randomUUID()).get(address)!;
    const oldProgram: Program = { form: 'root', blocks: old };
    const instances = instancesOf(oldProgram, idOf);
    this.objects = instances.map(({ address, block }) => ({
      address,
      id: idOf(address),
      ...valuesOf(blockNamed(oldProgram, block)),
      dependencies: [...usedBy(instances, address)].map(withoutKeys),
    }));
    this.start = { state: stateOf(this.objects, {}), instances };
  }

  /** `said` is what `synth` had printed before each round. */
  staged(script: string, rest: Partial<Staged> = {}, said: string[] = []): Staged {
    const { applies, state } = this.play(script);
    const told = applies.map((apply, round) => ({ ...apply, saidBefore: said.slice(0, round + 1).join('\n') }));
    const usual = { exitCode: 0, log: '', commands: [], engineCalls: 0, wasResumed: false, changedFiles: [] };
    return { ...usual, pending: undefined, applies: told, state, ...rest };
  }

  compare(twinScript: string, staged: Staged) {
    const { applies, state, idOf } = this.play(twinScript);
    const instances = instancesOf(this.program, idOf);
    const twin = { exitCode: 0, applies, state, log: '', instances, files: {}, errors: [], created: new Set<string>() };
    return compare(this.program, this.start, twin, staged);
  }

  private play(script: string) {
    const objects = this.objects.map((object) => ({ ...object }));
    const outputs: Record<string, { value: string }> = {};
    const current = (address: string) => objects.find((object) => object.address === address && !object.isDeposed);
    const idFor = (_: string, mark: string, name: string) =>
      (mark === '@' ? objects.findLast(isNamed(name)) : this.objects.find(isNamed(name)))!.id;

    const perform = (word: string) => {
      const [, sign, name, note, fails] = /^([-+~]?)([^=!]+)(?:=(\w+))?(!)?$/.exec(word)!;
      if (!sign) {
        outputs[name!] = { value: note! };
        return [];
      }
      const address = `terraform_data.${name!.replace(/([@^])(\w+)/, idFor)}`;
      const block = this.program.blocks.find((one) => one.name === withoutKeys(name!)) ?? blockOf('');
      const values = { ...valuesOf(block), ...(note && { note }) };
      const present = current(address);
      const action = { '+': 'create', '~': 'update', '-': 'delete' }[sign]!;
      let id = present?.id;
      if (action === 'update') Object.assign(present!, values);
      if (action === 'delete') {
        const oldest = objects.findIndex((object) => object.address === address);
        id = objects.splice(oldest, 1)[0]!.id;
      }
      if (action === 'create') {
        if (present) present.isDeposed = true;
        id = randomUUID();
        objects.push({ address, id, ...values, dependencies: [] });
      }
      const hook = { action, resource: { addr: address } };
      return [
        { type: 'apply_start', hook: { ...hook, id_value: action === 'create' ? undefined : id } },
        { type: fails ? 'apply_errored' : 'apply_complete', hook: { ...hook, id_value: id } },
      ];
    };

    const applies = script.split('|').map((round): Apply => {
      const events = round.split(' ').filter(Boolean).flatMap(perform);
      const text = events.map((event) => JSON.stringify(event)).join('\n');
      return { events: text, state: stateOf(objects, outputs), saidBefore: '' };
    });
    return { applies, state: applies.at(-1)!.state, idOf: (address: string) => current(address)!.id };
  }
}

const isNamed = (name: string) => (object: FakeObject) => object.address === `terraform_data.${name}`;
const valuesOf = ({ note, version }: Block) => ({ note: `n${note}`, version: `v${version}` });

function stateOf(objects: FakeObject[], outputs: object) {
  const resources = objects.map(({ address, id, note, version, isDeposed, dependencies }) => {
    const [, type, name, key] = /^(\w+)\.(\w+)(?:\[(.*)\])?$/.exec(address)!;
    const attributes = { id, input: { value: { note } }, triggers_replace: { value: { version } } };
    const deposed = isDeposed ? '00000001' : undefined;
    return { type, name, instances: [{ index_key: key && JSON.parse(key), deposed, attributes, dependencies }] };
  });
  return JSON.stringify({ resources, outputs });
}
