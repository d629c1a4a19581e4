import isEqual from 'lodash/isEqual';
import once from 'lodash/once';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { projectDirectory } from '../../../diagnostics/project';
import { raw } from '../../../expr/syntax/build';
import { wrongInputsOf } from '../../../program/module-inputs';
import type { BlockRecord, StackOverride } from '../../../program/program';
import type { Draft } from '../../../program/records';
import { configurationFiles } from '../read/folder';
import { installedByGet } from '../read/installed';
import type { Caller } from './module';
import { ModuleTree } from './tree';

/** Opens the `Module` constructs of a stack. `workingDirectory` is the stack's folder in the output. */
export function lowerCalls(
  calls: readonly Draft<BlockRecord>[],
  stackOverrides: readonly StackOverride[],
  workingDirectory: string | undefined,
  diagnostics: Diagnostic[],
): void {
  const tree = new ModuleTree(once(installedByGet), true, workingDirectory);
  const project = { directory: projectDirectory(), folder: undefined, keys: [], outer: undefined };
  for (const block of calls) {
    const moved = block.overrides.find(({ path: [name] }) => name === 'source' || name === 'version');
    if (!moved) tree.open({ block, inputs: inputsOf(block) }, project);
    else
      tree.leaveUnread(
        block,
        error(
          block.site,
          'An override changes where this module comes from.',
          'Give the source and the version to the Module itself.',
        ),
      );
  }
  // Only warnings, since the engine may install another version of the module.
  const wrongInputs = calls.flatMap((block) => {
    const found = wrongInputsOf(block).map((one): Diagnostic => ({ ...one, severity: 'warning' }));
    return found.length > 0 && hasCertainInputs(block, stackOverrides) ? found : [];
  });
  diagnostics.push(...tree.unread, ...wrongInputs);
}

/** Not if the stack overrides the call, or if the two engines read different files of the module. */
function hasCertainInputs({ name, call }: BlockRecord, stackOverrides: readonly StackOverride[]): boolean {
  const directory = call?.module?.directory;
  return (
    directory !== undefined &&
    !stackOverrides.some(({ path: [kind, called = name] }) => kind === 'module' && called === name) &&
    isEqual(configurationFiles(directory, true), configurationFiles(directory, false))
  );
}

/** An input of which an override changes a part is known only to the engine, from what both give. */
function inputsOf({ args, overrides, site }: BlockRecord): Caller['inputs'] {
  const values = new Map(args);
  for (const { path, value } of overrides) {
    const name = String(path[0]);
    if (path.length > 1) values.set(name, raw([values.get(name) ?? '', value ?? '']));
    else if (value) values.set(name, value);
    else values.delete(name);
  }
  return new Map([...values].map(([name, value]) => [name, { value, site }]));
}
