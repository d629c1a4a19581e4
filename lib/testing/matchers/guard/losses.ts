import type { IConstruct } from 'constructs';
import groupBy from 'lodash/groupBy';
import type { Diagnostic } from '../../../diagnostics/diagnostic';
import type { Simulation } from '../../../simulate/types';
import { isSimulation, scopeOf } from '../subject';
import { explain } from './explain';
import { addressOf, fitterOf, formatEntry, idOf, inventoryOf, parseEntry, resourceOf, type Entry } from './inventory';
import { moverOf } from './moves';
import { findSuccessors, type Lost, type Vacancy } from './successors';

/** A stack, an app, a simulation of either, or what `addressesOf` gave for one. */
export type Version = IConstruct | Simulation | readonly string[];

/** One error for each resource of `previous` that would lose instances. */
export function findLosses(subject: unknown, previous: Version, allowed: readonly string[]): Diagnostic[] {
  const isSaved = Array.isArray(previous);
  const before = isSaved ? (previous as string[]).map(parseEntry) : inventoryOf(previous).flatMap((one) => one.entries);
  // Values given for only the new version say nothing of what the old one deployed.
  const current = inventoryOf(isSaved || isSimulation(previous) ? subject : scopeOf(subject));
  const fitters = new Map(current.map((one) => [idOf(one.block), fitterOf(one)]));
  const move = moverOf(current);
  const removable = new Set(allowed);

  const taken = new Set<string>();
  const lost: Lost[] = [];
  const journeys = before.map((was) => ({ was, is: move(was) }));
  // The engine does not move an object to an address that another has kept.
  const hasStayed = ({ was, is }: Lost): number => Number(formatEntry(was) === formatEntry(is));
  for (const { was, is } of journeys.sort((one, other) => hasStayed(other) - hasStayed(one))) {
    if (fitters.get(resourceOf(is))?.(is) && !taken.has(formatEntry(is))) {
      taken.add(formatEntry(is));
      if (is.form !== undefined) taken.add(`${resourceOf(is)}[*]`);
    } else if (!namesOf(was).some((name) => removable.has(name))) lost.push({ was, is });
  }

  const occupied = new Set([...taken].map((address) => address.replace(/\[.*/s, '')));
  const vacancies = current.flatMap((declared): Vacancy[] => {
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
