import { demandKey, SHAPE, type Demand } from '../expr/demand';
import { needsOf } from '../expr/flow';
import { has, Trait, type Expr } from '../expr/node';
import type { Explanation, Link } from '../manifest/insight';
import type { Manifest } from '../manifest/manifest';
import type { RepeatRecord } from '../model/repeat';
import { declarationOf, pathOf, repeatReadBy } from './program';
import type { Count } from './resolve/resolve';
import type { StagedProgram } from './stage';

/** A node on the way back from a count, with what is asked of it. */
interface Step {
  readonly expr: Expr;
  readonly demand: Demand;
  readonly user: Step | undefined;
}

/** The part of a chain that lies within one repeat's own expression. */
interface Segment {
  readonly links: readonly Link[];
  readonly lost: Explanation['lost'];
  /** The repeat whose count this one is made from. */
  readonly next: RepeatRecord | undefined;
}

const LONGEST_CHAIN = 40;
const CLAIM_LENGTH = 'If you know how many there will be, say so with .assume({ length: n })';
const OF_UNKNOWN_ITEMS = `Apply it to what you gave the resources rather than to what they return. ${CLAIM_LENGTH} on the result.`;
const DEDUPLICATES: readonly [string, string] = ['of unknown values, any two of which may be equal', OF_UNKNOWN_ITEMS];

/** Why a function's result has no known length, and what to do about it. */
const LOSSES: Readonly<Record<string, readonly [reason: string, remedy: string]>> = {
  split: [
    'of an unknown string, which may hold the separator any number of times',
    `Pass a list instead of a string. ${CLAIM_LENGTH} on the result.`,
  ],
  distinct: DEDUPLICATES,
  toset: DEDUPLICATES,
  setunion: DEDUPLICATES,
  setintersection: DEDUPLICATES,
  setsubtract: DEDUPLICATES,
  compact: ['of unknown strings, any of which may be empty', OF_UNKNOWN_ITEMS],
  flatten: [
    'of unknown values, any of which may be a list',
    'Use flat() or flatMap(), which go one level and need not know.',
  ],
  jsondecode: ['of an unknown document', `Pass the value itself instead of its JSON. ${CLAIM_LENGTH} on the list.`],
  regexall: ['of an unknown string', `${CLAIM_LENGTH} on the result.`],
  try: ['of an unknown value, which may yet fail', 'Put try() around only the part that may fail.'],
};
const SPLIT_OF_JOIN = [
  'of a joined string, whose unknown items may hold the separator',
  'Pass the list itself instead of joining it, or say that no item holds the separator with .assume({ excludes }).',
] as const;

export function explainCounts({ stacks, counts }: StagedProgram, manifest: Manifest): Explanation[] {
  const segments = new Map([...counts].map(([repeat, count]) => [repeat, segmentOf(repeat, count, counts)]));
  const repeats = new Map(stacks.flatMap((stack) => stack.repeats.map((repeat) => [pathOf(repeat), repeat])));
  return manifest.stacks
    .flatMap((stack) => stack.counts)
    .map(({ path, known, pass, value, min, max, waitsFor }) => {
      const chain: Link[] = [];
      let lost: Explanation['lost'];
      for (
        let repeat = repeats.get(path);
        repeat && chain.length < LONGEST_CHAIN;
        repeat = segments.get(repeat)?.next
      ) {
        chain.push(...(segments.get(repeat)?.links ?? []));
        lost ??= segments.get(repeat)?.lost;
      }
      return { path, known, pass, value, min, max, waitsFor, chain, ...(known === 'apply' && lost && { lost }) };
    });
}

function segmentOf(repeat: RepeatRecord, count: Count, counts: StagedProgram['counts']): Segment {
  const own = { source: repeat.site.source, step: `${repeat.kind} "${pathOf(repeat)}"`, pass: count.pass };
  const isInherited = count.known !== 'synth' && !count.ownCauses.some((cause) => cause.kind === count.known);
  if (isInherited && repeat.parent) return { links: [own], lost: undefined, next: repeat.parent };

  const route = routeOf(repeat, count, counts);
  const last = route.at(-1)?.expr;
  const next = last && repeatReadBy(last);
  const links = route.flatMap(({ expr }): Link[] => {
    const target = expr.kind === 'reference' ? declarationOf(expr.target) : undefined;
    const step =
      expr.kind === 'reference'
        ? labelOf(expr)
        : expr === repeat.source && repeat.kind === 'when'
          ? undefined
          : describe(expr);
    return step ? [{ source: (target ?? expr).site?.source ?? own.source, step, pass: count.pass }] : [];
  });
  const isLateItself = last?.kind === 'reference';
  return {
    links: [own, ...links],
    lost: count.known === 'apply' && isLateItself ? lossOn(route, repeat) : undefined,
    next,
  };
}

/** The shortest way from the count to what gives it its class, or for a proved one to the furthest thing that it reads. */
function routeOf(repeat: RepeatRecord, count: Count, counts: StagedProgram['counts']): Step[] {
  const deciding = new Set(
    count.ownCauses.filter(({ kind }) => kind === count.known).map(({ label }) => label.replace(/^[^:]*:/, '')),
  );
  const rankOf = (expr: Expr): number => {
    const read = repeatReadBy(expr);
    if (read && read.stack === repeat.stack && counts.get(read)?.known === count.known && count.known === 'synth')
      return 2;
    if (expr.kind === 'reference')
      return deciding.has(labelOf(expr)) ? 4 : expr.target.kind === 'data' && count.known === 'apply' ? 2 : 0;
    if (read)
      return counts.get(read)?.known === count.known || (count.known === 'upstream' && read.stack !== repeat.stack)
        ? 3
        : 0;
    return count.known === 'synth' && expr.kind === 'assume' ? 3 : 0;
  };

  const steps: Step[] = [{ expr: count.original, demand: SHAPE, user: undefined }];
  const seen = new Map<Expr, Set<string>>();
  let best: Step | undefined;
  let deepest: Step | undefined;
  for (const step of steps) {
    if (rankOf(step.expr) > (best ? rankOf(best.expr) : 0)) best = step;
    if (describe(step.expr) && !(step.expr.kind === 'literal' && step.user)) deepest = step;
    for (const { expr, demand } of needsOf(step.expr, step.demand)) {
      const demands = seen.get(expr) ?? new Set();
      if (!demands.has(demandKey(demand))) steps.push({ expr, demand, user: step });
      seen.set(expr, demands.add(demandKey(demand)));
    }
  }
  const route: Step[] = [];
  for (let step = best ?? deepest; step; step = step.user) route.push(step);
  return route.reverse();
}

/** The step nearest to the count that needs values in order to have a length, or else the attribute itself. */
function lossOn(route: readonly Step[], repeat: RepeatRecord): Explanation['lost'] {
  for (const { expr } of route) {
    const source = expr.site?.source ?? repeat.site.source;
    if (expr.kind === 'call' && Object.hasOwn(LOSSES, expr.name)) {
      const [, text] = expr.args;
      const [reason, remedy] =
        expr.name === 'split' && text?.kind === 'call' && text.name === 'join'
          ? SPLIT_OF_JOIN
          : (LOSSES[expr.name] ?? DEDUPLICATES);
      return { source, reason: `${expr.name}() ${reason}`, remedy };
    }
    if (expr.kind === 'for' && expr.condition && has(expr.condition, Trait.late)) {
      return { source, reason: 'filter() by a value that is unknown', remedy: OF_UNKNOWN_ITEMS };
    }
  }
  const attribute = route.at(-1)?.expr;
  const [label, target] =
    attribute?.kind === 'reference' ? [labelOf(attribute), declarationOf(attribute.target)] : [''];
  const source = target?.site.source;
  if (target?.kind === 'data') {
    return {
      source,
      reason: `${label} is read only after the resources that it names`,
      remedy: 'Give the data source arguments that name no resource, or read the resource itself.',
    };
  }
  if (repeat.kind === 'when')
    return {
      source,
      reason: `the condition is made from ${label}`,
      remedy: 'Decide it from a variable, or from what you gave that resource.',
    };
  if (repeat.kind === 'count')
    return {
      source,
      reason: `only the provider knows ${label}`,
      remedy: `${CLAIM_LENGTH} on it, or count what you gave that resource.`,
    };
  return {
    source,
    reason: `the keys are made from ${label}`,
    remedy:
      'Key it by names that you choose, with the late values as values; or use count() over .assume({ length: n }).',
  };
}

function labelOf(expr: Expr & { kind: 'reference' }): string {
  return [declarationOf(expr.target)?.address, expr.attribute].filter(Boolean).join('.');
}

/** Nothing, for a node that is not a step of the user's. A value is never shown, since it may be a secret. */
function describe(expr: Expr): string | undefined {
  switch (expr.kind) {
    case 'literal':
      return 'a constant';
    case 'tuple':
      return `a list of ${expr.items.length}`;
    case 'object':
      return `a map of ${expr.values.length}`;
    case 'assume':
      return `assume({ ${Object.keys(expr.claim).join(', ')} })`;
    case 'instanceCount':
      return `the length of "${pathOf(repeatReadBy(expr) as RepeatRecord)}"`;
    case 'instances':
      return `map() over "${pathOf(repeatReadBy(expr) as RepeatRecord)}"`;
    default:
      if (!expr.site) return undefined;
      if (expr.kind === 'call') return `${expr.name}()`;
      if (expr.kind === 'for') return expr.condition ? 'filter()' : expr.key ? 'keyed by its items' : 'map()';
      if (expr.kind === 'operation') return `the operator ${expr.operator}`;
      return {
        index: 'an item or a field',
        conditional: 'a condition',
        template: 'a template literal',
        raw: 'a raw expression',
      }[expr.kind as string];
  }
}
