import fs from 'node:fs';
import path from 'node:path';
import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import type { Config } from '../config';

/** The warnings about generated code that is out of date. Throws if nothing may be deployed from it. */
export function checkGeneratedCode({ exists, providers = [], modules = [] }: Config): Diagnostic[] {
  // A project with no generated code does not pay for loading the comparison.
  const hasAny = providers.length + modules.length > 0 || fs.existsSync(path.join(projectDirectory(), '.gen'));
  if (!exists || !hasAny) return [];
  const { staleness } = require('../../codegen/staleness') as typeof import('../../codegen/staleness');
  const found = staleness(providers, modules);
  if (found.some(({ severity }) => severity === 'error')) throw new StagecraftError(found);
  return found;
}
