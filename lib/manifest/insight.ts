import type { Known } from './manifest';

/** What `synth explain` and `synth graph` show. It goes from the app to the command line, never to the output folder. */
export interface Insight {
  readonly explanations: readonly Explanation[];
  readonly blocks: readonly GraphBlock[];
}

/** Why a count is known when it is. */
export interface Explanation {
  readonly path: string;
  readonly known?: Known;
  readonly pass?: number;
  readonly value?: number;
  readonly min?: number;
  readonly max?: number;
  readonly waitsFor: readonly string[];
  /** From the count back to what decides it. */
  readonly chain: readonly Link[];
  /** For a late count: the step at which the shape was lost, and the change that would remove the stage. */
  readonly lost?: { readonly source: string | undefined; readonly reason: string; readonly remedy: string };
}

export interface Link {
  readonly source: string | undefined;
  readonly step: string;
  /** The pass of `resolve` that settled it. */
  readonly pass?: number;
}

export interface GraphBlock {
  readonly stack: string;
  readonly address: string;
  /** The ids of its construct path, below the stack. */
  readonly path: readonly string[];
  /** From 1. */
  readonly stage: number;
  /** Of its innermost repeat: the number of instances, or null if that is not proved. Absent if it is not repeated. */
  readonly instances?: number | null;
  /** The blocks that it reads or depends on, by their position in the list. */
  readonly needs: readonly number[];
  /** Those among them that put it in a later stage. */
  readonly waitsFor: readonly number[];
}
