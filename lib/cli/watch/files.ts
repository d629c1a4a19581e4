import fs from 'node:fs';
import path from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { isInside } from '../../diagnostics/project';

export interface FileEvents {
  /** `isEdit` is false where the file came or went. */
  changed(file: string, isEdit: boolean): void;
  failed(thrown: unknown): void;
}

const NOT_INPUT =
  /^(node_modules|cdk\.out|cdk\.states\.json|\.git|\.terraform|\.stagecraft)$|\.tfstate\b|\.(tmp|sw[px])$|~$|^\.#/;

/** Watches all of the project's folder but its outputs, and single files outside it. */
export class WatchedFiles {
  private readonly outputs = new Set<string>();
  private readonly inside: FSWatcher;
  private outside: fs.FSWatcher[] = [];
  readonly ready: Promise<void>;

  constructor(
    private readonly project: string,
    private readonly events: FileEvents,
  ) {
    this.inside = watch(project, {
      ignored: (file) => this.isIgnored(file),
      ignoreInitial: true,
      ignorePermissionErrors: true,
    });
    this.inside.on('all', (kind, file) => {
      if (!kind.endsWith('Dir')) events.changed(file, kind === 'change');
    });
    this.inside.on('error', (thrown) => events.failed(thrown));
    this.ready = new Promise((resolve) => this.inside.once('ready', resolve));
  }

  isIgnored(file: string): boolean {
    if (!isInside(this.project, file)) return false;
    const names = path.relative(this.project, file).split(path.sep);
    return names.some((name) => NOT_INPUT.test(name)) || [...this.outputs].some((folder) => isInside(folder, file));
  }

  ignoreOutput(folder: string): void {
    if (!isInside(folder, this.project)) this.outputs.add(folder);
  }

  /** By their folders, since a watch on a file ends when an editor puts a new file in its place. */
  follow(files: ReadonlySet<string>): void {
    const earlier = this.outside;
    const folders = new Set(
      [...files].filter((file) => !isInside(this.project, file)).map((file) => path.dirname(file)),
    );
    this.outside = [...folders]
      .filter((folder) => fs.existsSync(folder))
      .map((folder) =>
        fs
          .watch(folder, (_, name) => {
            const file = path.join(folder, name ?? '');
            if (files.has(file)) this.events.changed(file, true);
          })
          .on('error', (thrown) => this.events.failed(thrown)),
      );
    for (const watcher of earlier) watcher.close();
  }

  async close(): Promise<void> {
    this.follow(new Set());
    await this.inside.close();
  }
}
