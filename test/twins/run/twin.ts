import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { instancesOf, type Instance } from '../model/instances';
import type { Program } from '../model/program';
import { printHcl } from '../print/hcl';
import type { Files } from '../print/parts';
import type { Folder } from './folder';
import { errorsIn, parseEvents, type Recording } from './recording';
import { currentAt, parseState, unmoved } from './state';

export const ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

export interface Twin extends Recording {
  /** What the model says should exist afterwards. */
  instances: Instance[];
  files: Files;
  errors: string[];
  /** The objects that it was known to create, by the addresses in `files`. */
  created: ReadonlySet<string>;
}

/**
 * Applies the program with its counts written out, in one plan of the bare engine. It knows nothing of the staged side.
 *
 * A key that is made from the id of a new object is written with a stand-in, which is exchanged for the real id in the
 * result. Which objects are new is for the engine to say: the twin starts by taking none to be replaced, and starts over
 * from the same state until its keys agree with its own plan.
 */
export async function runTwin(folder: Folder, engine: string, program: Program, state: string): Promise<Twin> {
  let created: ReadonlySet<string> = new Set();
  for (let tries = 0; tries <= program.blocks.length; tries++) {
    const twin = await applyWrittenOut(folder, engine, program, state, created);
    if (isDeepStrictEqual(writeOut(program, state, twin.created).files, twin.files)) return twin;
    created = twin.created;
  }
  throw new Error('The keys of the twin do not settle.');
}

export async function applyWrittenOut(
  folder: Folder,
  engine: string,
  program: Program,
  before: string,
  created: ReadonlySet<string>,
): Promise<Twin> {
  const { files, instances, standIns } = writeOut(program, before, created);
  folder.write(files);
  folder.writeState('terraform.tfstate', before);
  const { exitCode, output } = await folder.runEngine(engine, ['apply', '-json', '-auto-approve', '-input=false']);

  const after = parseState(folder.read('terraform.tfstate'));
  const withRealIds = (text: string) =>
    text.replace(ID, (id) => (standIns.has(id) ? (currentAt(after, standIns.get(id)!)?.id ?? id) : id));
  const [events, state] = [withRealIds(output), withRealIds(folder.read('terraform.tfstate'))];
  const creations = parseEvents(output).filter(
    ({ type, change }) => type === 'planned_change' && ['create', 'replace'].includes(change.action),
  );
  return {
    exitCode,
    applies: [{ events, state, saidBefore: '' }],
    state,
    log: parseEvents(events)
      .map((event) => `${event['@message']}\n`)
      .join(''),
    instances: JSON.parse(withRealIds(JSON.stringify(instances))),
    files,
    errors: errorsIn(events),
    created: new Set(creations.map(({ change }) => unmoved(change.resource.addr))),
  };
}

function writeOut(program: Program, state: string, created: ReadonlySet<string>) {
  const before = parseState(state);
  const standIns = new Map<string, string>();
  const instances = instancesOf(program, (address) => {
    const kept = created.has(address) ? undefined : currentAt(before, address);
    if (kept) return kept.id;
    const standIn = `00000000-0000-0000-0000-${createHash('sha1').update(address).digest('hex').slice(0, 12)}`;
    standIns.set(standIn, address);
    return standIn;
  });
  return { files: printHcl(program, instances), instances, standIns };
}
