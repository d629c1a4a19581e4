import { stageOf } from '../../analysis/stage';
import { refuse } from '../../diagnostics/diagnostic';
import { plural } from '../../diagnostics/phrases';
import type { Selector } from '../../simulate/types';
import { matcherOf } from '../simulate';
import { differences, show } from './difference';
import { analysisOf, manifestsOf, scopeOf } from './subject';
import { indented, nameOf, verdict, type Verdict } from './verdict';

export function toHaveStages(subject: unknown, expected: number | readonly unknown[]): Verdict {
  const analysis = analysisOf(subject);
  const [stack, ...others] = manifestsOf(analysis);
  if (!stack || others.length > 0) {
    refuse(
      `Stages belong to one stack, and this app has ${analysis.stacks.length}.`,
      'Pass a stack, or simulation.stack(name).',
    );
  }
  // The guard of a claim is not the user's, and its name is no part of a test.
  const declared = new Set(analysis.stacks.flatMap(({ blocks }) => blocks.map((block) => block.address)));
  const stages = stack.stages.map(({ resources }) => resources.filter((address) => declared.has(address)));
  const isNumber = typeof expected === 'number';
  const sets = stages.map((addresses) => new Set(addresses));
  const pass = isNumber ? stages.length === expected : differences(sets, expected, 'whole').length === 0;
  const waiting = [...stack.counts.filter((count) => count.known === 'apply'), ...(stack.gates ?? [])];
  return verdict(pass, `have ${isNumber ? plural(expected, 'stage') : `the stages ${show(expected)}`}`, () => [
    `The stack ${stack.name} has ${plural(stages.length, 'stage')}:`,
    ...indented(stages.map((addresses, at) => `Stage ${at + 1}  ${addresses.join(', ')}`)),
    ...indented(waiting.map(({ path, source, waitsFor }) => `${path} (${source}) waits for ${waitsFor.join(', ')}`)),
  ]);
}

export function toDeployInStage(subject: unknown, selector: Selector, expected: number): Verdict {
  const found = analysisOf(subject).stacks.flatMap((stack) =>
    stack.blocks
      .filter(matcherOf(selector, scopeOf(subject)))
      .map((block) => ({ address: block.address, stage: stageOf(block, stack) + 1 })),
  );
  if (found.length === 0) {
    refuse(`${nameOf(selector)} finds no resource or data source here.`, 'Check the selector, and the stack.');
  }
  const pass = found.every(({ stage }) => stage === expected);
  return verdict(pass, `deploy ${nameOf(selector)} in stage ${expected}`, () =>
    indented(found.map(({ address, stage }) => `${address} is in stage ${stage}`)),
  );
}
