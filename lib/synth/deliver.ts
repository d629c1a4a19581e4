import { type Diagnostic, formatDiagnostic, StagecraftError } from '../diagnostics/diagnostic';
import { printableLines } from '../diagnostics/printable';
import type { HandedAssembly } from '../manifest/assembly';
import { writeAssembly } from '../manifest/write';
import { DEBUG_VARIABLE, HANDOVER_VARIABLE, handOverAssembly, INSIDE_APP_VARIABLE } from './handover';
import { exitWithFailure, onFatalException } from './uncaught';

/** Writes the assembly, or hands it to the command line, which writes it once the app has ended well. */
export function deliver(assembly: HandedAssembly): void {
  const handover = process.env[HANDOVER_VARIABLE];
  if (handover) {
    handOverAssembly(handover, assembly);
  } else {
    writeAssembly(assembly);
    print(assembly.warnings);
  }
}

function print(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) process.stderr.write(`${printableLines(formatDiagnostic(diagnostic))}\n\n`);
}

if (process.env[HANDOVER_VARIABLE]) process.env[INSIDE_APP_VARIABLE] = '1';

// On import, since a decorator can refuse before there is an App.
onFatalException((thrown) => {
  const handover = process.env[HANDOVER_VARIABLE];
  if (handover) exitWithFailure(handover, thrown);
  if (!StagecraftError.is(thrown) || process.env[DEBUG_VARIABLE]) return;
  print(thrown.diagnostics);
  process.exit(1);
});
