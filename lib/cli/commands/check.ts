import { toDiagnostic } from '../../check';
import { StagecraftError } from '../../diagnostics/diagnostic';
import { checkApp } from '../app/check-app';
import { checkGeneratedCode } from '../app/generated-code';
import { resolveLaunch } from '../app/launch';
import { appOf, readConfig } from '../config';
import { printDiagnostics, printJson, printResult } from '../terminal';

export interface CheckCommandOptions {
  readonly app?: string;
  readonly json?: boolean;
}

export function check(options: CheckCommandOptions): void {
  const config = readConfig();
  const stale = checkGeneratedCode(config);
  const result = checkApp(resolveLaunch(appOf(config, options.app)));
  const warnings = [...config.warnings, ...stale, ...result.warnings];
  if (result.findings.length > 0) throw new StagecraftError([...warnings, ...result.findings.map(toDiagnostic)]);
  printDiagnostics(warnings);
  if (options.json) printJson({ errors: [], warnings });
  else if (result.checked) printResult('No type errors and no misused tokens.');
}
