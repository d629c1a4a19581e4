import { isWithin, rootBlockOf, splitCall, splitKey, withoutKeys, type Address } from '../../address/address';
import type { MovedRecord } from '../../program/program';

interface Placed {
  readonly '//'?: string;
}

interface BlockJson extends Placed {
  readonly count?: unknown;
  readonly for_each?: unknown;
}

type Blocks = Readonly<Record<string, BlockJson | undefined>>;

/** The parts of a stack's `main.tf.json` that say where its objects belong. */
export interface Declarations {
  readonly resource?: Readonly<Record<string, Blocks | undefined>>;
  readonly module?: Blocks;
  /** One that comes from a `movedFrom` has no line. */
  readonly moved?: readonly (MovedRecord & Placed)[];
  readonly removed?: readonly (Placed & { readonly from: string })[];
}

/** The resource or the module call of the root that an address is in. */
export function blockAt({ resource, module }: Declarations, address: string): BlockJson | undefined {
  const [type = '', name = ''] = rootBlockOf(address).split('.');
  return type === 'module' ? module?.[name] : resource?.[type]?.[name];
}

/** The instance of that block. */
export const rootInstanceOf = (address: string): Address => splitKey(splitCall(address)?.call ?? address);

export const isRemoved = ({ removed = [] }: Declarations, address: string): boolean =>
  removed.some(({ from }) => isWithin(withoutKeys(address), from));

/** Whether an object is of the type that an address names. All that is in a module is like a module. */
export function isOfTypeOf(named: string, object: string): boolean {
  const [type, own] = [named, object].map((address) => withoutKeys(address).split('.').at(-2));
  return type === 'module' ? object.startsWith('module.') : type === own;
}

/** Says why, if its block can have no instance with a key of that kind. */
export function keyMisfit(declarations: Declarations, address: string): string | undefined {
  const block = blockAt(declarations, address);
  if (!block) return undefined;
  const { resource, key } = rootInstanceOf(address);
  const wanted = block.for_each !== undefined ? 'string' : block.count !== undefined ? 'number' : 'undefined';
  if (typeof key === wanted) return undefined;
  const has = key === undefined ? 'no key' : `a ${typeof key} key`;
  return `it has ${has}, and ${wanted === 'undefined' ? `${resource} is not repeated` : `the instances of ${resource} have ${wanted} keys`}`;
}

export const GIVE_KEYS =
  'Give the move a `key` for the instance that the object becomes, and end `from` in the key that it had, if it had one.';
