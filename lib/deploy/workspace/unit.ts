import type { EngineProblem } from '../../engine/report';
import type { VariableDeclaration } from '../../frontend/hcl/lower/variables';
import type { StackManifest } from '../../manifest/manifest';

/** One root of the engine with one state: a synthesized stack, or a folder of someone's HCL. */
export interface Unit {
  readonly name: string;
  readonly directory: string;
  readonly dependsOn: readonly string[];
  readonly manifest?: StackManifest;
  /** OpenTofu reads `.tofu` files, and Terraform does not. */
  readonly readsTofu: boolean;
  variables(): readonly VariableDeclaration[];
  /** Changes whenever `init` is needed. Undefined if it is needed now. */
  initFingerprint(): string | undefined;
  /** Where the provider lock file is kept, if not in `directory`. */
  readonly lockFile?: string;
  /** Whether the engine's lock on this state also shuts out other states of the same backend. */
  readonly sharesLock?: boolean;
  /** Throws if the configuration is no longer the one that this run started with. */
  assertUnchanged(): void;
  /** The user's line behind a problem, if that is not the line that the engine names. */
  sourceOf(problem: EngineProblem): string | undefined;
}
