import { moduleOf, rootBlockOf, withoutName } from '../address/address';
import { plural } from '../diagnostics/phrases';
import { printable } from '../diagnostics/printable';
import type { CountManifest, GateManifest, Known, Manifest, StackManifest } from '../manifest/manifest';
import type { Colors } from './terminal';

const RESOURCES_SHOWN = 8;
const WAITS_SHOWN = 4;
const COUNTS_SHOWN = 30;

/** What costs most comes first, so that folding drops the least interesting. */
const BY_COST: readonly Known[] = ['apply', 'upstream', 'plan', 'synth'];
const COLOR_OF = { synth: 'green', plan: 'cyan', upstream: 'blue', apply: 'yellow' } as const;

/** What `synth` prints: each stack's stages, counts and gates. */
export function formatSummary({ stacks }: Manifest, directory: string, colors: Colors): string {
  const footer = `Wrote ${plural(stacks.length, 'stack')} to ${printable(directory)}`;
  return [...stacks.map((stack) => formatStack(stack, colors)), footer].join('\n\n');
}

function formatStack(
  { name, dependsOn, stages, counts, gates = [], unread = [] }: StackManifest,
  colors: Colors,
): string {
  const after = dependsOn.length > 0 ? `, after ${printable(dependsOn.join(', '))}` : '';
  const labelWidth = `Stage ${stages.length}`.length;
  // A call stands for its blocks, and a module's block that is switched off would only be in the way.
  const opened = new Set(stages.flatMap(({ resources }) => resources.map((address) => moduleOf(address).slice(0, -1))));
  const off = counts.filter(({ module, value }) => module !== undefined && value === 0);
  const absent = new Set(off.flatMap(({ resources }) => resources));
  const isShown = (address: string): boolean =>
    !opened.has(address) && !absent.has(address) && (!moduleOf(address) || isCallShown(moduleOf(address).slice(0, -1)));
  const isCallShown = (call: string): boolean =>
    !absent.has(call) && (!moduleOf(call) || isCallShown(moduleOf(call).slice(0, -1)));
  const stageLines = stages.flatMap(({ resources }, index) =>
    foldResources(resources.filter(isShown), colors).map(
      (line, row) => `  ${(row === 0 ? `Stage ${index + 1}` : '').padEnd(labelWidth)}  ${line}`,
    ),
  );
  const sections = [
    [`${colors.bold(`Stack ${printable(name)}`)}: ${plural(stages.length, 'stage')}${after}`, ...stageLines],
    [
      ...formatCounts(
        counts.filter((count) => !off.includes(count)),
        colors,
      ),
      ...(off.length > 0
        ? [`  ${colors.dim(`${plural(off.length, 'count')} of 0 inside modules: synth --json lists them all`)}`]
        : []),
    ],
    formatGates(gates, colors),
    unread.map(
      ({ address, source }) =>
        `  ${colors.yellow(printable(`${address} (${source}) could not be read, and may hold more counts and stages.`))}`,
    ),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** Every address while they are few, else the number of each type and in each module. */
function foldResources(resources: readonly string[], colors: Colors): string[] {
  if (resources.length === 0) return [colors.dim('no resources')];
  if (resources.length <= RESOURCES_SHOWN) return resources.map(printable);

  const types = new Map<string, { first: string; size: number }>();
  for (const address of resources) {
    const type = moduleOf(address) ? rootBlockOf(address) : withoutName(address);
    const group = types.get(type);
    if (group) group.size++;
    else types.set(type, { first: address, size: 1 });
  }
  const shown = [...types].sort(([, a], [, b]) => b.size - a.size).slice(0, RESOURCES_SHOWN);
  const hidden = shown.reduce((left, [, { size }]) => left - size, resources.length);
  const lines = shown.map(([type, { first, size }]) =>
    size === 1 ? printable(first) : `${printable(type)}.* ${colors.dim(`(${plural(size, 'block')})`)}`,
  );
  return hidden > 0 ? [...lines, colors.dim(`and ${hidden} more`)] : lines;
}

function formatCounts(counts: readonly CountManifest[], colors: Colors): string[] {
  if (counts.length === 0) return [];
  const shown =
    counts.length <= COUNTS_SHOWN
      ? counts
      : BY_COST.flatMap((known) => counts.filter((count) => count.known === known)).slice(0, COUNTS_SHOWN);
  const [header = '', ...rows] = align([
    ['Count', 'Known at', 'Instances', 'Pass', 'Source'],
    ...shown.map((count) => [count.path, count.known, instances(count), String(count.pass), count.source]),
  ]);
  const lines = shown.flatMap(({ known, waitsFor }, index) => [
    `  ${colors[COLOR_OF[known]](rows[index])}`,
    ...formatWaits(waitsFor),
  ]);
  const hidden = counts.length - shown.length;
  const rest = hidden > 0 ? [`  ${colors.dim(`and ${hidden} more: synth --json lists them all`)}`] : [];
  return [`  ${colors.dim(header)}`, ...lines, ...rest];
}

function formatGates(gates: readonly GateManifest[], colors: Colors): string[] {
  if (gates.length === 0) return [];
  const [header = '', ...rows] = align([
    ['Gate', 'Kind', 'Holds back', 'Source'],
    ...gates.map(({ path, kind, resources, source }) => [path, kind, plural(resources.length, 'block'), source]),
  ]);
  const lines = gates.flatMap(({ waitsFor }, index) => [`  ${colors.yellow(rows[index])}`, ...formatWaits(waitsFor)]);
  return [`  ${colors.dim(header)}`, ...lines];
}

function formatWaits(waitsFor: readonly string[]): string[] {
  const lines = waitsFor.slice(0, WAITS_SHOWN).map((awaited) => `    waits for ${printable(awaited)}`);
  return waitsFor.length > WAITS_SHOWN ? [...lines, `    and ${waitsFor.length - WAITS_SHOWN} more`] : lines;
}

function instances({ value, min = 0, max }: CountManifest): string {
  if (value !== undefined) return String(value);
  if (max !== undefined) return min === max ? String(max) : `${min} to ${max}`;
  return min > 0 ? `${min} or more` : '?';
}

function align(table: readonly (readonly string[])[]): string[] {
  const rows = table.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
