import { createColors } from 'picocolors';
import { type Diagnostic, formatDiagnostic } from '../diagnostics/diagnostic';
import { printableLines } from '../diagnostics/printable';

export type Colors = ReturnType<typeof createColors>;

export function colorsOf(stream: NodeJS.WriteStream): Colors {
  // The default turns colours on for a pipe under CI, and an undefined argument would select it.
  return createColors(stream.isTTY ? stream.hasColors() : false);
}

/** A reader that has seen enough, as in `synth | head -1`, is no failure and must not cut the work short. */
export function ignoreClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (thrown: NodeJS.ErrnoException) => {
      // EIO is a terminal that was closed.
      if (thrown.code !== 'EPIPE' && thrown.code !== 'EIO') throw thrown;
    });
  }
}

export function printResult(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(document: object): void {
  printResult(JSON.stringify(document, null, 2));
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const colors = colorsOf(process.stderr);
  for (const diagnostic of diagnostics) {
    const label = `${diagnostic.severity}:`;
    const paint = diagnostic.severity === 'error' ? colors.red : colors.yellow;
    const text = printableLines(formatDiagnostic(diagnostic))
      .replace(label, colors.bold(paint(label)))
      .replace(/(?<=^ {2})fix:/m, colors.cyan);
    process.stderr.write(`${text}\n\n`);
  }
}
