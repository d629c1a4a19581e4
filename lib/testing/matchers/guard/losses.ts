import type { IConstruct } from 'constructs';
import groupBy from 'lodash/groupBy';
import partition from 'lodash/partition';
import {
  formatAddress,
  isWithin,
  parseReference,
  respell,
  splitCall,
  splitKey,
  withoutKeys,
} from '../../../address/address';
import { refuse, type Diagnostic } from '../../../diagnostics/diagnostic';
import type { Simulation } from '../../../simulate/types';
import { PlainRoot, Simulated } from '../../simulation';
import { analysisOf, isSimulation, scopeOf, type Analysis } from '../subject';
import { explain } from './explain';
import { findDestroyedInHcl, hclAddressesIn } from './hcl';
import { addressOf, fitterOf, formatEntry, idOf, inventoryOf, parseEntry, resourceOf } from './inventory';
import type { Declared, Entry } from './inventory';
import { moverOf } from './moves';
import { findSuccessors, type Lost, type UnfilledResource } from './successors';

/** A stack, an app, a simulation of either, or what `addressesOf` gave for one. */
export type Version = IConstruct | Simulation | readonly string[];

/** Every resource instance as `stack:address`. */
export function savedAddressesOf(subject: unknown): string[] {
  return [...inventoryOf(subject).flatMap(({ entries }) => entries.map(formatEntry)), ...inHcl(subject)];
}

function inHcl(subject: unknown): string[] {
  const results = Simulated.withHcl(subject)?.results ?? [];
  return results.flatMap((result) => hclAddressesIn(result).map((address) => `${result.stack.record.name}:${address}`));
}

const isRoot = (subject: unknown): boolean => isSimulation(subject) && subject.scope instanceof PlainRoot;
const addressIn = (saved: string): string => saved.slice(saved.indexOf(':') + 1);

/** One error for each resource of `previous` that would lose instances. */
export function findDestroyed(subject: unknown, previous: Version, removals: readonly string[]): Diagnostic[] {
  const allowed = removals.map(respell);
  const isSaved = Array.isArray(previous);
  const isAllowed = (saved: string): boolean =>
    [saved, addressIn(saved)]
      .map(respell)
      .some((name) => allowed.some((outer) => isWithin(name, outer) || isWithin(withoutKeys(name), outer)));
  const results = Simulated.withHcl(subject)?.results ?? [];
  const [first] = results;
  if (first && isRoot(subject)) {
    // A root is named after its folder, which says nothing of its state.
    const all = isSaved ? (previous as string[]) : savedAddressesOf(previous);
    return findDestroyedInHcl(
      first,
      all.map((saved) => ({ saved, address: checkedAddressIn(saved) })),
      isAllowed,
    );
  }

  const analysis = analysisOf(subject);
  const { program, stacks } = analysis;
  const [only, another] = stacks;
  const listed = isSaved ? (previous as string[]) : inHcl(previous);
  const renamed =
    isRoot(previous) && only && !another ? listed.map((saved) => `${only.record.name}:${addressIn(saved)}`) : listed;
  const [inner, own] = partition(renamed, (saved) => typeof saved === 'string' && splitCall(addressIn(saved)));
  const before = [...own.map(parseEntry), ...(isSaved ? [] : inventoryOf(previous).flatMap((one) => one.entries))];
  // Values given for only the new version say nothing of what the old one deployed.
  const current = inventoryOf(isSaved || isSimulation(previous) ? subject : scopeOf(subject));
  const destroyed = amongConstructs(before, current, analysis, new Set(allowed));
  if (inner.length === 0) return destroyed;
  if (!first)
    refuse(
      'The previous version lists the resources inside modules, and this one does not.',
      'Compare simulate(stack, { modules: true }) with it.',
    );

  const move = moverOf(current, program);
  const moved = inner.map((saved) => {
    const { call = '', rest = '' } = splitCall(addressIn(saved)) ?? {};
    const is = move({ stack: saved.slice(0, saved.indexOf(':')), ...splitKey(call) });
    return { saved, stack: is.stack, address: `${formatAddress({ resource: is.resource, key: is.key })}.${rest}` };
  });
  const inStacks = Object.entries(
    groupBy(
      moved.filter(
        ({ saved, stack }) => saved.startsWith(`${stack}:`) || stacks.some(({ record }) => record.name === stack),
      ),
      ({ stack }) => stack,
    ),
  );
  return destroyed.concat(
    inStacks.flatMap(([name, all]) =>
      findDestroyedInHcl(
        results.find(({ stack }) => stack.record.name === name) ?? { ...first, instances: new Map() },
        all,
        isAllowed,
      ),
    ),
  );
}

function checkedAddressIn(saved: string): string {
  if (typeof saved !== 'string' || !saved.includes(':') || parseReference(addressIn(saved))?.steps.length !== 0)
    refuse(`${JSON.stringify(saved)} is not a saved address.`, 'Save the list that addressesOf(simulation) returns.');
  return respell(addressIn(saved));
}

function amongConstructs(
  before: readonly Entry[],
  current: readonly Declared[],
  { program, stacks }: Analysis,
  removable: ReadonlySet<string>,
): Diagnostic[] {
  const fitters = new Map(current.map((one) => [idOf(one.block), fitterOf(one)]));
  const move = moverOf(current, program);
  const forgotten = new Set(
    stacks.flatMap(({ record, removed }) =>
      removed.flatMap(({ address, destroy }) => (destroy ? [] : `${record.name}:${address}`)),
    ),
  );
  // The stack that it moves to answers for it.
  const hasLeft = ({ was, is }: Lost): boolean =>
    was.stack !== is.stack && !stacks.some(({ record }) => record.name === is.stack);

  const taken = new Set<string>();
  const lost: Lost[] = [];
  const journeys = before
    .map((was) => ({ was, is: move(was) }))
    .filter((one) => !hasLeft(one) && !forgotten.has(resourceOf(one.is)));
  // The engine does not move an object to an address that another has kept.
  const hasStayed = ({ was, is }: Lost): number => Number(formatEntry(was) === formatEntry(is));
  for (const { was, is } of journeys.sort((one, other) => hasStayed(other) - hasStayed(one))) {
    if (fitters.get(resourceOf(is))?.(is) && !taken.has(formatEntry(is))) {
      taken.add(formatEntry(is));
      if (is.form !== undefined) taken.add(`${resourceOf(is)}[*]`);
    } else if (!namesOf(was).some((name) => removable.has(name))) lost.push({ was, is });
  }

  const occupied = new Set([...taken].map((address) => address.replace(/\[.*/s, '')));
  const vacancies = current.flatMap((declared): UnfilledResource[] => {
    const id = idOf(declared.block);
    const isFree = (entry: Entry): boolean =>
      entry.form === undefined ? !taken.has(formatEntry(entry)) && !taken.has(`${id}[*]`) : !occupied.has(id);
    const free = declared.entries.filter(isFree);
    return free.length > 0 ? [{ declared, free, isNew: !occupied.has(id) }] : [];
  });
  const groups = Object.values(groupBy(lost, ({ was }) => resourceOf(was)));
  const successors = findSuccessors(groups, vacancies);
  const blocks = new Map(current.map(({ block }) => [idOf(block), block]));
  return groups.map((group) => explain(group, successors.get(group), group[0] && blocks.get(resourceOf(group[0].is))));
}

const namesOf = (entry: Entry): string[] => [formatEntry(entry), addressOf(entry), resourceOf(entry), entry.resource];
