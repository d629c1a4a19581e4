import path from 'node:path';
import type { StagedProgram } from '../analysis/stage';
import { portablePath, projectDirectory, realPathSoFar } from '../diagnostics/project';
import type { Assembly } from '../manifest/assembly';
import { MANIFEST_VERSION, stackDirectory } from '../manifest/manifest';
import type { RepeatRecord, StackRecord } from '../program/program';
import { writeConfiguration } from './configuration';
import { Exports, Imports } from './imports';
import { Locals } from './locals';
import { writeStackManifest } from './manifest';
import { buildTables, type Table } from './tables';

/** Writes Terraform JSON and the manifest, for a program with no errors, as they must read inside `directory`. */
export function emit(program: StagedProgram, directory: string): Assembly {
  const tables = new Map<RepeatRecord, Table>();
  const tableOf = (repeat: RepeatRecord): Table => found(tables.get(repeat));
  const namespaces = new Map<StackRecord, { locals: Locals; exports: Exports }>();
  for (const stack of program.stacks) {
    const locals = new Locals([stack.blocks, stack.outputs]);
    namespaces.set(stack.record, { locals, exports: new Exports(locals) });
    buildTables(stack, program, locals, tables);
  }

  const project = realPathSoFar(projectDirectory());
  // Readers come first: writing one tells the stacks before it what they must export.
  const texts = program.stacks.toReversed().map((stack): [string, string] => {
    const { record } = stack;
    const { locals, exports } = found(namespaces.get(record));
    const configuration = writeConfiguration(stack, {
      locals,
      exports,
      imports: new Imports(record, locals, (other) => found(namespaces.get(other)).exports),
      tableOf,
      encryptionOf: (other) => program.stacks.find((one) => one.record === other)?.encryption,
      projectPath: portablePath(path.join(directory, stackDirectory(record.name)), project),
      failingIfInstantiated: program.failingIfInstantiated,
      secretOutputs: program.secretOutputs,
    });
    return [record.name, configuration];
  });

  const stacks = program.stacks.map((stack) => writeStackManifest(stack, program, tableOf));
  const manifest = { version: MANIFEST_VERSION, stacks } as const;
  return { directory, manifest, configurations: new Map(texts.reverse()), warnings: program.diagnostics };
}

function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('The emitter was given a program that has errors.');
  return value;
}
