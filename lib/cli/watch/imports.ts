import fs from 'node:fs';
import path from 'node:path';
import { file as findUp } from 'empathic/find';
import { ts } from '@ts-morph/common';
import { SOURCE_FILE } from '../app/launch';

const RESOLUTION: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowJs: true,
  resolveJsonModule: true,
  // What runs is a linked package's code, not its declarations.
  noDtsResolution: true,
};

const isInstalled = (file: string): boolean => file.split(/[/\\]/).includes('node_modules');

/**
 * The entries and what they import, other than installed packages. It reads the text, since an app that is broken or
 * never ends cannot say what it loaded. For an import that is missing, it gives the paths that would satisfy it.
 */
export function importedFiles(entries: readonly string[]): Set<string> {
  const [first] = entries;
  const tsconfig = first && findUp('tsconfig.json', { cwd: path.dirname(first) });
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => undefined };
  const options = { ...(tsconfig && ts.getParsedCommandLineOfConfigFile(tsconfig, {}, host)?.options), ...RESOLUTION };
  const files = new Set([...entries, ...(tsconfig ? [tsconfig] : [])]);
  for (const file of files) {
    const text = SOURCE_FILE.test(file) && fs.existsSync(file) ? ts.sys.readFile(file) : undefined;
    for (const { fileName } of ts.preProcessFile(text ?? '', true, true).importedFiles) {
      const tried: string[] = [];
      const fileExists = (candidate: string): boolean => tried.push(candidate) > 0 && ts.sys.fileExists(candidate);
      const found = ts.resolveModuleName(fileName, file, options, { ...ts.sys, fileExists }).resolvedModule;
      const paths = found ? [found.resolvedFileName] : fileName.startsWith('.') ? tried : [];
      for (const one of paths) if (!isInstalled(one)) files.add(path.resolve(one));
    }
  }
  return files;
}
