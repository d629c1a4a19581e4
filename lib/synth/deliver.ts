import { type Diagnostic, formatDiagnostic, StagecraftError } from '../diagnostics/diagnostic';
import { printableLines } from '../diagnostics/printable';
import type { Assembly } from '../manifest/assembly';
import { writeAssembly } from '../manifest/write';
import { HANDOVER_VARIABLE, handOverAssembly, handOverFailure } from './handover';
import { DEBUG_VARIABLE, onFatalException, toFailure } from './uncaught';

/** Writes the assembly, or hands it to the command line, which writes it once the app has ended well. */
export function deliver(assembly: Assembly): void {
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

// On import, since a decorator can refuse before there is an App. Every other error is left to Node.
onFatalException((thrown) => {
  if (!StagecraftError.is(thrown) || process.env[DEBUG_VARIABLE]) return;
  const handover = process.env[HANDOVER_VARIABLE];
  if (handover) handOverFailure(handover, toFailure(thrown));
  else print(thrown.diagnostics);
  process.exit(1);
});
