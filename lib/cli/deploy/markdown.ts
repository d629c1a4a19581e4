import { stripVTControlCharacters } from 'node:util';
import type { StackPlan } from '../../deploy/preview/preview';
import { formatDiagnostic, type Diagnostic } from '../../diagnostics/diagnostic';
import { printable, printableLines } from '../../diagnostics/printable';
import { headline, sectionsOf } from './plan-view';

// A user's text appears only as code, where a forge renders no HTML, link or mention.

/** More backticks than any run in the text, so that nothing in it can close them. */
function backticksFor(text: string, fewest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(fewest, longest + 1));
}

export function fenced(text: string): string {
  const body = printableLines(stripVTControlCharacters(text));
  const fence = backticksFor(body, 3);
  return `${fence}text\n${body}\n${fence}`;
}

export function inlineCode(text: string): string {
  const ticks = backticksFor(text, 1);
  const padding = text.includes('`') ? ' ' : '';
  return `${ticks}${padding}${printable(text)}${padding}${ticks}`;
}

/** Those about the app as a whole. It is empty if there are none. */
export const markdownWarnings = (warnings: readonly Diagnostic[]): string =>
  warnings.length === 0 ? '' : `### Warnings\n\n${fenced(warnings.map(formatDiagnostic).join('\n\n'))}`;

/** `unplanned` are the stacks that failed or were not reached. A reader must not take them for unchanged. */
export function formatMarkdown(plans: readonly StackPlan[], unplanned: readonly string[]): string {
  return [
    ...unplanned.map((stack) => `### Stack ${inlineCode(stack)}: could not be planned`),
    ...plans.flatMap((plan) => [
      `### Stack ${inlineCode(plan.stack)}: ${headline(plan)}`,
      ...sectionsOf(plan).flatMap(({ title, body }) => [`**${title}**`, fenced(body)]),
    ]),
  ].join('\n\n');
}
