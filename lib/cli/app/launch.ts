import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { file as findUp } from 'empathic/find';
import { findNodeAtLocation } from 'jsonc-parser';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import type { AppSetting } from '../config';
import { readJsonFile } from '../json-file';

export const SOURCE_FILE = /\.[cm]?[jt]s$/;

/** How to start an app. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly shell: boolean;
  readonly env: NodeJS.ProcessEnv;
  /** The app as the user wrote it. */
  readonly text: string;
  /** The place to name for a failure that has no line of its own. */
  readonly source: string | undefined;
}

export function resolveLaunch(app: AppSetting): Launch {
  const text = app.text.trim();
  if (SOURCE_FILE.test(text)) {
    const file = path.resolve(projectDirectory(), text);
    if (fs.existsSync(file)) return launchFile(file, text);
    // With a space in it, it may be a command such as `node main.js`.
    if (!/\s/.test(text)) {
      const fix = `Create it, or give the path of an existing file, relative to ${projectDirectory()}.`;
      throw new StagecraftError([error(app.source, `The app's file ${text} does not exist.`, fix)]);
    }
  }
  return launchCommand(text, app.source);
}

function launchFile(file: string, text: string): Launch {
  // The CommonJS hook alone starts in a third of the time.
  const loader = needsModuleLoader(file)
    ? ['--import', pathToFileURL(require.resolve('tsx')).href]
    : ['--require', path.join(__dirname, 'preload-tsx.js')];
  return {
    command: process.execPath,
    args: ['--require', path.join(__dirname, 'preload-library.js'), ...loader, file],
    shell: false,
    // The one that an editor applies to the file. Left alone, tsx starts its search in the project's folder.
    env: { TSX_TSCONFIG_PATH: process.env.TSX_TSCONFIG_PATH ?? findUp('tsconfig.json', { cwd: path.dirname(file) }) },
    text,
    source: portablePath(projectDirectory(), file),
  };
}

function launchCommand(text: string, source: string | undefined): Launch {
  const preload = `--require ${JSON.stringify(path.join(__dirname, 'preload.js'))}`;
  const env = { NODE_OPTIONS: `${preload} ${process.env.NODE_OPTIONS ?? ''}` };
  return { command: text, args: [], shell: true, env, text, source };
}

function needsModuleLoader(file: string): boolean {
  if (/\.m[jt]s$/.test(file) || /\bimport\(/.test(fs.readFileSync(file, 'utf8'))) return true;
  const packageFile = findUp('package.json', { cwd: path.dirname(file) });
  return packageFile !== undefined && findNodeAtLocation(readJsonFile(packageFile).root, ['type'])?.value === 'module';
}

/** How a launched app's process ended. */
export interface Ending {
  readonly exitCode?: number;
  readonly signal?: NodeJS.Signals;
  readonly startError?: NodeJS.ErrnoException;
}
