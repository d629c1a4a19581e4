import { formatAddress, type Key } from '../address/address';
import type { Evaluator, Scope } from '../expr/eval/evaluate';
import { keyOf } from '../program/addressing';
import type { BlockRecord, Module, NamedValue, RepeatRecord } from '../program/program';
import { isConstruct, modulesIn } from '../program/records';

export type Addressed = BlockRecord | NamedValue;

const callers = new WeakMap<Addressed, BlockRecord>();
const indexed = new WeakSet<Module>();

/** The blocks of a module, with the data sources inside its `check` blocks. */
export const blocksOf = ({ blocks, checks = [] }: Module): readonly BlockRecord[] =>
  checks.length === 0 ? blocks : [...new Set([...blocks, ...checks.flatMap(({ data }) => data ?? [])])];

/** Lets `callerOf` answer for all that is in a stack's modules. */
export function indexCalls(stack: Module): void {
  if (indexed.has(stack)) return;
  indexed.add(stack);
  for (const module of modulesIn(stack).slice(1)) {
    for (const records of [blocksOf(module), module.variables, module.locals, module.outputs])
      for (const record of records) callers.set(record, module.caller as BlockRecord);
  }
}

/** The module call that a record is in. */
export const callerOf = (record: Addressed): BlockRecord | undefined => callers.get(record);

/** The record, after the calls around it from the outermost. */
export function pathTo(record: Addressed): Addressed[] {
  const caller = callerOf(record);
  return caller ? [...pathTo(caller), record] : [record];
}

/** The repeat that gives a record's own address its key. OpenTofu's `enabled` gives none. */
export function keyedBy(record: Addressed): RepeatRecord | undefined {
  if (record.kind !== 'resource' && record.kind !== 'data') return undefined;
  const { repeat } = record;
  if (isConstruct(record)) return repeat?.isEnabled ? undefined : repeat;
  return repeat?.owner === record && repeat.kind !== 'when' ? repeat : undefined;
}

/** Undefined if it has none, or if the scope is that of any instance. */
export function keyIn(record: Addressed, scope: Scope, evaluator: Evaluator): Key | undefined {
  const repeat = keyedBy(record);
  if (!repeat?.chain.every((level) => scope.find(level))) return undefined;
  if (isConstruct(repeat)) return keyOf(repeat, scope, evaluator);
  const key = scope.find(repeat)?.key;
  return key?.kind === 'number' ? key.value.toNumber() : key?.kind === 'string' ? key.value : undefined;
}

/** As in the engine's state, with `[*]` for a key that the scope leaves open. */
export function addressIn(record: Addressed, scope: Scope, evaluator: Evaluator, keyAt = keyIn): string {
  const caller = callerOf(record);
  const resource = caller
    ? addressIn(caller, scope, evaluator, keyAt) + record.address.slice(caller.address.length)
    : record.address;
  const key = keyAt(record, scope, evaluator);
  return key === undefined && keyedBy(record) ? `${resource}[*]` : formatAddress({ resource, key });
}

export const isCall = ({ type, kind }: BlockRecord): boolean => type === 'module' && kind === 'resource';
