import { copyOf, fitted } from './model/fit';
import { findBlock, type Block } from './model/program';
import type { Step } from './model/series';

const OPTIONS = ['createBeforeDestroy', 'itemReplaces', 'hasOutput', 'moved', 'asModule'] as const;

/**
 * Makes a series smaller for as long as `fails` holds, asking it at most `tries` times. The failure is in the last step.
 * After a success it goes on from the same place in the list of simplifications, and ends when a whole pass finds none.
 */
export async function shrink(original: Step[], fails: (steps: Step[]) => Promise<boolean>, tries = 60) {
  let steps = original;
  const seen = new Set([JSON.stringify(steps)]);
  for (let at = 0, isProgressing = false; tries > 0;) {
    const candidate = simplerThan(steps)[at];
    if (!candidate) {
      if (!isProgressing) break;
      [at, isProgressing] = [0, false];
      continue;
    }
    const text = JSON.stringify(candidate);
    const isWorthTrying = !seen.has(text) && candidate.every(({ program }) => program.blocks.length > 0);
    seen.add(text);
    if (isWorthTrying) tries--;
    if (isWorthTrying && (await fails(candidate))) [steps, isProgressing] = [candidate, true];
    else at++;
  }
  return steps;
}

/** The largest cuts come first. */
function simplerThan(steps: Step[]): Step[][] {
  const changed = (change: (step: Step, index: number) => unknown) =>
    copyOf(steps).map((step, index) => {
      change(step, index);
      return { ...step, program: fitted(step.program) };
    });
  const inBlock = (name: string, change: (block: Block) => unknown) =>
    changed(({ program }) => program.blocks.filter((block) => block.name === name).forEach(change));

  const blocks = steps.flatMap(({ program }) => program.blocks);
  const names = [...new Set(blocks.map(({ name }) => name))].reverse();
  const versionsOf = (name: string) => blocks.filter((block) => block.name === name);
  const listsOf = (block: Block) => [block.items ?? [], ...Object.values(block.repeat?.entries ?? {})];
  const distinct = (name: string, pick: (block: Block) => string[]) => [...new Set(versionsOf(name).flatMap(pick))];

  return [
    steps.slice(-2),
    ...steps.slice(0, -1).map((_, index) => steps.toSpliced(index, 1)),
    ...steps.map((_, at) => changed((step, index) => index === at && delete step.mishap)),
    ...names.map((name) =>
      changed(({ program }) => (program.blocks = program.blocks.filter((block) => block.name !== name))),
    ),
    changed(({ program }) => program.blocks.forEach((block) => (block.home = 0))),
    changed((step) => delete step.taint),
    ...names.flatMap((name) => [
      ...distinct(name, ({ uses }) => uses.map((use) => use.block)).map((used) =>
        inBlock(name, (block) => (block.uses = block.uses.filter((use) => use.block !== used))),
      ),
      ...OPTIONS.filter((option) => versionsOf(name).some((block) => block[option])).map((option) =>
        inBlock(name, (block) => delete block[option]),
      ),
      // Undoes the edits of one field.
      ...(['note', 'version', 'items'] as const).map((field) => {
        const first = steps.map(({ program }) => findBlock(program, name)?.[field]).find((one) => one !== undefined);
        return inBlock(name, (block) => field in block && Object.assign(block, { [field]: first }));
      }),
      ...distinct(name, (block) => listsOf(block).flat()).map((item) =>
        inBlock(name, (block) =>
          listsOf(block).forEach((list) => list.includes(item) && list.splice(list.indexOf(item), 1)),
        ),
      ),
    ]),
  ];
}
