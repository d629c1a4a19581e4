import fs from 'node:fs';
import path from 'node:path';
import { projectDirectory } from '../../diagnostics/project';
import { READS_KEY } from '../../manifest/manifest';
import type { Reader } from '../policy/steps';
import type { Unit } from '../workspace/unit';

interface State {
  readonly outputs?: object;
  readonly resources?: readonly {
    readonly mode: string;
    readonly type: string;
    readonly instances: readonly {
      readonly attributes?: { readonly defaults?: { readonly value?: Record<string, Reads | undefined> } | null };
    }[];
  }[];
}

/** What a stack records in its own state about each stack that it reads. */
interface Reads {
  readonly stack: string;
  readonly outputs: readonly string[];
}

interface States {
  readonly setup: { readonly units: readonly Unit[] };
  stateOf(unit: Unit): Promise<unknown>;
}

const DEFAULT_STATE = /^terraform\.(.+)\.tfstate$/;

/**
 * The deployed stacks that read from `unit`, by their states rather than by today's program. One that has left the app
 * is found only if it has the default state file, since nothing else says where its state is.
 */
export async function readersOf(unit: Unit, session: States, ignored: ReadonlySet<string>): Promise<Reader[]> {
  const { units } = session.setup;
  const others = units.filter((other) => other !== unit && !ignored.has(other.name));
  const states: [string, unknown][] = [];
  for (const other of others) states.push([other.name, await session.stateOf(other)]);
  for (const file of fs.readdirSync(projectDirectory())) {
    const [, name] = DEFAULT_STATE.exec(file) ?? [];
    if (name === undefined || units.some((known) => known.name === name)) continue;
    states.push([name, JSON.parse(fs.readFileSync(path.join(projectDirectory(), file), 'utf8') || '{}')]);
  }
  return states.flatMap(([name, state]) => {
    const { resources = [], outputs = {} } = (state ?? {}) as State;
    if (!resources.some(({ mode }) => mode === 'managed') && Object.keys(outputs).length === 0) return [];
    const records = resources.flatMap(({ instances }) =>
      instances.flatMap(({ attributes }) => attributes?.defaults?.value?.[READS_KEY] ?? []),
    );
    const read = records.filter(({ stack }) => stack === unit.name).flatMap((record) => record.outputs);
    const isDownstream = others.some((other) => other.name === name && other.dependsOn.includes(unit.name));
    return read.length > 0 || isDownstream ? [{ name, outputs: read }] : [];
  });
}
