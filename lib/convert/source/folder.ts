import path from 'node:path';
import memoize from 'lodash/memoize';
import type { FileSite, Site } from '../../diagnostics/site';
import { readDeclarations, type Declarations } from '../../frontend/hcl/read/declarations';
import { readFile } from '../../frontend/hcl/read/file';
import { configurationFiles } from '../../frontend/hcl/read/folder';
import { nested, type SyntaxBlock, type SyntaxFile } from '../../frontend/hcl/read/syntax';
import { readRequirements } from '../../frontend/hcl/requirements';
import type { OutputRecord, ProviderRequirement } from '../../program/program';

/** The files of one module as they are written, for what a `Program` does not keep. */
export class Folder {
  readonly files: ReadonlyMap<string, SyntaxFile>;
  readonly declarations: Declarations;
  readonly requirements: ReadonlyMap<string, ProviderRequirement>;
  private readonly bySite: ReadonlyMap<Site, SyntaxBlock>;

  constructor(
    readonly directory: string,
    readsTofu: boolean,
  ) {
    this.files = new Map(
      configurationFiles(directory, readsTofu).map((file) => [file, readFile(file, 'configuration')]),
    );
    this.declarations = readDeclarations(directory, readsTofu);
    this.requirements = readRequirements(this.declarations);
    const blocks = [...this.declarations.blocks, ...this.blocksOf('check').flatMap((check) => nested(check, 'data'))];
    this.bySite = new Map(
      blocks.map((block) => [(block.type === 'output' && block.attributes.get('value')?.site) || block.site, block]),
    );
  }

  blocksOf(type: string): SyntaxBlock[] {
    return this.declarations.blocks.filter((block) => block.type === type);
  }

  /** The block that a record was lowered from. */
  syntaxOf({ site }: Pick<OutputRecord, 'site'>): SyntaxBlock {
    const block = this.bySite.get(site);
    if (!block) throw new Error(`No block starts at ${site.source ?? '?'}.`);
    return block;
  }
}

export interface Folders {
  at(directory: string): Folder;
  syntaxOf(record: Pick<OutputRecord, 'site'>): SyntaxBlock;
  of(record: Pick<OutputRecord, 'site'>): Folder;
  textOf(file: string): string;
}

export function foldersFor(readsTofu: boolean): Folders {
  const at = memoize((directory: string) => new Folder(directory, readsTofu));
  const of: Folders['of'] = ({ site }) => at(path.dirname((site as FileSite).file));
  const textOf: Folders['textOf'] = (file) => at(path.dirname(file)).files.get(file)?.text ?? '';
  return { at, of, textOf, syntaxOf: (record) => of(record).syntaxOf(record) };
}
