import groupBy from 'lodash/groupBy';
import { listed, plural } from '../../diagnostics/phrases';
import { printable } from '../../diagnostics/printable';
import type { Explanation, Explanations, Link } from '../../manifest/insight';
import type { Colors } from '../terminal';
import { chainLines, formatCount, headingOf, indented, MOST_LISTED, remedyLines } from './count';

export interface ReportOptions {
  /** Every count with its whole chain, those inside modules too. */
  readonly all: boolean;
  /** The counts were picked by a path, so none is left out for being inside a module. */
  readonly isPicked: boolean;
}

/** With more of the user's own early counts than this, each gets one line. */
const MOST_IN_FULL = 10;

const TOTALS: readonly (readonly [Explanation['known'], string])[] = [
  ['never', 'never known'],
  ['undetermined', 'not determined'],
  ['upstream', 'known once another stack is deployed'],
  ['plan', 'known when the engine plans'],
  ['synth', 'proved'],
];

/** The answer first: a summary, then the late counts by what they wait for, then the rest. */
export function formatReport(explanations: Explanations, { all, isPicked }: ReportOptions, colors: Colors): string {
  const { counts } = explanations;
  const late = counts.filter(({ known }) => known === 'apply');
  const troubled = counts.filter(({ known }) => known === 'never' || known === 'undetermined');
  const early = counts.filter((count) => !late.includes(count) && !troubled.includes(count));
  const shown = early.filter(({ module }) => all || isPicked || module === undefined);
  const causes = groupsByCause(late);
  const isInFull = all || shown.length <= MOST_IN_FULL;
  const hints = [
    ...(shown.length < early.length
      ? [
          `${plural(early.length - shown.length, 'more count')} inside modules ${early.length - shown.length === 1 ? 'needs' : 'need'} no stage. Pass --all to list them.`,
        ]
      : []),
    ...(isInFull ? [] : ['To see what one count is made from, give its path, or pass --all.']),
  ];
  return [
    summaryOf(explanations, causes.length, isPicked),
    ...causes.map((group) =>
      all ? group.map((count) => formatCount(count, colors)).join('\n\n') : formatCause(group, colors),
    ),
    ...(all ? troubled.map((count) => formatCount(count, colors)) : formatTroubles(troubled, colors)),
    isInFull
      ? shown.map((count) => formatCount(count, colors)).join('\n\n')
      : shown.map((count) => headingOf(count, colors)).join('\n'),
    hints.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function summaryOf({ counts, unread, stacks }: Explanations, causes: number, isPicked: boolean): string {
  const late = counts.filter(({ known, inherits }) => known === 'apply' && inherits === undefined).length;
  const inherited = counts.filter(({ inherits }) => inherits !== undefined).length;
  const parts = [
    late + inherited === 0 ? 'none is late' : late > 0 ? `${late} late, from ${plural(causes, 'cause')}` : '',
    inherited > 0 ? `${inherited} inside a late one` : '',
    ...TOTALS.map(([known, words]) => {
      const total = counts.filter((count) => count.known === known).length;
      return total > 0 ? `${total} ${words}` : '';
    }),
  ].filter(Boolean);
  const where = unread.length > 0 ? ' in what could be read' : '';
  const staged = stacks.filter(({ stages }) => stages > 1);
  const lines = [
    counts.length === 0
      ? `There are no counts${where}.`
      : `${plural(counts.length, 'count')}${where}: ${parts.join('; ')}.`,
    ...(isPicked ? [] : staged).map(
      ({ name, stages }) =>
        `The first deploy${stacks.length > 1 ? ` of ${name}` : ''} takes up to ${plural(stages, 'stage')}.`,
    ),
    ...unread.map(
      ({ address, source }) => `${address} (${source}) could not be read, and may hold more counts and stages.`,
    ),
  ];
  return lines.map(printable).join('\n');
}

/** A count that only inherits its lateness goes with the one that it inherits from. */
function groupsByCause(late: readonly Explanation[]): Explanation[][] {
  const byPath = new Map(late.map((count) => [count.path, count]));
  const causeOf = (count: Explanation): string => {
    const { stack, waitsFor } = byPath.get(count.inherits ?? '') ?? count;
    return JSON.stringify([stack, ...waitsFor.toSorted()]);
  };
  return Object.values(groupBy(late, causeOf));
}

function formatCause(group: readonly Explanation[], colors: Colors): string {
  const own = group.filter(({ inherits }) => inherits === undefined);
  const leading = own.length > 0 ? own : group;
  // Counts that lose their shape at the same place share one account of it.
  const accounts = Object.values(
    groupBy(leading, (count) =>
      JSON.stringify([count.lost?.map(({ source, reason }) => [source, reason]), count.inputs]),
    ),
  );
  const paragraphs = accounts.flatMap(([first, ...others]) => {
    if (!first) return [];
    const inside = group
      .filter(({ inherits }) => [first, ...others].some(({ path }) => path === inherits))
      .map(({ path }) => path);
    const lines = [
      ...chainLines(oneForEachLine(first.chain), first.isCut),
      ...(inside.length > 0
        ? [
            `${plural(inside.length, 'count')} inside ${inside.length === 1 ? 'waits' : 'wait'} only for that: ${listed(inside, 3)}.`,
          ]
        : []),
      ...remedyLines(first),
    ];
    return [...[...others, first].map((count) => headingOf(count, colors)), ...indented(lines)];
  });
  return [
    colors.yellow(printable(`Waiting for ${listed(leading[0]?.waitsFor ?? [], MOST_LISTED)}:`)),
    ...paragraphs,
  ].join('\n');
}

/** The first step of a line names what the line defines, and the last of all is the cause. */
function oneForEachLine(chain: readonly Link[]): Link[] {
  return chain.filter(({ source }, at) => at === chain.length - 1 || source !== chain[at - 1]?.source);
}

function formatTroubles(troubled: readonly Explanation[], colors: Colors): string[] {
  return Object.values(groupBy(troubled, ({ note }) => note)).map((group) => {
    const [first] = group;
    if (first && group.length === 1) return formatCount(first, colors);
    return [...group.map((count) => headingOf(count, colors)), ...indented([first?.note ?? ''])].join('\n');
  });
}
