import fs from 'node:fs';
import path from 'node:path';
import { isInside, portablePath, projectDirectory, shownPath } from '../../../diagnostics/project';
import { isExecutable } from '../../../manifest/assets/bytes';
import type { SourceFile } from '../../../manifest/assets/record';
import { leftOutOf } from './left-out';

export interface AssetRequest {
  readonly construct: string;
  /** As the user wrote it. */
  readonly path: string;
  readonly zip: boolean;
  readonly ignore: readonly string[];
  readonly outdir: string | undefined;
}

export type FoundFile = Omit<SourceFile, 'sha256'>;

export interface Sources {
  readonly isFolder: boolean;
  /** In an order that no locale and no file system decides. */
  readonly files: readonly FoundFile[];
}

/** Why an asset cannot be made. The message goes on from `The asset "name"`. */
export class Unusable extends Error {
  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

/** The files of an asset. Folders count only through their files, since git keeps no empty one. */
export function findSources(request: AssetRequest): Sources {
  const named = path.resolve(projectDirectory(), request.path);
  if (!fs.existsSync(named) && !isLink(named)) {
    throw new Unusable(
      `needs ${shownPath(named)}, which does not exist.`,
      'Check the path, which is relative to the folder of cdk.json. If a build makes it, run that build before synth.',
    );
  }
  const root = targetOf(named, 'Point the link at an existing file or folder, or name another path.');
  if (request.outdir !== undefined && isInside(request.outdir, root)) {
    throw new Unusable(
      `is made from ${shownPath(named)}, in the output folder, which may be deleted at any time.`,
      'Keep its files outside the output folder.',
    );
  }
  const stats = fs.statSync(root);
  if (!stats.isDirectory())
    return { isFolder: false, files: [fileOf(path.basename(named), root, stats, 'Name a file or a folder.')] };
  const files = filesBelow(root, request);
  if (files.length > 0) return { isFolder: true, files: files.sort((one, other) => (one.name < other.name ? -1 : 1)) };
  throw new Unusable(
    `would be empty: ${shownPath(named)} has no file${request.ignore.length > 0 ? ' that is not ignored' : ''}.`,
    request.ignore.length > 0 ? 'Check the path and the ignore patterns.' : 'Check the path, or build its files first.',
  );
}

function filesBelow(root: string, { ignore, outdir }: AssetRequest): FoundFile[] {
  const isLeftOut = leftOutOf(root, ignore);
  const refuseOutput = (output: string): never => {
    throw new Unusable(
      `would hold the output folder ${shownPath(output)}, and so a copy of itself.`,
      `Name a folder that has only the asset's files, or add '/${portablePath(root, output)}' to ignore.`,
    );
  };
  // Before the walk too, since the first run has no output folder yet.
  if (outdir !== undefined && isInside(root, outdir) && !isLeftOut(outdir, true)) refuseOutput(outdir);

  const files: FoundFile[] = [];
  /** `folder` is where the asset has it, and `chain` ends with where it really is. */
  const walk = (folder: string, chain: readonly string[]): void => {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      const isFolder = entry.isSymbolicLink()
        ? fs.existsSync(file) && fs.statSync(file).isDirectory()
        : entry.isDirectory();
      if (isLeftOut(file, isFolder)) continue;
      const name = portablePath(root, file);
      const orIgnore = `or add '/${name}' to ignore.`;
      const real = entry.isSymbolicLink()
        ? targetOf(file, `Point the link at an existing file or folder, ${orIgnore}`)
        : path.join(chain.at(-1) ?? root, entry.name);
      if (!isInside(root, real)) {
        throw new Unusable(
          `has the link ${shownPath(file)}, which leaves its folder: it leads to ${shownPath(real)}.`,
          `Put a copy in place of the link, ${orIgnore}`,
        );
      }
      if (chain.includes(real)) throw loop(file, `Remove the link, ${orIgnore}`);
      if (outdir !== undefined && isInside(outdir, real)) refuseOutput(file);
      if (isFolder) walk(file, [...chain, real]);
      else files.push(fileOf(name, file, fs.statSync(file), `Remove it, ${orIgnore}`));
    }
  };
  walk(root, [root]);
  return files;
}

function fileOf(name: string, file: string, stats: fs.Stats, fix: string): FoundFile {
  if (stats.isFile()) return { name, file, size: stats.size, executable: isExecutable(stats) };
  throw new Unusable(`cannot hold ${shownPath(file)}, which is a pipe, a socket or a device.`, fix);
}

function isLink(file: string): boolean {
  return (
    fs.existsSync(`${path.dirname(file)}${path.sep}.`) && fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined
  );
}

function targetOf(file: string, fix: string): string {
  try {
    return fs.realpathSync(file);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === 'ELOOP') throw loop(file, fix);
    if (code !== 'ENOENT' && code !== 'ENOTDIR') throw thrown;
    throw new Unusable(`has the link ${shownPath(file)}, whose target ${fs.readlinkSync(file)} does not exist.`, fix);
  }
}

const loop = (file: string, fix: string): Unusable =>
  new Unusable(`has a loop of links at ${shownPath(file)}, so it would never end.`, fix);
