import { Dependable, type IConstruct } from 'constructs';
import isPlainObject from 'lodash/isPlainObject';
import mapValues from 'lodash/mapValues';
import { isWithin, keysIn, withoutKeys } from '../address/address';
import { toMemberName } from '../address/names';
import type { BlockLayout } from '../expr/syntax/node';
import { blockRecordOf } from '../frontend/constructs/block-record';
import { specOf } from '../frontend/constructs/class-metadata';
import { DataSource, Resource } from '../frontend/constructs/resource';
import type { BlockRecord } from '../program/program';
import { isConstruct } from '../program/records';
import { isCall, pathTo } from '../simulate/addresses';
import type { BlockClass, Instance, Selector } from '../simulate/types';

export interface Selection {
  readonly hasBlock: (block: BlockRecord) => boolean;
  /** Those of a chosen block's instances that are meant, as the selector sees them. Absent if that is all, as they are. */
  readonly among?: (instances: readonly Instance[], block: BlockRecord) => readonly Instance[];
}

export function selectionOf(selector: Selector | undefined, scope: IConstruct): Selection {
  if (selector === undefined) return { hasBlock: () => true };
  if (typeof selector === 'string') return byText(selector);
  if (typeof selector === 'function') return byClass(selector, scope);
  const inside = recordsOf(Dependable.of(selector).dependencyRoots.flatMap((root) => root.node.findAll()));
  return { hasBlock: (block) => inside.has(pathTo(block)[0]) };
}

const recordsOf = (constructs: readonly IConstruct[]): Set<unknown> => new Set(constructs.map(blockRecordOf));

/** A key that an address leaves out stands for any. */
function byText(text: string): Selection {
  const [outer, keys] = [withoutKeys(text), keysIn(text)];
  const hasBlock = ({ kind, mode, type, address }: BlockRecord): boolean =>
    text === type ||
    (kind === 'data' && text === `${mode ?? kind}.${type}`) ||
    (text.includes('.') && isWithin(address, outer));
  const hasKeys = ({ address }: Instance): boolean => {
    const own = keysIn(address);
    return keys.every(({ block, key }) => own.some((one) => one.block === block && one.key === key));
  };
  return { hasBlock, ...(keys.length > 0 && { among: (instances) => instances.filter(hasKeys) }) };
}

/** A class also finds the HCL blocks of its type, and names their arguments as it names its own. */
function byClass(selector: BlockClass, scope: IConstruct): Selection {
  const inside = recordsOf(scope.node.findAll().filter((construct) => construct instanceof selector));
  const spec = specOf(selector);
  // A subclass that only inherits its type is one of the user's own, of which HCL has none.
  const declaresType = spec !== specOf(Object.getPrototypeOf(selector) as object);
  const kind = new Map<unknown, string>([
    [Resource, 'resource'],
    [DataSource, 'data'],
  ]).get(selector);
  const hasHclBlock = (block: BlockRecord): boolean =>
    !isCall(block) &&
    (block.kind === kind || (declaresType && !spec?.mode && block.kind === spec?.kind && block.type === spec.type));
  return {
    hasBlock: (block) => (isConstruct(block) ? inside.has(block) : hasHclBlock(block)),
    among: (instances, block) =>
      isConstruct(block) || !spec?.naming.camelCase
        ? instances
        : instances.map((one) => ({ ...one, args: asMembers(one.args, spec.naming.blocks) as Instance['args'] })),
  };
}

function asMembers(value: unknown, layout: BlockLayout | undefined, isMap = layout?.shape?.as === 'map'): unknown {
  if (!layout) return value;
  if (Array.isArray(value)) return value.map((item) => asMembers(item, layout));
  if (!isPlainObject(value)) return value;
  if (isMap) return mapValues(value as object, (item) => asMembers(item, layout, false));
  return Object.fromEntries(
    Object.entries(value as object).map(([name, field]) => [toMemberName(name), asMembers(field, layout.get(name))]),
  );
}
