import type { Diagnostic } from '../diagnostics/diagnostic';
import type { Manifest } from './manifest';

/** The result of a synthesis, in memory. */
export interface Assembly {
  /** The absolute folder that it is made for: the configurations hold paths relative to it. */
  readonly directory: string;
  readonly manifest: Manifest;
  /** The text of each stack's `main.tf.json`, by stack name. */
  readonly configurations: ReadonlyMap<string, string>;
  readonly warnings: readonly Diagnostic[];
}
