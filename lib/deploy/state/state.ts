import get from 'lodash/get';
import isEqual from 'lodash/isEqual';
import sortBy from 'lodash/sortBy';
import { READS_KEY } from '../../manifest/manifest';
import { readStateFile } from '../../manifest/state-file';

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

export const NO_STATE: State = { text: '', lineage: '', serial: 0, objects: [], outputs: {}, reads: [] };

/** Undefined for anything but a plain state in the format of today's engines, such as an encrypted or a damaged one. */
export function parseState(text: string): State | undefined {
  if (text === '') return NO_STATE;
  const file = readStateFile(text);
  if (!file) return undefined;
  const { lineage, serial, instances, outputs } = file;
  const objects = instances
    .filter(({ isManaged }) => isManaged)
    .map(({ address, block, type, attributes }) => {
      return { address, block, type, attributes, id: typeof attributes.id === 'string' ? attributes.id : undefined };
    });
  const reads = instances.flatMap(
    ({ attributes }) => (get(attributes, ['defaults', 'value', READS_KEY]) as Reads | undefined) ?? [],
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
