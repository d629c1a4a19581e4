import { traceOf } from '../judge/trace';
import { awaitedBy, blockNamed, findBlock, hasLateRepeat, headOf, isSingle, stagesOf } from '../model/program';
import { parseState } from '../run/state';
import type { Comparison } from '../run/steps';

/** What a comparison put to the test. A block counts only if the twin did something to it. */
export function featuresOf({ step, kind, program, start, twin, staged }: Comparison): Set<string> {
  const features = new Set(step.edits.map((edit) => `edit: ${edit}`));
  const note = (feature: string, applies: unknown) => applies && features.add(feature);
  const { operations } = traceOf(twin, parseState(start.state));
  const operationsOn = (name: string) =>
    operations.filter(({ address }) => /terraform_data\.(\w+)/.exec(address)![1] === name);
  const isWritten = (name: string) => operationsOn(name).some(({ action }) => action !== 'delete');

  note(`mishap: ${kind}`, kind !== 'deploy');
  note('mishap: prevent_destroy that allows the change', kind === 'deploy' && program.protected);
  note(`mishap: ${step.mishap?.kind}, with rounds left`, staged?.wasResumed);
  note(`stages: ${stagesOf(program)}`, true);
  note(
    'a count is unknown in the first plan',
    program.blocks.some((block) => block.repeat?.sources.some(isWritten)),
  );

  for (const block of program.blocks) {
    const own = operationsOn(block.name);
    if (own.length === 0) continue;
    const replacements = own.flatMap((deletion) => {
      const creation = own.find(({ action, address }) => action === 'create' && address === deletion.address);
      return deletion.action === 'delete' && creation ? [{ isCreatedFirst: creation.start < deletion.start }] : [];
    });
    const isAwaited = program.blocks.some((other) => awaitedBy(program, other).has(block.name));
    const role = isAwaited ? 'producer' : isSingle(block) ? 'single' : 'instance';
    const head = headOf(program, block);

    note(`repeat: ${block.parent ? 'nested ' : ''}${block.repeat?.kind}`, block.repeat);
    note('repeat: sibling', block.parent && !block.repeat);
    note('module: with a late repeat of its own', block.asModule && hasLateRepeat(block));
    note(
      `module: late repeat inside a ${hasLateRepeat(head) ? 'late' : 'static'} one`,
      block.parent && block.repeat && head.asModule,
    );
    note(`${role}: replaced`, replacements.length > 0);
    note(
      `${role}: updated`,
      own.some(({ action }) => action === 'update'),
    );
    note(
      `create_before_destroy: ${block.createBeforeDestroy ? 'own' : 'inherited'}`,
      replacements.some(({ isCreatedFirst }) => isCreatedFirst),
    );
    for (const use of block.uses) {
      note(
        `reader of a whole repeat: ${use.reads}`,
        use.block !== block.parent && !isSingle(blockNamed(program, use.block)),
      );
      const cause = operationsOn(use.block).some(({ action }) => action === 'update') ? 'updated' : 'replaced';
      note(
        `replace_triggered_by: ${role}, by something ${cause}`,
        use.how === 'replace_triggered_by' && replacements.length > 0 && isWritten(use.block),
      );
    }
  }
  note(
    'a removed block is deleted',
    start.instances.some(({ block }) => !findBlock(program, block)),
  );
  return features;
}
