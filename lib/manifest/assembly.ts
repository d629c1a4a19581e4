import type { Diagnostic } from '../diagnostics/diagnostic';
import type { AssetRecipe } from './assets/record';
import type { Insight } from './insight';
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

/** All that goes into the output folder. */
export interface WritableAssembly extends Assembly {
  readonly assets?: readonly AssetRecipe[];
}

/** What the app hands to the command line. The extras come only when it asks, and never reach the output folder. */
export interface HandedAssembly extends WritableAssembly {
  readonly previews?: Previews;
  readonly insight?: Insight;
  /** The result of `synth simulate`, as JSON text. */
  readonly simulation?: string;
  readonly environmentReads?: readonly EnvironmentRead[];
}

export interface EnvironmentRead {
  readonly name: string;
  readonly value: string | undefined;
  /** By name, in the app's own code. */
  readonly isDirect: boolean;
}

/** By stack name. Each block comes after those that it needs. */
export type Previews = Readonly<Record<string, readonly BlockPreview[]>>;

/** A block that the engine may be unable to plan until something else is applied. */
export interface BlockPreview {
  readonly address: string;
  readonly source: string | undefined;
  /** Its direct dependencies, among the blocks that have a preview. */
  readonly needs: readonly string[];
  /** The other stacks that it, its repeat or its provider reads. */
  readonly upstream: readonly string[];
  readonly arguments: readonly ArgumentPreview[];
}

export interface ArgumentPreview {
  readonly name: string;
  /** Plain data for any one instance, with `<a placeholder>` for each late part. Absent if it is hidden. */
  readonly value?: unknown;
  /** `unchecked` if there is no schema to say whether it is a secret. */
  readonly hidden?: 'sensitive' | 'unchecked' | 'unknown';
  /** The attributes, variables and repeats that its late parts are made from. Names alone, so never a secret. */
  readonly reads: readonly string[];
}
