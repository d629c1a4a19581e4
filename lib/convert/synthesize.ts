import { createRequire } from 'node:module';
import path from 'node:path';
import { register } from 'tsx/cjs/api';
import type { StagedProgram } from '../analysis/stage';
import type { Diagnostic } from '../diagnostics/diagnostic';
import { PROGRAM_OF_APP } from '../synth/handover';
import type { Synthesized } from './compare/construct-side';
import { STACK_FILE } from './print/stack';

export interface Synthesis extends Synthesized {
  readonly program: StagedProgram;
  readonly outdir: string;
  readonly warnings: readonly Diagnostic[];
  /** For the refactoring guard. */
  readonly addresses: unknown;
}

type Library = { App: new () => { outdir: string } & Record<symbol, () => StagedProgram> };
type Testing = { addressesOf(app: object): unknown };
type Stacks = Record<string, new (app: object, id: string) => unknown>;

/** Runs the stack that has just been written, with the copy of this package that the project itself will load. */
export function synthesize(directory: string, className: string, stackName: string): Synthesis {
  const load = createRequire(path.join(directory, 'main.ts'));
  const { App } = load('stagecraft') as Library;
  const testing = load('stagecraft/testing') as Testing;
  // So that each block knows its line in the TypeScript.
  process.setSourceMapsEnabled(true);
  const unregister = register();
  try {
    const app = new App();
    const Stack = (load(`./${STACK_FILE}.ts`) as Stacks)[className];
    if (Stack) new Stack(app, stackName);
    const program = app[Symbol.for(PROGRAM_OF_APP)]?.();
    const [stack] = program?.stacks ?? [];
    if (!program || !stack) throw new Error('The printed code has made no stack.');
    const { secretOutputs, diagnostics: warnings } = program;
    return { program, stack, secretOutputs, warnings, outdir: app.outdir, addresses: testing.addressesOf(app) };
  } finally {
    unregister();
  }
}
