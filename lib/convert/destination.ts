import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { realPathSoFar } from '../diagnostics/project';

/** The project is made beside its destination, so that relative paths hold, and moves there only when it is whole. */
export class Destination {
  readonly directory: string;
  readonly draft: string;
  /** The outermost folder that had to be made for it. */
  private readonly madeParent: string | undefined;

  constructor(private readonly given: string) {
    this.directory = realPathSoFar(path.resolve(given));
    this.refuseUnlessEmpty();
    const parent = path.dirname(this.directory);
    try {
      this.madeParent = fs.mkdirSync(parent, { recursive: true });
      this.draft = path.join(parent, `.${path.basename(this.directory)}-converting-${process.pid}`);
      fs.mkdirSync(this.draft);
    } catch (thrown) {
      const message = `No folder can be made in ${parent} (${(thrown as NodeJS.ErrnoException).code ?? ''}).`;
      throw new StagecraftError([error(undefined, message, 'Give --to a folder beside which you may write.')]);
    }
  }

  write(name: string, content: string | Buffer): void {
    const file = path.join(this.draft, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }

  publish(): void {
    this.refuseUnlessEmpty();
    if (!fs.existsSync(this.directory)) fs.renameSync(this.draft, this.directory);
    // A shell may be standing in the empty folder, so that one stays.
    else
      for (const name of fs.readdirSync(this.draft))
        fs.renameSync(path.join(this.draft, name), path.join(this.directory, name));
  }

  /** Removes the draft, and the folders that were made only for it. */
  readonly discard = (): void => {
    fs.rmSync(this.draft, { recursive: true, force: true });
    const isOurs = (folder: string): boolean => this.madeParent !== undefined && folder.startsWith(this.madeParent);
    for (
      let folder = path.dirname(this.draft);
      isOurs(folder) && fs.readdirSync(folder).length === 0;
      folder = path.dirname(folder)
    )
      fs.rmdirSync(folder);
  };

  private refuseUnlessEmpty(): void {
    const found = fs.lstatSync(this.directory, { throwIfNoEntry: false });
    const [first] = found?.isDirectory() ? fs.readdirSync(this.directory) : [];
    if (!found || (found.isDirectory() && first === undefined)) return;
    const cause = first === undefined ? 'is not a folder' : `is not empty: it holds ${first}`;
    throw new StagecraftError([
      error(
        undefined,
        `${this.given} ${cause}. Nothing was written.`,
        'Give --to an empty folder, or one that does not exist yet.',
      ),
    ]);
  }
}
