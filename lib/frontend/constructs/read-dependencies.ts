import { Dependable, type IDependable } from 'constructs';
import { fixedList, type Report } from './problems';
import { isToken } from './tokens/token';

export function readDependencies(given: readonly unknown[] | undefined, what: string, report: Report): IDependable[] {
  const items = fixedList(given, what, report);
  const usable = items.filter(isDependable);
  if (usable.length < items.length) {
    report(
      `${what} holds something that is not a resource, a construct or a repeat.`,
      'Pass the resource itself, not one of its attributes or its name.',
    );
  }
  return usable;
}

function isDependable(item: unknown): item is IDependable {
  try {
    return !isToken(item) && Array.isArray(Dependable.of(item as IDependable).dependencyRoots);
  } catch {
    return false;
  }
}
