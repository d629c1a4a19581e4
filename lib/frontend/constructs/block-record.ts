import type { IConstruct } from 'constructs';
import type { Expr } from '../../expr/syntax/node';
import type { BlockRecord, ModuleCall, Override } from '../../program/program';

/** A key on the construct, since a WeakMap of 100,000 entries slows every garbage collection. */
const RECORD = Symbol('block');
type WithRecord = IConstruct & { [RECORD]?: BlockDraft };

/** Aspects may change a block until the tree is lowered. */
export interface BlockDraft extends BlockRecord {
  readonly args: Map<string, Expr>;
  overrides: readonly Override[];
  call: ModuleCall | undefined;
}

export function blockRecordOf(construct: IConstruct): BlockDraft | undefined {
  // Plain JavaScript may pass anything.
  return (construct as WithRecord | undefined)?.[RECORD];
}

export function setBlockRecord(construct: IConstruct, record: BlockDraft): void {
  (construct as WithRecord)[RECORD] = record;
}
