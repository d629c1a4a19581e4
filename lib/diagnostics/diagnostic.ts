import { CallSite } from './call-site';
import type { Site } from './site';

/** One thing that is wrong: its place, its cause and its fix. Plain data, so it can cross a process boundary. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning';
  /** `main.ts:17`, or a file alone. */
  readonly source?: string;
  /** The cause, as one or two sentences. */
  readonly message: string;
  /** Lines shown under the message, such as the links of a cycle. */
  readonly details?: readonly string[];
  readonly fix: string;
}

type Place = Site | string | undefined;

export function error(place: Place, message: string, fix: string, details?: readonly string[]): Diagnostic {
  const source = typeof place === 'object' ? place.source : place;
  return { severity: 'error', ...(source && { source }), message, ...(details && { details }), fix };
}

export function warning(place: Place, message: string, fix: string): Diagnostic {
  return { ...error(place, message, fix), severity: 'warning' };
}

export function formatDiagnostic({ severity, source, message, details = [], fix }: Diagnostic): string {
  const head = `${source ? `${source}: ` : ''}${severity}: ${message}`;
  const body = [...details.map((line) => `  ${line}`), ...`fix: ${fix}`.split('\n')];
  return [head, ...body.map((line) => `  ${line}`)].join('\n');
}

/** Everything that one run found wrong with the user's input. Never a fault of this package. */
export class StagecraftError extends Error {
  override readonly name = 'StagecraftError';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join('\n\n'));
  }

  /** By name, since the app and the command line may each load their own copy of the package. */
  static is(thrown: unknown): thrown is StagecraftError {
    return (thrown as Partial<StagecraftError> | null | undefined)?.name === 'StagecraftError';
  }
}

/** Stops the program at the user's current line, for a mistake after which it cannot go on. */
export function refuse(message: string, fix: string): never {
  // The user's line may be far up the stack, and this is paid only once.
  throw new StagecraftError([error(new CallSite(CallSite, Infinity), message, fix)]);
}
