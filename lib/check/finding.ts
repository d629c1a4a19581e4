import { type Diagnostic, error } from '../diagnostics/diagnostic';

/** `token` is a token used as a plain value, and `string` is work on a string that embeds one. */
export type FindingKind = 'syntax' | 'type' | 'token' | 'string';

/** One mistake in the user's source. Plain data. */
export interface Finding {
  readonly kind: FindingKind;
  /** Relative to the project, with forward slashes. */
  readonly file: string;
  readonly line: number;
  /** The offending code, on one line. */
  readonly code: string;
  readonly message: string;
  /** What to write instead, made from the user's own code. For a compiler's error, what to do. */
  readonly replacement: string;
}

export function toDiagnostic({ kind, file, line, code, message, replacement }: Finding): Diagnostic {
  const [cause = '', ...reasons] = message.split('\n');
  const fix = kind === 'syntax' || kind === 'type' ? replacement : `Write ${replacement}`;
  return error(`${file}:${line}`, cause, fix, [...reasons, code].filter(Boolean));
}
