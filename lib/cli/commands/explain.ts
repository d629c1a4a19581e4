import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { printable } from '../../diagnostics/printable';
import type { Explanation } from '../../manifest/insight';
import { synthesizeWithInsight } from '../app/synthesize';
import type { AppOptions } from '../options';
import { colorsOf, printJson, printResult, type Colors } from '../terminal';

export interface ExplainOptions extends AppOptions {
  readonly dir?: string;
  readonly json?: boolean;
}

const CLASSES = {
  synth: 'proved at synthesis',
  plan: 'known when the engine plans',
  upstream: 'known once another stack is deployed',
  apply: 'known after apply, which costs a stage',
} as const;
const MOST_SUGGESTED = 10;

export async function explain(wanted: string | undefined, options: ExplainOptions): Promise<void> {
  const all =
    options.dir === undefined
      ? (await synthesizeWithInsight(options)).explanations
      : await (require('../../hcl/explain') as typeof import('../../hcl/explain')).explainRoot(options.dir);
  const counts = all.filter(
    ({ path }) => wanted === undefined || `/${path}/`.includes(`/${wanted}/`) || path.startsWith(`${wanted}.`),
  );
  if (wanted !== undefined && counts.length === 0) {
    const fix =
      all.length > 0
        ? `Use one of: ${all
            .slice(0, MOST_SUGGESTED)
            .map(({ path }) => path)
            .join(', ')}.`
        : 'There is none to explain.';
    throw new StagecraftError([error(undefined, `There is no count at or below "${wanted}".`, fix)]);
  }
  if (options.json) printJson({ counts });
  else
    printResult(counts.map((count) => format(count, colorsOf(process.stdout))).join('\n\n') || 'There are no counts.');
}

function format({ path, known = 'plan', value, min = 0, max, chain, lost }: Explanation, colors: Colors): string {
  const size = value ?? (max === undefined ? `${min} or more` : `${min} to ${max}`);
  const width = Math.max(...chain.map(({ source = '' }) => source.length));
  const lines = chain.map(
    ({ source = '', step, pass }) => `  ${source.padEnd(width)}  ${pass === undefined ? '' : `pass ${pass}  `}${step}`,
  );
  if (lost)
    lines.push(
      `  The shape is lost${lost.source ? ` at ${lost.source}` : ''}: ${lost.reason}.`,
      `  To remove the stage: ${lost.remedy}`,
    );
  return [`${colors.bold(printable(path))}: ${size}, ${CLASSES[known]}`, ...lines.map(printable)].join('\n');
}
