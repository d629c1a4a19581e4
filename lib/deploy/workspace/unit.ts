import type { EngineProblem } from '../../engine/report';
import type { StackManifest } from '../../manifest/manifest';
import type { Tracer } from '../policy/round';

export interface DeclaredVariable {
  readonly name: string;
  readonly isRequired: boolean;
  readonly isSensitive: boolean;
  /** A list, a map or an object, whose value on a command line is HCL rather than plain text. */
  readonly isComplex: boolean;
  readonly defaultValue?: unknown;
  readonly source: string | undefined;
}

/** One root of the engine with one state: a synthesized stack, or a folder of someone's HCL. */
export interface Unit {
  readonly name: string;
  readonly directory: string;
  readonly dependsOn: readonly string[];
  readonly manifest?: StackManifest;
  readonly trace?: Tracer;
  /** Does, during the first plan, the work that `trace` would otherwise do between two plans. */
  readAhead?(): void;
  variables(): Promise<readonly DeclaredVariable[]>;
  /** Whether the engine may find values for variables by itself, in files. */
  readonly hasVariableFiles: boolean;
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
