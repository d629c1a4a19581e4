import path from 'node:path';
import type { Diagnostic } from '../../../diagnostics/diagnostic';
import { stackDirectory } from '../../../manifest/manifest';
import { extrasOf } from '../extras';
import type { Contents } from './contents';

/** Gives each `Module` of a stack the program of the module that it calls, or the reason why that cannot be read. */
export function openModules({ record, blocks }: Contents, outdir: string | undefined, diagnostics: Diagnostic[]): void {
  const calls = blocks.filter(({ call }) => call?.source);
  if (calls.length === 0) return;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An app with no module loads no HCL parser.
  const { lowerCalls } = require('../../hcl/lower/calls') as typeof import('../../hcl/lower/calls');
  const workingDirectory = outdir && path.join(outdir, stackDirectory(record.name));
  lowerCalls(calls, extrasOf(record, 'overrides'), workingDirectory, diagnostics);
}
