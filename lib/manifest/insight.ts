import type { Known, UnreadModule } from './manifest';

/** What `synth explain` and `synth graph` show. It goes from the app to the command line, never to the output folder. */
export interface Insight {
  readonly explanations: Explanations;
  readonly blocks: readonly GraphBlock[];
}

export interface Explanations {
  readonly counts: readonly Explanation[];
  readonly unread: readonly UnreadModule[];
  /** How many stages the first deploy of each takes, at most. */
  readonly stacks: readonly { readonly name: string; readonly stages: number }[];
}

/** Why a count is known when it is. */
export interface Explanation {
  readonly path: string;
  /** Only a count in HCL, or one that reads HCL, can be `never` known, or `undetermined` for the reason in `note`. */
  readonly known: Known | 'never' | 'undetermined';
  /** Also says that a proved count is a sum over the repeats around it. */
  readonly note?: string;
  readonly pass?: number;
  readonly value?: number;
  readonly min?: number;
  readonly max?: number;
  readonly waitsFor: readonly string[];
  readonly source: string | undefined;
  readonly stack: string;
  /** In HCL: the block that it is written on. */
  readonly address?: string;
  /** The call of the module that it is in. */
  readonly module?: string;
  /** The path of a late repeat around it, if it waits for nothing more than that one does. */
  readonly inherits?: string;
  /** From the count back to what decides it: one of `waitsFor`, if there are any. */
  readonly chain: readonly Link[];
  /** The chain goes on past its last link. */
  readonly isCut?: true;
  /** For a late count: each place where the shape is lost. It takes all their remedies to remove the stage. */
  readonly lost?: readonly UnknownShape[];
  /** There are more such places. */
  readonly hasMoreLosses?: true;
  /** For a late count in a module: how its caller can remove the stage, with no change to the module. */
  readonly inputs?: readonly InputRemedy[];
}

export interface InputRemedy {
  /** The caller's line. */
  readonly source: string | undefined;
  readonly input: string;
  readonly remedy: string;
  /** It is needed together with the one before. Any other is enough by itself. */
  readonly isPartOfLast?: true;
}

export interface UnknownShape {
  readonly source: string | undefined;
  readonly reason: string;
  readonly remedy: string;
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
  /** It is a module that could not be read. */
  readonly isUnread?: true;
  /** The blocks that it reads or depends on, by their position in the list. */
  readonly needs: readonly number[];
  /** Those among them that put it in a later stage. */
  readonly waitsFor: readonly number[];
}
