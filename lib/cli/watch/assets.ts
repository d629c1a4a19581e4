import path from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { isInside, realPathSoFar } from '../../diagnostics/project';
import { leftOutOf } from '../../frontend/constructs/assets/left-out';
import { readAssetList } from '../../manifest/assets/list';
import type { FileEvents } from './files';

interface Watched {
  readonly watcher: FSWatcher;
  holds(file: string): boolean;
}

/** Watches what assets are made from. That may lie outside the project, or in a folder such as `node_modules`. */
export class WatchedAssets {
  private readonly watched = new Map<string, Watched>();

  constructor(
    private readonly project: string,
    private readonly events: FileEvents,
  ) {}

  /** From now on, those that the output folder lists. */
  async follow(outdir: string): Promise<void> {
    const wanted = new Map((readAssetList(outdir) ?? []).map((one) => [JSON.stringify([one.source, one.ignore]), one]));
    await this.close((key) => !wanted.has(key));
    for (const [key, { source, ignore }] of wanted) {
      if (this.watched.has(key)) continue;
      const root = realPathSoFar(path.resolve(this.project, source));
      const isLeftOut = leftOutOf(root, ignore);
      const holds = (file: string, isFolder = false): boolean => isInside(root, file) && !isLeftOut(file, isFolder);
      // From the folder above, since a build often removes its own folder and makes it again.
      const above = path.dirname(root);
      const watcher = watch(above, {
        ignored: (given, stats) => {
          const file = path.resolve(given);
          return file !== above && !holds(file, stats?.isDirectory());
        },
        ignoreInitial: true,
        ignorePermissionErrors: true,
      });
      watcher.on('all', (kind, file) => {
        if (!kind.endsWith('Dir')) this.events.changed(file, kind === 'change');
      });
      watcher.on('error', (thrown) => this.events.failed(thrown));
      this.watched.set(key, { watcher, holds });
      await new Promise<void>((resolve) => watcher.once('ready', resolve));
    }
  }

  holds(file: string): boolean {
    return [...this.watched.values()].some((one) => one.holds(file));
  }

  async close(isChosen: (key: string) => boolean = () => true): Promise<void> {
    for (const [key, { watcher }] of this.watched) {
      if (!isChosen(key)) continue;
      this.watched.delete(key);
      await watcher.close();
    }
  }
}
