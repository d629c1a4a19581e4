import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { dir as findFolderUp } from 'empathic/find';
import type { Finding } from './finding';

/** These change with the package's version, and with every build of it. */
const OWN_FILES = [path.join(__dirname, '../../package.json'), __filename];
const ABSENT = 'absent';
const FOLDER = 'folder';

interface Entry {
  readonly stamps: [string, string][];
  readonly findings: Finding[];
}

/** Every path that a result depends on, as it was when first looked at. Absent ones too: a new file may win an import. */
export class Dependencies {
  readonly stamps = new Map(OWN_FILES.map((file) => [file, stampOf(file)]));

  isFile(file: string): boolean {
    return ![ABSENT, FOLDER].includes(this.note(file));
  }

  isFolder(folder: string): boolean {
    return this.note(folder) === FOLDER;
  }

  noteListing(folder: string): void {
    this.note(`${folder}/`);
  }

  private note(file: string): string {
    const stamp = this.stamps.get(file) ?? stampOf(file);
    this.stamps.set(file, stamp);
    return stamp;
  }
}

export function readCached(directory: string, entries: readonly string[]): Finding[] | undefined {
  try {
    const { stamps, findings } = JSON.parse(fs.readFileSync(cacheFile(directory, entries), 'utf8')) as Entry;
    return stamps.every(([file, stamp]) => stampOf(file) === stamp) ? findings : undefined;
  } catch {
    return undefined;
  }
}

export function writeCached(
  directory: string,
  entries: readonly string[],
  { stamps }: Dependencies,
  findings: Finding[],
): void {
  try {
    const file = cacheFile(directory, entries);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify({ stamps: [...stamps], findings } satisfies Entry));
  } catch {
    // With no cache, the next run is only slower.
  }
}

function cacheFile(directory: string, entries: readonly string[]): string {
  const modules = findFolderUp('node_modules', { cwd: directory });
  const root = modules
    ? path.join(modules, '.cache')
    : (process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'));
  const key = createHash('sha256').update(JSON.stringify([__dirname, directory, entries]));
  return path.join(root, 'stagecraft', `check-${key.digest('hex').slice(0, 24)}.json`);
}

/** A path that ends in a slash stands for the folder's listing. */
function stampOf(file: string): string {
  try {
    if (file.endsWith('/')) return fs.readdirSync(file).join('/');
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return ABSENT;
    // ctime catches an edit whose tool puts the old mtime back.
    return stats.isDirectory() ? FOLDER : `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  } catch {
    return ABSENT;
  }
}
