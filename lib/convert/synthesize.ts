import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { register } from 'tsx/cjs/api';
import type { StagedProgram } from '../analysis/stage';
import { StagecraftError, type Diagnostic } from '../diagnostics/diagnostic';
import { PROGRAM_OF_APP } from '../synth/handover';
import type { Synthesized } from './compare/construct-side';
import { STACK_FILE } from './print/stack';

export interface Synthesis extends Synthesized {
  readonly program: StagedProgram;
  readonly outdir: string;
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
    const { secretOutputs } = program;
    return { program, stack, secretOutputs, outdir: app.outdir, addresses: testing.addressesOf(app) };
  } catch (thrown) {
    if (!StagecraftError.is(thrown)) throw thrown;
    const errors = thrown.diagnostics.filter(({ severity }) => severity === 'error');
    throw new StagecraftError(errors.map((one) => asRefusal(one, directory)));
  } finally {
    unregister();
  }
}

/** The file that it names is about to be removed, so its line is shown instead. */
function asRefusal(found: Diagnostic, directory: string): Diagnostic {
  const [, file, line] = /^(.*\.ts):(\d+)$/.exec(found.source ?? '') ?? [];
  if (file === undefined) return found;
  const lines = fs.readFileSync(path.join(directory, file), 'utf8').split('\n');
  return {
    ...found,
    source: undefined,
    message: `This root cannot be converted, because synthesis refuses its TypeScript form. ${found.message}`,
    details: lines.slice(Number(line) - 1, Number(line) + 3),
    fix: 'If the engine refuses the root too, mend the root. Otherwise convert without --constructs, or take that block out of a copy of the root and convert the copy.',
  };
}
