import { inspect } from 'node:util';
import isSet from 'lodash/isSet';
import mapValues from 'lodash/mapValues';
import { refuse } from '../../diagnostics/diagnostic';
import { isToken } from '../../frontend/constructs/tokens/token';
import type { AsymmetricMatcher } from './interface';

/** Whether an object may have fields that the expected one does not name. */
export type Extent = 'partial' | 'whole';

/** One line for each place where `actual` is not as expected. */
export function differences(actual: unknown, expected: unknown, extent: Extent, path = ''): string[] {
  refuseToken(expected);
  const unless = (matches: boolean): string[] =>
    matches ? [] : [`${path || 'value'}: expected ${show(expected)}, found ${show(actual)}`];
  const items = itemsOf(actual);
  const expectedItems = itemsOf(expected);

  if (isAsymmetric(expected)) {
    return unless(expected.asymmetricMatch(actual) || (isSet(actual) && expected.asymmetricMatch(items)));
  }
  if (items && expectedItems) {
    if (items.length !== expectedItems.length) return unless(false);
    if (isSet(actual) || isSet(expected)) return unless(matchInAnyOrder(items, expectedItems, extent));
    return expectedItems.flatMap((item, at) => differences(items[at], item, extent, `${path}[${at}]`));
  }
  if (isRecord(actual) && isRecord(expected)) {
    const names = Object.keys(extent === 'whole' ? { ...expected, ...actual } : expected);
    return names.flatMap((name) =>
      differences(fieldOf(actual, name), fieldOf(expected, name), extent, path ? `${path}.${name}` : name),
    );
  }
  return unless(actual === expected);
}

export function fieldOf(value: unknown, name: string): unknown {
  return isRecord(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

export function show(value: unknown): string {
  return value === undefined ? 'nothing' : inspect(readable(value), { depth: 8, breakLength: Infinity, compact: true });
}

function readable(value: unknown): unknown {
  refuseToken(value);
  if (isAsymmetric(value)) return { [inspect.custom]: () => describeMatcher(value) };
  if (isSet(value)) return new Set([...value].map(readable));
  if (Array.isArray(value)) return value.map(readable);
  return isRecord(value) ? mapValues(value, readable) : value;
}

function describeMatcher(matcher: AsymmetricMatcher & { sample?: unknown; toString(): string }): string {
  const { sample } = matcher;
  const argument = typeof sample === 'function' ? sample.name : sample === undefined ? '' : show(sample);
  return `${matcher.toString()}(${argument})`;
}

/** It would equal nothing, and so pass under `.not` whatever the stack did. */
function refuseToken(value: unknown): void {
  if (isToken(value)) refuse('An expected value holds a token.', 'Use simulation.valueOf(token) in its place.');
}

/** A bipartite matching, since a loose expectation may take the only item that fits a strict one. */
function matchInAnyOrder(items: readonly unknown[], expected: readonly unknown[], extent: Extent): boolean {
  const takenBy = new Map<number, number>();
  const place = (wanted: number, tried: Set<number>): boolean =>
    items.some((item, at) => {
      if (tried.has(at) || differences(item, expected[wanted], extent).length > 0) return false;
      tried.add(at);
      const rival = takenBy.get(at);
      if (rival !== undefined && !place(rival, tried)) return false;
      takenBy.set(at, wanted);
      return true;
    });
  return expected.every((_, wanted) => place(wanted, new Set()));
}

function itemsOf(value: unknown): readonly unknown[] | undefined {
  if (isSet(value)) return [...(value as Set<unknown>)];
  return Array.isArray(value) ? value : undefined;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function isAsymmetric(value: unknown): value is AsymmetricMatcher {
  return typeof (value as Partial<AsymmetricMatcher> | null | undefined)?.asymmetricMatch === 'function';
}
