/**
 * How `file`, `fileset`, `templatefile` and the like reach the disk, since the evaluator does no I/O of its own. A
 * relative path starts at the engine's working directory, and symbolic links are followed. Only `expandHome` gives `~`
 * a meaning. Each method may throw `Undecidable`, which leaves the call unknown.
 */
export interface Files {
  /** Undefined if there is no such file. */
  read(path: string): Uint8Array | undefined;
  /** Undefined if nothing is there. */
  kindOf(path: string): 'file' | 'directory' | 'other' | undefined;
  /** The names in a directory. */
  list(path: string): readonly string[];
  absolute(path: string): string;
  /** For a path that is `~` or starts with `~/`. */
  expandHome(path: string): string;
}
