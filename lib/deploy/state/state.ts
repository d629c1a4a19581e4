import isEqual from 'lodash/isEqual';
import sortBy from 'lodash/sortBy';
import { formatAddress, type Key } from '../../address/address';
import { READS_KEY } from '../../manifest/manifest';

/** A managed object of a state. */
export interface StateObject {
  readonly address: string;
  /** The resource block, with the keys of its modules but not its own. */
  readonly block: string;
  readonly type: string;
  readonly id: string | undefined;
  readonly attributes: unknown;
}

/** What a stack records in its own state about each stack that it reads. */
export interface Reads {
  readonly stack: string;
  readonly outputs: readonly string[];
}

export interface State {
  /** As the engine wrote it, secrets included. It is empty if there is no state yet. */
  readonly text: string;
  readonly lineage: string;
  readonly serial: number;
  readonly objects: readonly StateObject[];
  readonly outputs: Readonly<Record<string, unknown>>;
  readonly reads: readonly Reads[];
}

interface StateJson {
  readonly version?: unknown;
  readonly lineage?: string;
  readonly serial?: number;
  readonly outputs?: Readonly<Record<string, unknown>>;
  readonly resources?: readonly {
    readonly module?: string;
    readonly mode: string;
    readonly type: string;
    readonly name: string;
    readonly instances?: readonly {
      readonly index_key?: Key;
      readonly attributes?: {
        readonly id?: unknown;
        readonly defaults?: { readonly value?: Record<string, Reads | undefined> } | null;
      };
    }[];
  }[];
}

const FORMAT_VERSION = 4;
export const NO_STATE: State = { text: '', lineage: '', serial: 0, objects: [], outputs: {}, reads: [] };

/** Undefined for anything but a plain state in the format of today's engines, such as an encrypted or a damaged one. */
export function parseState(text: string): State | undefined {
  if (text === '') return NO_STATE;
  try {
    return stateOf(text);
  } catch {
    // The parser's message would quote the state, which holds secrets.
    return undefined;
  }
}

function stateOf(text: string): State | undefined {
  const json = JSON.parse(text) as StateJson;
  const { version, lineage = '', serial = 0 } = json;
  const [outputs, resources] = [json.outputs ?? {}, json.resources ?? []];
  if (version !== FORMAT_VERSION) return undefined;
  const objects = resources.flatMap(({ module, mode, type, name, instances }) => {
    const block = [module ?? [], type, name].flat().join('.');
    return ((mode === 'managed' ? instances : undefined) ?? []).map(({ index_key: key, attributes }) => {
      const id = typeof attributes?.id === 'string' ? attributes.id : undefined;
      return { address: formatAddress({ resource: block, key }), block, type, id, attributes };
    });
  });
  const reads = resources.flatMap(({ instances }) =>
    (instances ?? []).flatMap(({ attributes }) => attributes?.defaults?.value?.[READS_KEY] ?? []),
  );
  return { text, lineage, serial, objects, outputs, reads };
}

export const isEmpty = ({ objects, outputs }: State): boolean =>
  objects.length === 0 && Object.keys(outputs).length === 0;

/** The same for one object in two states, also if it was given another address in between. */
export const identityOf = ({ type, id, address }: StateObject): string => `${type} ${id ?? address}`;

/** Whether one is a copy of the other: the same objects with the same attributes, and the same outputs. */
export function holdsTheSame(one: State, other: State): boolean {
  const contentOf = ({ objects, outputs }: State): unknown => [sortBy(objects, 'address', 'id'), outputs];
  return isEqual(contentOf(one), contentOf(other));
}
