import { stripVTControlCharacters } from 'node:util';
import uniqBy from 'lodash/uniqBy';
import { ADDRESS } from '../address/address';
import type { Change, EngineProblem } from './report';

// The text is for people. Decisions come from the plan's JSON, except where `onlyAdditionsIn` can spare a start of the engine.

/** A value's own lines are always indented further. A remark on a heading is in parentheses. */
const HEADING = /^ {1,2}# (?!\()(.*)$/gm;
const HEADING_ADDRESS = new RegExp(`^ {1,2}# (${ADDRESS}) (\\(deposed )?`);
const ADDITION = new RegExp(`^(${ADDRESS}) will be (created|imported|read during apply)$`);
const TOTALS = /^Plan: .*$/gm;
const HARMLESS_TOTALS =
  /^Plan: (?:(\d+) to import, )?(\d+) to add, 0 to change, 0 to destroy\.(?: Actions: \d+ to invoke\.)?$/;
const REFRESH = /: Refreshing state\.\.\./g;
const PROGRESS = new RegExp(`^(?:${ADDRESS}(?: \\(deposed object \\w+\\))?: |(?:Acquiring|Releasing) state lock)`);
const PROBLEM_START = /^(Error|Warning): (.*)$/;
/** Without colours nothing marks the end of a warning that comes before the plan, so these two do. */
const PLAN_START =
  /^(?:\w+ (?:used the selected providers|will perform the following|planned the following)|No changes\.|Planning failed\.|Changes to Outputs:$|Note: Objects have changed)/;
const FIRST_STEP = /^Acquiring state lock|: (?:Refreshing state|Reading|Preparing import|Opening)\.\.\./;
const FRAME = /^[│╷╵] ?/;
const LOCATION = /^ {2}on (.+?) line (\d+)(?:, in (.+))?:$/m;
const SUBJECT = new RegExp(`^ {2}with (${ADDRESS}),$`, 'm');
const REMOVED_OUTPUT = /^ {2}- \S+ +=/m;

/** A plan that changes and deletes nothing, and removes no output. */
export interface Additions {
  readonly changes: readonly Change[];
  /** How many objects of the state it refreshed. */
  readonly refreshed: number;
}

/** From all that `plan` printed. Undefined unless every heading is an addition, and the engine's totals agree. */
export function onlyAdditionsIn(output: string): Additions | undefined {
  const text = stripVTControlCharacters(output);
  const changes: Change[] = [];
  for (const [, heading = ''] of text.matchAll(HEADING)) {
    const [, address, phrase] = ADDITION.exec(heading) ?? [];
    if (address === undefined) return undefined;
    changes.push({ address, action: phrase === 'created' ? 'create' : phrase === 'imported' ? 'import' : 'read' });
  }
  const [totals, another] = text.match(TOTALS) ?? [];
  const [isHarmless, imported = 0, added = 0] = HARMLESS_TOTALS.exec(totals ?? '') ?? [];
  const countOf = (action: Change['action']): number => changes.filter((change) => change.action === action).length;
  const agrees = isHarmless
    ? Number(imported) === countOf('import') && Number(added) === countOf('create')
    : totals === undefined && changes.length === 0 && /^Changes to Outputs:$/m.test(text);
  if (!agrees || another !== undefined || REMOVED_OUTPUT.test(text)) return undefined;
  return { changes, refreshed: text.match(REFRESH)?.length ?? 0 };
}

/** The text without some objects, and then without its totals. For showing only. */
export function withoutObjects(text: string, isLeftOut: (address: string, isDeposed: boolean) => boolean): string {
  const kept: string[] = [];
  let isSkipping = false;
  let hasSkipped = false;
  for (const line of text.split('\n')) {
    const plain = stripVTControlCharacters(line);
    const [, address, deposed] = HEADING_ADDRESS.exec(plain) ?? [];
    if (address !== undefined) isSkipping = isLeftOut(address, deposed !== undefined);
    hasSkipped ||= isSkipping;
    const isGap = hasSkipped && plain === '' && stripVTControlCharacters(kept.at(-1) ?? '') === '';
    if (!isSkipping && !isGap && !(hasSkipped && plain.startsWith('Plan: '))) kept.push(line);
    // This closes an object's body.
    if (plain === '    }') isSkipping = false;
  }
  return kept.join('\n').trimEnd();
}

export function withoutOutputs(text: string): string {
  const lines = text.split('\n');
  const start = lines.findIndex((line) => stripVTControlCharacters(line) === 'Changes to Outputs:');
  return start < 0 ? text : lines.slice(0, start).join('\n');
}

export const isProgress = (line: string): boolean => PROGRESS.test(stripVTControlCharacters(line));

/**
 * Parts what the engine printed into its result and the problems around it. A warning may be printed on both sides.
 * Errors go to standard error alone, so in standard output what looks like one is the message of a warning.
 */
export function splitProblems(
  output: string,
  holds: 'warnings' | 'errors' = 'errors',
): { text: string; problems: EngineProblem[] } {
  const result: string[] = [];
  const blocks: string[][] = [];
  let block: string[] | undefined;
  let hasResult = false;
  for (const line of output.split('\n')) {
    const bare = stripVTControlCharacters(line);
    const plain = bare.replace(FRAME, '');
    if (PROBLEM_START.test(plain) && (holds === 'errors' || plain.startsWith('Warning'))) blocks.push((block = []));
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
