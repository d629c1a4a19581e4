import type { IConstruct } from 'constructs';
import type { OutputRecord, ProviderRecord, RepeatRecord, StackRecord, VariableRecord } from '../../../program/program';
import type { BlockDraft } from '../block-record';

/** What a stack holds, before anything is derived from it. */
export interface Contents {
  readonly record: StackRecord;
  readonly construct: IConstruct;
  /** The constructs of its blocks, providers and outputs. */
  readonly dependents: IConstruct[];
  readonly blocks: BlockDraft[];
  readonly repeats: RepeatRecord[];
  readonly providers: ProviderRecord[];
  readonly variables: VariableRecord[];
  readonly outputs: OutputRecord[];
}
