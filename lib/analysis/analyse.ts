import type { Program } from '../program/program';
import { link } from './link';
import { resolve, type ResolveOptions } from './resolve/resolve';
import { stage, type StagedProgram } from './stage';

/** Finds a program's references, counts and stages. It throws nothing: what is wrong is among the diagnostics. */
export const analyseProgram = (program: Program, options?: ResolveOptions): StagedProgram =>
  stage(resolve(link(program), options));
