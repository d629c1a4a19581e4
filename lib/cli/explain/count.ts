import { listed } from '../../diagnostics/phrases';
import { printable } from '../../diagnostics/printable';
import type { Explanation, Link } from '../../manifest/insight';
import type { Colors } from '../terminal';

const CLASSES = {
  synth: 'proved at synthesis',
  plan: 'known when the engine plans',
  upstream: 'known once another stack is deployed',
  apply: 'known after apply, which costs a stage',
  never: 'never known, so no plan can succeed',
  undetermined: 'not determined',
} as const;

export const MOST_LISTED = 10;

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${printable(line)}`);

export function headingOf({ path, known, value, min = 0, max, inherits }: Explanation, colors: Colors): string {
  const size = value ?? (max === undefined ? `${min} or more` : min === max ? min : `${min} to ${max}`);
  const when = inherits === undefined ? CLASSES[known] : `known once ${printable(inherits)} is`;
  return `${colors.bold(printable(path))}: ${size}, ${when}`;
}

export function chainLines(chain: readonly Link[], isCut = false): string[] {
  const width = Math.max(...chain.map(({ source = '' }) => source.length));
  const lines = chain.map(
    ({ source = '', step, pass }) => `${source.padEnd(width)}  ${pass === undefined ? '' : `pass ${pass}  `}${step}`,
  );
  return isCut ? [...lines, '… and so on'] : lines;
}

/** A module's own lines are not the caller's to change, so a remedy at the call takes the place of those inside. */
export function remedyLines({ lost = [], hasMoreLosses, inputs = [] }: Explanation): string[] {
  const lines = lost.flatMap(({ source, reason, remedy }, at) => [
    `${at === 0 ? 'The count' : 'It also'} becomes unknown${source ? ` at ${source}` : ''}: ${reason}.`,
    ...(inputs.length > 0 ? [] : [`To remove the stage${at === 0 ? '' : ', also'}: ${remedy}`]),
  ]);
  if (hasMoreLosses)
    lines.push(
      'The count becomes unknown in more places too. Change the lines above, then run synth explain again to see the rest.',
    );
  const atCall = inputs.map(
    ({ source = 'the call', remedy, isPartOfLast }, at) =>
      `${at === 0 ? 'To remove the stage,' : isPartOfLast ? 'And' : 'Or'} at ${source}: ${remedy}`,
  );
  return [...lines, ...atCall];
}

/** All that is known of one count. */
export function formatCount(count: Explanation, colors: Colors): string {
  const { chain, isCut, waitsFor, note, inherits } = count;
  const lines = [
    ...chainLines(chain, isCut),
    ...(waitsFor.length > 0 ? [`It waits for ${listed(waitsFor, MOST_LISTED)}.`] : []),
    ...(note ? [note] : []),
    ...(inherits === undefined ? remedyLines(count) : []),
  ];
  return [headingOf(count, colors), ...indented(lines)].join('\n');
}
