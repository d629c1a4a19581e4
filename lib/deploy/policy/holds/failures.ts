import { joinKeys } from '../../../address/address';
import { isFileSite } from '../../../diagnostics/site';
import { isLate, isProtected, type EngineProblem } from '../../../engine/report';
import { GONE_MESSAGE } from '../../../manifest/manifest';
import type { BlockRecord, NamedValue } from '../../../program/program';
import { inputsOf, selfReadersOf } from '../../../program/records';
import type { Trust } from '../forecast';
import type { BlockGraph } from '../graph';
import { isAt, isWithinSite } from '../trace';
import { Doubt } from './doubt';
import { keyName, type Holds } from './holds';

// What the errors of a plan with held counts mean.

const GONE = new RegExp(`^${GONE_MESSAGE} (\\[.*\\])$`, 's');

export const blocksAt = (problem: EngineProblem, { blocks, configuration }: BlockGraph): BlockRecord[] =>
  blocks.filter((block) => isAt(problem, block, configuration));

/** The place of an output is that of its value, and a problem may be in its precondition. */
export function isInValue(problem: EngineProblem, named: NamedValue, { configuration }: BlockGraph): boolean {
  if (named.kind !== 'output')
    return isWithinSite(problem, named.kind === 'variable' ? named.given?.site : named.site, configuration);
  const name = /^output[. ]"?([^".]+)/.exec(problem.context ?? '')?.[1];
  return named.name === name && isFileSite(named.site) && named.site.file === configuration.pathOf(problem.file ?? '');
}

/** The precondition of a construct's instance may show already that its key is gone from the real table. */
export function goneKeyIn({ detail }: EngineProblem, { counts, followers }: Holds): string | undefined {
  const [, json] = GONE.exec(detail.trim()) ?? [];
  const [path = '', ...keys] = json === undefined ? [] : (JSON.parse(json) as unknown[]).map(String);
  const count = counts.find(({ name }) => name === path);
  const isFromStaleItem = counts.some(
    (outer) => path.startsWith(`${outer.name}/`) && outer.kind === 'forEach' && !outer.itemsAreKeys,
  );
  if (!count || followers.has(path) || isFromStaleItem) return undefined;
  const own = count.kind === 'when' ? '' : (keys.pop() ?? '');
  return keyName(path, joinKeys(keys), own);
}

/** Whether the plan that knows the counts fails in the same way. */
export function isReal(problem: EngineProblem, { doubts }: Holds, graph: BlockGraph, isTrusted: Trust): boolean {
  if (isProtected(problem)) return true;
  // An index into a held repeat is exact, but the instance may not exist yet.
  const blocks = isLate(problem) || problem.summary === 'Invalid index' ? [] : blocksAt(problem, graph);
  const isExact = (block: BlockRecord): boolean =>
    isTrusted(block) &&
    !(block.repeat?.chain ?? []).some((level) => doubts.hasHeldKeys(level)) &&
    [...inputsOf(block), ...selfReadersOf(block)].every((expr) => doubts.of(expr) === Doubt.none);
  return blocks.length > 0 && blocks.every(isExact);
}
