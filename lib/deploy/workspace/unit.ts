import type { EngineProblem } from '../../engine/report';
import type { DeclaredBackend, Evaluate } from '../../frontend/hcl/backend';
import type { VariableDeclaration } from '../../frontend/hcl/lower/variables';
import type { StackManifest } from '../../manifest/manifest';

/** One root of the engine with one state: a synthesized stack, or a folder of someone's HCL. */
export interface Unit {
  readonly name: string;
  readonly directory: string;
  readonly dependsOn: readonly string[];
  readonly manifest?: StackManifest;
  /** The output folder that a synthesized stack is in, which may be deleted at any time. */
  readonly outdir?: string;
  /** OpenTofu reads `.tofu` files, and Terraform does not. */
  readonly readsTofu: boolean;
  variables(): readonly VariableDeclaration[];
  /** Undefined if the configuration names none. */
  backend(evaluate: Evaluate): DeclaredBackend | undefined;
  /** Changes whenever `init` is needed, as far as that can be told without the engine. */
  initFingerprint(): string;
  /** Where the provider lock file is kept, if not in `directory`. */
  readonly lockFile?: string;
  /** Throws if the configuration is no longer the one that this run started with. */
  assertUnchanged(): void;
  /** The user's line behind a problem, if that is not the line that the engine names. */
  sourceOf(problem: EngineProblem): string | undefined;
}
