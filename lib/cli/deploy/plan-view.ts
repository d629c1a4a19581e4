import type { StackPlan } from '../../deploy/preview/preview';
import type { WaitingBlock } from '../../deploy/preview/waiting';
import { HIDDEN } from '../../diagnostics/hidden';
import { formatDiagnostic } from '../../diagnostics/diagnostic';
import { plural } from '../../diagnostics/phrases';
import { printable, printableLines } from '../../diagnostics/printable';
import type { ArgumentPreview } from '../../manifest/assembly';
import type { Colors } from '../terminal';

/** One part of a stack's plan. The title is ours; the body may hold any text of the user's. */
export interface Section {
  readonly title: string;
  readonly body: string;
}

const IN_PLACE_OF = { sensitive: HIDDEN, unchecked: '(not shown)', unknown: '(known after apply)' } as const;

/** It holds no text of the user's. */
export function headline({ pending, round, changes, waiting, text, stuck, drift }: StackPlan): string {
  if (drift === 'none' || drift === 'not deployed') return drift === 'none' ? 'No drift' : 'Not deployed';
  if (drift === 'found')
    return changes.length > 0
      ? `${plural(changes.length, 'object')} changed outside the engine`
      : 'outputs have changed';
  if (!pending) return 'No changes';
  const now = changes.length > 0 ? plural(changes.length, 'change') : text ? 'outputs or state only' : undefined;
  if (round) {
    const stage = round.stage === undefined ? '' : `, stage ${round.stage} of ${round.stages ?? round.stage}`;
    return `${round.kind} round${stage}, ${now ?? 'state only'}`;
  }
  const parts = [
    ...(now ? [waiting.length > 0 ? `${now} now` : now] : []),
    ...(waiting.length > 0 ? [`${plural(waiting.length, 'block')} waiting`] : []),
    ...(stuck.length > 0 ? ['stuck'] : []),
  ];
  return parts.join(', ') || 'waiting';
}

export function sectionsOf({ round, text, waiting, notes, warnings, stuck, drift }: StackPlan): Section[] {
  return [
    { title: round ? 'This round' : drift ? 'Drift' : 'Planned now', body: text },
    { title: 'Waiting, to be planned in a later round', body: waiting.map(formatWaiting).join('\n\n') },
    { title: 'Notes', body: notes.map(printable).join('\n') },
    { title: 'Warnings', body: printableLines(warnings.map(formatDiagnostic).join('\n\n')) },
    { title: 'A deploy would stop at the next round', body: printableLines(stuck.map(formatDiagnostic).join('\n\n')) },
  ].filter(({ body }) => body !== '');
}

export function formatPlans(plans: readonly StackPlan[], colors: Colors): string {
  return plans
    .flatMap((plan) => [
      colors.bold(`Stack ${printable(plan.stack)}: ${headline(plan)}.`),
      ...sectionsOf(plan).map(({ title, body }) => `${colors.bold(`${title}:`)}\n\n${body}`),
    ])
    .join('\n\n');
}

function formatWaiting({
  address,
  source,
  waitsFor,
  chain = [],
  min,
  max,
  existing,
  arguments: args = [],
}: WaitingBlock): string {
  const bounds = max === undefined ? `${min} or more` : min === max ? String(max) : `${min} to ${max}`;
  return [
    `  ? ${address}${source ? ` (${source})` : ''}`,
    `      waits for: ${waitsFor.join(', ') || 'an earlier round'}`,
    ...chain.map((link) => `        ${link}`),
    `      instances: ${bounds} (${existing} today)`,
    ...(args.length > 0 ? [max === 1 ? '      arguments:' : '      each instance:'] : []),
    ...args.flatMap(formatArgument).map((line) => `        ${line}`),
  ]
    .map(printable)
    .join('\n');
}

function formatArgument({ name, value, hidden, reads }: ArgumentPreview): string[] {
  if (!hidden) return `${name} = ${JSON.stringify(value, null, 2)}`.split('\n');
  const late = reads.length > 0 ? `, from ${reads.map((label) => `<${label}>`).join(', ')}` : '';
  return [`${name} = ${IN_PLACE_OF[hidden]}${late}`];
}
