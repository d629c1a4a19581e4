/**
 * How `file`, `fileset`, `templatefile` and the like reach the disk, since the evaluator does no I/O of its own. A path
 * is as the configuration gives it. Each method may throw `Undecidable`, which leaves the call unknown.
 */
export interface Files {
  /** Undefined if there is no such file. */
  read(path: string): Uint8Array | undefined;
}
