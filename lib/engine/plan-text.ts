import { stripVTControlCharacters } from 'node:util';
import uniqBy from 'lodash/uniqBy';
import { ADDRESS } from '../address/address';
import type { Change, EngineProblem } from './report';

// A plan is read from its text, because the engine cannot give both that and JSON in one run, and a run may take minutes.
// A value's own lines are always indented further, so none can pass for one of these.
const HEADING = new RegExp(`^ {1,2}# (${ADDRESS}) (?:\\(deposed object \\w+\\) )?(.*)$`, 'gm');
const ACTIONS: readonly (readonly [RegExp, Change['action']])[] = [
  [/be replaced/, 'replace'],
  [/^will be destroyed/, 'delete'],
  [/^will be created/, 'create'],
  [/^will be updated/, 'update'],
  [/^will be read/, 'read'],
  [/^will be imported/, 'import'],
  [/^has moved to/, 'move'],
  [/^will (no longer be managed|be removed from)/, 'forget'],
];
const PROGRESS = new RegExp(`^(?:${ADDRESS}(?: \\(deposed object \\w+\\))?: |(?:Acquiring|Releasing) state lock)`);
const PROBLEM_START = /^(Error|Warning): (.*)$/;
/** Without colours nothing marks the end of a warning that comes before the plan, so these two do. */
const PLAN_START =
  /^(?:\w+ (?:used the selected providers|will perform the following|planned the following)|No changes\.|Planning failed\.|Changes to Outputs:$|Note: Objects have changed)/;
const FIRST_STEP = /^Acquiring state lock|: (?:Refreshing state|Reading|Preparing import|Opening)\.\.\./;
const FRAME = /^[│╷╵] ?/;
const LOCATION = /^ {2}on (.+?) line (\d+)(?:, in (.+))?:$/m;
const SUBJECT = new RegExp(`^ {2}with (${ADDRESS}),$`, 'm');
const REMOVED_OUTPUT = /^ {2}- (\S+) +=/gm;

export function changesIn(text: string): Change[] {
  return [...stripVTControlCharacters(text).matchAll(HEADING)].flatMap(([, address = '', rest = '']) => {
    const action = ACTIONS.find(([phrase]) => phrase.test(rest))?.[1];
    return action ? { address: action === 'move' ? rest.slice('has moved to '.length) : address, action } : [];
  });
}

export const namesDeposed = (text: string): boolean =>
  /^ {1,2}# .* \(deposed object \w+\) /m.test(stripVTControlCharacters(text));

export function removedOutputsIn(text: string): string[] {
  const [, outputs = ''] = stripVTControlCharacters(text).split(/^Changes to Outputs:$/m);
  return [...outputs.matchAll(REMOVED_OUTPUT)].map(([, name = '']) => name);
}

export const isProgress = (line: string): boolean => PROGRESS.test(stripVTControlCharacters(line));

/** Parts what the engine printed into its result and the problems around it. A warning may be printed on both sides. */
export function splitProblems(output: string): { text: string; problems: EngineProblem[] } {
  const result: string[] = [];
  const blocks: string[][] = [];
  let block: string[] | undefined;
  let hasResult = false;
  for (const line of output.split('\n')) {
    const bare = stripVTControlCharacters(line);
    const plain = bare.replace(FRAME, '');
    if (PROBLEM_START.test(plain)) blocks.push((block = []));
    const isEarlyWarning = !hasResult && block?.[0]?.startsWith('Warning');
    if (isEarlyWarning && !FRAME.test(bare) && (PLAN_START.test(bare) || FIRST_STEP.test(bare))) block = undefined;
    if (block) block.push(plain);
    else if (!FRAME.test(bare) && !PROGRESS.test(bare)) {
      result.push(line);
      hasResult ||= PLAN_START.test(bare);
    }
  }
  const problems = uniqBy(blocks.map(problemOf), (problem) => (problem.severity === 'error' ? problem : problem.text));
  return { text: result.join('\n').replace(/^\s*\n|\s+$/g, ''), problems };
}

function problemOf(lines: readonly string[]): EngineProblem {
  const text = lines.join('\n').trim();
  const [, label, summary = ''] = PROBLEM_START.exec(lines[0] ?? '') ?? [];
  const [, file, line, context] = LOCATION.exec(text) ?? [];
  const paragraphs = text.split('\n\n').slice(1);
  return {
    severity: label === 'Error' ? 'error' : 'warning',
    summary,
    detail: paragraphs.slice(file === undefined ? 0 : 1).join('\n\n'),
    address: SUBJECT.exec(text)?.[1],
    file,
    line: line === undefined ? undefined : Number(line),
    context,
    text,
  };
}
