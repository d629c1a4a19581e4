import sortedLastIndex from 'lodash/sortedLastIndex';
import { error, StagecraftError } from '../../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../../diagnostics/project';
import type { FileSite, Site } from '../../../diagnostics/site';
import type { Expr } from '../../../expr/syntax/node';

/** Its names are not bound yet. */
export interface Attribute {
  readonly name: string;
  readonly expr: Expr;
  readonly site: FileSite;
}

export interface SyntaxBody {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly SyntaxBlock[];
}

export interface SyntaxFile extends SyntaxBody {
  readonly text: string;
  /** By offset, each with its `#` or its slashes. */
  readonly comments: ReadonlyMap<number, string>;
}

/** A block as it is written, in either syntax. */
export interface SyntaxBlock extends SyntaxBody {
  readonly type: string;
  readonly labels: readonly string[];
  readonly site: FileSite;
}

/** The top-level blocks that are read, with the number of their labels. */
export const LABEL_COUNTS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    ...{ resource: 2, data: 2, ephemeral: 2, action: 2, module: 1, variable: 1, output: 1, provider: 1, check: 1 },
    ...{ locals: 0, import: 0, moved: 0, removed: 0, terraform: 0 },
  }),
);

export const nested = ({ blocks }: SyntaxBody, type: string): SyntaxBlock[] =>
  blocks.filter((one) => one.type === type);

/** Stops reading a module, for a mistake at which the engine stops too. */
export function reject(site: Site, message: string, fix: string): never {
  throw new StagecraftError([error(site, message, fix)]);
}

/** The text of a file, and the lines in it. */
export class SourceFile {
  private readonly name: string;
  private readonly lineStarts = [0];
  private readonly lines = new Map<number, FileSite>();

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.name = portablePath(projectDirectory(), file);
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.lineStarts.push(at + 1);
  }

  lineAt(offset: number): FileSite {
    const line = sortedLastIndex(this.lineStarts, offset);
    let site = this.lines.get(line);
    if (!site) this.lines.set(line, (site = { source: `${this.name}:${line}`, file: this.file, line, endLine: line }));
    return site;
  }

  span(start: number, end: number): FileSite {
    return { ...this.lineAt(start), endLine: sortedLastIndex(this.lineStarts, end), start, end };
  }
}
