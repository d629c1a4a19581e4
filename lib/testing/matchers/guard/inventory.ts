import groupBy from 'lodash/groupBy';
import once from 'lodash/once';
import { withoutKeys } from '../../../address/address';
import type { StagedProgram } from '../../../analysis/stage';
import { refuse, StagecraftError } from '../../../diagnostics/diagnostic';
import { addressingOf, keyOf } from '../../../program/addressing';
import type { BlockRecord, MoveRecord } from '../../../program/program';
import { isConstruct } from '../../../program/records';
import type { Instance } from '../../../simulate/types';
import { analysisOf, isSimulation, simulationOf } from '../subject';

export type Key = string | number | undefined;

/** One instance in state or, if it has a `form`, all the instances of a resource whose keys are late. */
export interface Entry {
  readonly stack: string;
  readonly resource: string;
  readonly key?: Key;
  readonly form?: string | undefined;
  /** Its arguments as text, where they can be had: a hint to which instance succeeds which. */
  readonly likeness?: () => string | undefined;
}

export interface Declared {
  readonly block: BlockRecord;
  readonly moves: readonly MoveRecord[];
  /** How its keys are made, whether or not they are late. Undefined if it is not repeated. */
  readonly form: string | undefined;
  readonly entries: readonly Entry[];
}

// Users save these in files: never change them.
export const INDEX = '<index>';
export const KEY = '<key>';
export const INDEX_AS_KEY = '<index as key>';
const ENTRY = /^([^:]+):([^[\]]+\.[^[\]]+)(?:\[(?:(\d+|"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*")|(<[a-z <>/]+>))\])?$/;

export function addressOf({ resource, key, form }: Omit<Entry, 'stack'>): string {
  return form === undefined && key === undefined ? resource : `${resource}[${form ?? JSON.stringify(key)}]`;
}

export const formatEntry = (entry: Entry): string => `${entry.stack}:${addressOf(entry)}`;
export const resourceOf = ({ stack, resource }: Entry): string => `${stack}:${resource}`;
export const idOf = (block: BlockRecord): string => `${block.stack.name}:${block.address}`;

export function parseEntry(text: string): Entry {
  const [, stack, resource, key, form] = ENTRY.exec(text) ?? [];
  if (stack === undefined || resource === undefined) {
    refuse(`${JSON.stringify(text)} is not a saved address.`, 'Save the list that addressesOf(stack) returns.');
  }
  return { stack, resource, key: key === undefined ? undefined : (JSON.parse(key) as Key), form };
}

/** The managed resources among the constructs of a stack, an app or a simulation. Dropping a data source destroys nothing. */
export function inventoryOf(subject: unknown): Declared[] {
  const { program, stacks } = analysisOf(subject);
  const simulated = once(() =>
    groupBy(instancesIfPossible(subject), ({ stack, address }) => `${stack}:${withoutKeys(address)}`),
  );
  const blocks = stacks
    .flatMap((stack) => stack.blocks)
    .filter((block) => block.kind === 'resource' && isConstruct(block));
  return blocks.map((block) => {
    const instances = (): Instance[] => simulated()[idOf(block)] ?? [];
    const argsByKey = once(() => new Map(instances().map(({ key, args }) => [key, JSON.stringify(args, asText)])));
    const keys = isSimulation(subject) ? instances().map(({ key }) => key) : provedKeys(block, program);
    const place = { stack: block.stack.name, resource: block.address };
    const form = formOf(block);
    const entries = keys?.map((key) => ({ ...place, key, likeness: () => argsByKey().get(key) }));
    const moves = stacks.find(({ record }) => record === block.stack)?.moves?.get(block) ?? [];
    return { block, moves, form, entries: entries ?? [{ ...place, form }] };
  });
}

function asText(_name: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  return value instanceof Set ? [...value] : value;
}

function instancesIfPossible(subject: unknown): Instance[] {
  try {
    return simulationOf(subject).instances();
  } catch (thrown) {
    if (StagecraftError.is(thrown) && !isSimulation(subject)) return [];
    throw thrown;
  }
}

function provedKeys({ repeat }: BlockRecord, { counts, evaluator }: StagedProgram): Key[] | undefined {
  if (!repeat) return [undefined];
  const proved = counts.get(repeat)?.instances?.();
  if (repeat.isEnabled) return proved?.length === 0 ? [] : [undefined];
  if (proved) return proved.map((instance) => keyOf(repeat, instance, evaluator));
  // A `when` alone has only one possible key.
  return addressingOf(repeat).levels.length === 0 ? [0] : undefined;
}

function formOf({ repeat }: BlockRecord): string | undefined {
  if (!repeat || repeat.isEnabled) return undefined;
  const { kind, levels } = addressingOf(repeat);
  if (levels.length === 0) return '0';
  const form = levels.map((level) => (level.kind === 'count' ? INDEX : KEY)).join('/');
  return kind === 'key' && form === INDEX ? INDEX_AS_KEY : form;
}

/** Whether the resource has, or with late keys may have, a place for the entry's key. */
export function fitterOf({ form, entries }: Declared): (entry: Pick<Entry, 'key' | 'form'>) => boolean {
  const keys = new Set(entries.map((entry) => entry.key));
  const lateForm = entries[0]?.form;
  return (entry) => {
    if (entry.form !== undefined) return entry.form === form && entries.length > 0;
    return lateForm === undefined ? keys.has(entry.key) : hasForm(entry.key, lateForm);
  };
}

function hasForm(key: Key, form: string): boolean {
  if (typeof key !== 'string') return key !== undefined && form === INDEX;
  if (form === KEY || form === INDEX) return form === KEY;
  const [parts, levels] = [key.split('/'), form.split('/')];
  return parts.length === levels.length && parts.every((part, at) => levels[at] === KEY || /^\d+$/.test(part));
}
