import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { listed } from '../../diagnostics/phrases';
import { printable } from '../../diagnostics/printable';
import type { Explanation } from '../../manifest/insight';
import { synthesizeWithInsight } from '../app/synthesize';
import type { AppOptions } from '../options';
import { colorsOf, printDiagnostics, printJson, printResult, type Colors } from '../terminal';

export interface ExplainOptions extends AppOptions {
  readonly dir?: string;
  readonly json?: boolean;
}

const CLASSES = {
  synth: 'proved at synthesis',
  plan: 'known when the engine plans',
  upstream: 'known once another stack is deployed',
  apply: 'known after apply, which costs a stage',
  never: 'never known, so no plan can succeed',
  undetermined: 'not determined',
} as const;
const MOST_LISTED = 10;
const WITHOUT_ENGINE =
  'No state, variable or provider was read. A count costs no stage if its resources exist already, if the provider\nknows the attribute while planning, or if the variables choose a branch that does not read it.';

export async function explain(wanted: string | undefined, options: ExplainOptions): Promise<void> {
  const { all, isPartial } =
    options.dir === undefined
      ? { all: (await synthesizeWithInsight(options)).explanations, isPartial: false }
      : await ofRoot(options.dir);
  const where = isPartial ? ' in the files that could be read' : '';
  const counts = wanted === undefined ? all : atOrBelow(wanted, all, options.dir === undefined ? '/' : '.');
  if (wanted !== undefined && counts.length === 0) {
    const paths = all.map(({ path }) => path);
    const seeAll = paths.length > MOST_LISTED ? ' Leave out the path to see them all.' : '';
    const fix = paths.length > 0 ? `Use one of: ${listed(paths, MOST_LISTED)}.${seeAll}` : 'There is none to explain.';
    throw new StagecraftError([error(undefined, `There is no count at or below "${wanted}"${where}.`, fix)]);
  }
  if (options.json) {
    printJson({ counts });
    return;
  }
  const colors = colorsOf(process.stdout);
  const paragraphs = counts.map((count) => format(count, colors));
  if (options.dir !== undefined && counts.some(({ known }) => known === 'apply')) paragraphs.push(WITHOUT_ENGINE);
  printResult(paragraphs.join('\n\n') || `There are no counts${where}.`);
}

/** Each warning is of a file or a module that is left out. */
async function ofRoot(folder: string): Promise<{ all: readonly Explanation[]; isPartial: boolean }> {
  const { explainRoot } = require('../../frontend/hcl/explain') as typeof import('../../frontend/hcl/explain');
  const { explanations, warnings } = await explainRoot(folder);
  printDiagnostics(warnings);
  return { all: explanations, isPartial: warnings.length > 0 };
}

/** A path may leave out its start, such as the stack. */
function atOrBelow(wanted: string, all: readonly Explanation[], separator: string): Explanation[] {
  const enclosed = (path: string): string => separator + path.replace(/^\/|\/$/g, '') + separator;
  const fromTop = all.filter(({ path }) => enclosed(path).startsWith(enclosed(wanted)));
  return fromTop.length > 0 ? fromTop : all.filter(({ path }) => enclosed(path).includes(enclosed(wanted)));
}

function format(count: Explanation, colors: Colors): string {
  const { path, known, value, min = 0, max, chain, lost = [] } = count;
  const size = value ?? (max === undefined ? `${min} or more` : min === max ? min : `${min} to ${max}`);
  const width = Math.max(...chain.map(({ source = '' }) => source.length));
  const lines = chain.map(
    ({ source = '', step, pass }) => `${source.padEnd(width)}  ${pass === undefined ? '' : `pass ${pass}  `}${step}`,
  );
  if (count.isCut) lines.push('… and so on');
  if (count.waitsFor.length > 0) lines.push(`It waits for ${listed(count.waitsFor, MOST_LISTED)}.`);
  if (count.note) lines.push(count.note);
  lost.forEach(({ source, reason, remedy }, at) => {
    lines.push(
      `${at === 0 ? 'The shape is' : 'It is also'} lost${source ? ` at ${source}` : ''}: ${reason}.`,
      `To remove the stage${at === 0 ? '' : ', also'}: ${remedy}`,
    );
  });
  if (count.hasMoreLosses) lines.push('It is lost in more places too, which show once these are changed.');
  const heading = `${colors.bold(printable(path))}: ${size}, ${CLASSES[known]}`;
  return [heading, ...lines.map((line) => `  ${printable(line)}`)].join('\n');
}
