import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { listed } from '../../diagnostics/phrases';
import type { GivenVariables } from '../../frontend/hcl/variable-values';
import type { Explanation, Explanations } from '../../manifest/insight';
import { inPrivateFile, synthesizeWithInsight } from '../app/synthesize';
import { formatCount, MOST_LISTED } from '../explain/count';
import { formatReport } from '../explain/report';
import { givenVariables, type AppOptions, type VariableOptions } from '../options';
import { colorsOf, printDiagnostics, printJson, printResult } from '../terminal';

export interface ExplainOptions extends AppOptions, VariableOptions {
  readonly dir?: string;
  readonly all?: boolean;
  readonly json?: boolean;
}

const WITHOUT_ENGINE =
  'No state or provider was read. A count costs no stage if its resources exist already, or if the provider knows the\nattribute while planning.';

export async function explain(wanted: string | undefined, options: ExplainOptions): Promise<void> {
  const given = givenVariables(options);
  const whole = options.dir === undefined ? await ofApp(options, given) : ofRoot(options.dir, given);
  const explanations = wanted === undefined ? whole : picked(wanted, whole);
  const { counts, unread } = explanations;
  if (options.json) {
    printJson({ counts, unread });
    return;
  }
  const colors = colorsOf(process.stdout);
  const [only] = wanted !== undefined && counts.length === 1 && unread.length === 0 ? counts : [];
  const text = only
    ? formatCount(only, colors)
    : formatReport(explanations, { all: options.all ?? false, isPicked: wanted !== undefined }, colors);
  const isUpperBound = counts.some(({ known, address }) => known === 'apply' && address !== undefined);
  printResult(isUpperBound ? `${text}\n\n${WITHOUT_ENGINE}` : text);
}

async function ofApp(options: ExplainOptions, given: GivenVariables): Promise<Explanations> {
  if (!options.var && !options.varFile) return (await synthesizeWithInsight(options)).explanations;
  return (await inPrivateFile(given, (givenFile) => synthesizeWithInsight({ ...options, givenFile }))).explanations;
}

function ofRoot(folder: string, given: GivenVariables): Explanations {
  const { explainRoot } = require('../explain/root') as typeof import('../explain/root');
  const { warnings, ...explanations } = explainRoot(folder, given);
  printDiagnostics(warnings);
  return explanations;
}

function picked(wanted: string, { counts: all, unread, stacks }: Explanations): Explanations {
  const counts = atOrBelow(wanted, all);
  const unreadBelow = unread.filter(({ address }) => stepsOf(address, '.').includes(stepsOf(wanted, '.')));
  if (counts.length + unreadBelow.length > 0) return { counts, unread: unreadBelow, stacks };
  const paths = all.map((count) => count.path);
  const seeAll = paths.length > MOST_LISTED ? ' Leave out the path to see them all.' : '';
  const fix =
    paths.length > 0
      ? `Use one of: ${listed(paths, MOST_LISTED)}.${seeAll}`
      : 'Leave out the path: no count was found anywhere.';
  const where = unread.length > 0 ? ' in what could be read' : '';
  throw new StagecraftError([error(undefined, `There is no count at or below "${wanted}"${where}.`, fix)]);
}

const stepsOf = (text: string, separator: string): string => separator + text.replace(/^\/|\/$/g, '') + separator;

/** By its construct path or its address. Either may leave out its start, such as the stack. */
function atOrBelow(wanted: string, all: readonly Explanation[]): Explanation[] {
  const matching = (test: 'startsWith' | 'includes'): Explanation[] =>
    all.filter(
      ({ path: own, address = '' }) =>
        stepsOf(own, '/')[test](stepsOf(wanted, '/')) || stepsOf(address, '.')[test](stepsOf(wanted, '.')),
    );
  const fromTop = matching('startsWith');
  return fromTop.length > 0 ? fromTop : matching('includes');
}
