import type { Diagnostic } from '../../../diagnostics/diagnostic';
import { toPlain } from '../../../expr/eval/plain';
import { constantOf } from '../../../program/constants';
import type { StackRecord } from '../../../program/program';
import { clash, findClashes } from './clashes';
import type { Contents } from './contents';

export function checkStackNames(stacks: readonly Contents[], diagnostics: Diagnostic[]): void {
  // Some file systems ignore case, and two stacks would then share a state.
  const clashes = findClashes(
    stacks.map((stack) => stack.record),
    (stack) => stack.name.toLowerCase(),
  );
  for (const [first, second] of clashes) {
    diagnostics.push(clash(first, second, `both give the stack name "${second.name}"`, 'Change one of the ids.'));
  }
  // The default state is named after its stack, so that clash has just been reported.
  if (clashes.length > 0) return;
  for (const [first, second] of findClashes(
    stacks.map((stack) => stack.record),
    stateOf,
  )) {
    const fix =
      'Give each its own place in the backend, such as a key for s3, a schemaName for pg or a path for local.';
    diagnostics.push(clash(first, second, 'have the same backend settings, so they would share one state', fix));
  }
}

/** A setting that is not a constant is reported elsewhere, and matches no other. */
function stateOf({ name, backend }: StackRecord): string {
  const settings = [...backend.config].map(([setting, expr]) => {
    const value = constantOf(expr, '.');
    return JSON.stringify(value ? [setting, toPlain(value)] : name);
  });
  return [backend.type, ...settings.sort()].join();
}

export function checkNames({ blocks, variables, outputs, providers }: Contents, diagnostics: Diagnostic[]): void {
  const named = [...blocks, ...variables, ...outputs];
  // Names are quicker to compare than addresses, which have yet to be joined.
  const mayClash = new Set(named.map(({ name }) => name)).size < named.length;
  for (const [first, second] of findClashes(mayClash ? named : [], ({ address }) => address)) {
    const fix = 'Change one of the ids, or give one a logicalId.';
    diagnostics.push(clash(first, second, `both give the name ${second.address}`, fix));
  }
  for (const [first, second] of findClashes(providers, (provider) => provider.address)) {
    const fix = 'Give one another alias, and pass it to its resources as their provider.';
    diagnostics.push(clash(first, second, `both configure the provider ${second.address}`, fix));
  }
  const withSource = providers.filter((provider) => provider.source !== undefined);
  for (const [first, second] of findClashes(withSource, (provider) => provider.name)) {
    if (first.source?.toLowerCase() === second.source?.toLowerCase()) continue;
    const fix = 'Give both the same source, or one of them another name.';
    diagnostics.push(clash(first, second, `give the provider ${second.name} different sources`, fix));
  }
}
