/** A line of the user's code, in either language. */
export interface Site {
  /** `main.ts:17`, relative to the project. */
  readonly source: string | undefined;
}

/** A line of an HCL file, or the lines of one block or argument in it. */
export interface FileSite extends Site {
  readonly source: string;
  /** Absolute. */
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
  /** Of a block or an argument: its offsets in the file's text. */
  readonly start?: number;
  readonly end?: number;
  /** Of an argument: its value as written. */
  readonly text?: string;
}

export const isFileSite = (site: Site | undefined): site is FileSite => site !== undefined && 'endLine' in site;
