import { stageOf, type StagedProgram, type StagedStack } from '../../analysis/stage';
import { labelsOf } from '../../analysis/waits/causes';
import { refuse } from '../../diagnostics/diagnostic';
import { plural } from '../../diagnostics/phrases';
import { gatesOf } from '../../emit/manifest';
import type { Selector } from '../../simulate/types';
import { selectionOf } from '../selectors';
import { differences, show } from './difference';
import { analysisOf, blocksIn, scopeOf } from './subject';
import { indented, nameOf, verdict, type Verdict } from './verdict';

export function toHaveStages(subject: unknown, expected: number | readonly unknown[]): Verdict {
  const { program, stacks } = analysisOf(subject);
  const [stack, another] = stacks;
  if (!stack || another) {
    refuse(
      `Stages belong to one stack, and this app has ${stacks.length} stacks.`,
      'Pass a stack, or simulation.stack(name).',
    );
  }
  const stages = Array.from({ length: stack.stageCount }, (): string[] => []);
  for (const block of blocksIn(stack, subject)) stages[stageOf(block, stack)]?.push(block.address);
  const isNumber = typeof expected === 'number';
  const sets = stages.map((addresses) => new Set(addresses));
  const pass = isNumber ? stages.length === expected : differences(sets, expected, 'whole').length === 0;
  return verdict(pass, `have ${isNumber ? plural(expected, 'stage') : `the stages ${show(expected)}`}`, () => [
    `The stack ${stack.record.name} has ${plural(stages.length, 'stage')}:`,
    ...indented(stages.map((addresses, at) => `Stage ${at + 1}  ${addresses.join(', ')}`)),
    ...indented(waitsIn(stack, program)),
  ]);
}

function waitsIn(stack: StagedStack, program: StagedProgram): string[] {
  const late = stack.modules.flatMap(({ repeats }) =>
    repeats.flatMap((repeat) => {
      const count = program.counts.get(repeat);
      const { path, site } = repeat;
      return count?.known === 'apply' ? { path, source: site.source, waitsFor: labelsOf(count.causes, 'apply') } : [];
    }),
  );
  return [...late, ...gatesOf(stack, [], program)].map(
    ({ path, source = '', waitsFor }) => `${path} (${source}) waits for ${waitsFor.join(', ')}`,
  );
}

export function toDeployInStage(subject: unknown, selector: Selector, expected: number): Verdict {
  const found = analysisOf(subject).stacks.flatMap((stack) =>
    blocksIn(stack, subject)
      .filter(selectionOf(selector, scopeOf(subject)).hasBlock)
      .map((block) => ({ address: block.address, stage: stageOf(block, stack) + 1 })),
  );
  if (found.length === 0) {
    refuse(
      `${nameOf(selector)} finds no resource or data source here.`,
      'Give the class, the type or the address of a block in the stack that you passed to expect().',
    );
  }
  const pass = found.every(({ stage }) => stage === expected);
  return verdict(pass, `deploy ${nameOf(selector)} in stage ${expected}`, () =>
    indented(found.map(({ address, stage }) => `${address} is in stage ${stage}`)),
  );
}
