import { randomUUID } from 'node:crypto';
import groupBy from 'lodash/groupBy';
import { formatAddress, splitCall, splitKey, withoutKeys, type Key } from '../../address/address';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { parseExact, stringifyExact } from '../../manifest/exact-json';
import type { MoveManifest } from '../../manifest/manifest';
import { blockOf } from '../../manifest/state-file';
import { afterMove } from '../../program/moves';
import { isSameObject, type Recorded } from './likeness';
import type { State } from './state';

/** What some moves between two stacks do to their states. */
export interface Transfer {
  /** The managed objects that leave the source, by their addresses in each stack. */
  readonly objects: readonly { readonly from: string; readonly to: string }[];
  /** The text of each state afterwards. The destination's is undefined if an earlier run has written it already. */
  readonly source: string;
  readonly destination: string | undefined;
}

interface StateJson {
  readonly resources?: readonly ResourceJson[] | null;
}

interface ResourceJson {
  readonly module?: string | undefined;
  readonly mode: string;
  readonly type: string;
  readonly name: string;
  readonly provider?: string | undefined;
  readonly instances: InstanceJson[];
}

interface InstanceJson extends Recorded {
  readonly index_key?: Key | undefined;
  readonly deposed?: string;
  readonly dependencies?: readonly string[] | undefined;
}

interface Stored {
  readonly resource: ResourceJson;
  readonly instance: InstanceJson;
  readonly address: string;
}

function storedIn({ resources }: StateJson): Stored[] {
  return (resources ?? []).flatMap((resource) =>
    resource.instances.map((instance) => ({
      resource,
      instance,
      address: formatAddress({ resource: blockOf(resource), key: instance.index_key }),
    })),
  );
}

function asResources(all: readonly Stored[]): ResourceJson[] {
  const resources = new Map<string, ResourceJson>();
  for (const { resource, instance } of all) {
    const entry = resources.get(blockOf(resource)) ?? { ...resource, instances: [] };
    resources.set(blockOf(resource), entry);
    entry.instances.push(instance);
  }
  return [...resources.values()];
}

/**
 * Undefined if the source has nothing that the moves name. It throws if the destination has another object in the place
 * of one. `settle` follows the moves within the destination.
 */
export function transferOf(
  moves: readonly MoveManifest[],
  source: State,
  destination: State,
  name: string,
  settle: (address: string) => string = (address) => address,
): Transfer | undefined {
  if (source.text === '') return undefined;
  const from = parseExact(source.text) as StateJson;
  const fresh = { ...from, serial: 1, lineage: randomUUID(), outputs: {}, resources: [], check_results: null };
  const to = destination.text === '' ? fresh : (parseExact(destination.text) as StateJson);
  // As in the engine, the move of one instance comes before that of its whole block.
  const ordered = moves.toSorted((one, other) => other.from.length - one.from.length);
  const journeys = storedIn(from).map((stored) => {
    const move = ordered.find((one) => afterMove(one, stored.address) !== undefined);
    return { stored, move, address: move && afterMove(move, stored.address) };
  });
  const leaving = journeys.flatMap(({ stored, move, address }) =>
    move && address !== undefined ? { stored, move, address } : [],
  );
  if (leaving.length === 0) return undefined;

  const blocks = new Map(leaving.map(({ stored, address }) => [withoutKeys(stored.address), withoutKeys(address)]));
  const present = storedIn(to);
  // A run that stopped halfway may have copied an object under a name that has been changed since.
  const slotOf = (address: string, { deposed = '' }: InstanceJson): string => `${settle(address)} ${deposed}`;
  const bySlot = groupBy(present, (one) => slotOf(one.address, one.instance));
  const claimed = new Map<string, string>();
  const arriving = leaving.flatMap(({ stored, move, address }) => {
    const slot = slotOf(address, stored.instance);
    const [there, rival] = [bySlot[slot] ?? [], claimed.get(slot)];
    claimed.set(slot, stored.address);
    if (there.length === 0 && rival === undefined) return placedAt(address, stored, move, blocks);
    if (stored.resource.mode !== 'managed') return [];
    if (rival !== undefined)
      throw twoIntoOne(move, `${move.stack}:${rival}`, `${move.stack}:${stored.address}`, `${name}:${address}`);
    const other = there.find(({ instance }) => isSameObject(instance, stored.instance) !== 'yes');
    if (other)
      throw occupied(move, stored.address, `${name}:${address}`, other.address === address ? undefined : other.address);
    return [];
  });
  return {
    objects: leaving.flatMap(({ stored, address }) =>
      stored.resource.mode === 'managed' ? { from: stored.address, to: address } : [],
    ),
    source: stringifyExact({
      ...from,
      resources: asResources(journeys.flatMap(({ stored, move }) => (move ? [] : stored))),
    }),
    destination:
      arriving.length > 0 ? stringifyExact({ ...to, resources: asResources([...present, ...arriving]) }) : undefined,
  };
}

/** Of its dependencies it keeps those that move with it. The next apply records the others. */
function placedAt(
  address: string,
  { resource, instance }: Stored,
  move: MoveManifest,
  blocks: ReadonlyMap<string, string>,
): Stored {
  const calls: string[] = [];
  let local = address;
  for (let inner = splitCall(local); inner; inner = splitCall(local)) {
    calls.push(inner.call);
    local = inner.rest;
  }
  const { resource: block, key } = splitKey(local);
  const [oldModule, newModule] = [withoutKeys(move.from), withoutKeys(move.to)];
  // A provider that is configured inside the module has the module in its address.
  const provider = resource.provider?.startsWith(`${oldModule}.`)
    ? newModule + resource.provider.slice(oldModule.length)
    : resource.provider;
  return {
    address,
    resource: {
      ...resource,
      module: calls.join('.') || undefined,
      name: block.slice(block.lastIndexOf('.') + 1),
      provider,
    },
    instance: {
      ...instance,
      index_key: key,
      dependencies: instance.dependencies?.flatMap((one) => blocks.get(one) ?? []),
    },
  };
}

function occupied(
  { stack, source }: MoveManifest,
  from: string,
  to: string,
  former: string | undefined,
): StagecraftError {
  const under = former === undefined ? '' : `, under its former address ${former}`;
  const message = `${stack}:${from} cannot move to ${to}, where the state already has another object${under}. Nothing was moved.`;
  const fix = `Decide which of the two to keep. To keep the one in "${stack}", destroy the other or give it another address. To keep the other, remove this move.`;
  return new StagecraftError([error(source, message, fix)]);
}

export function twoIntoOne({ source }: MoveManifest, one: string, other: string, to: string): StagecraftError {
  const message = `Both ${one} and ${other} would move to ${to}, which can hold only one object. Nothing was moved.`;
  const fix = 'Keep only one of the two moves, and give the other object a resource or a key of its own.';
  return new StagecraftError([error(source, message, fix)]);
}
