import path from 'node:path';
import { getLibFiles, libFolderInMemoryPath as LIBRARY, ts } from '@ts-morph/common';
import type { Dependencies } from './cache';

export type Host = ts.CompilerHost & Pick<ts.ParseConfigHost, 'readDirectory'>;

/**
 * Parsing and binding the libraries' declarations takes ten times as long as checking a small app. So a process that
 * checks again, as `synth --watch` does, keeps each one for as long as its text is the same.
 */
const declarations = new Map<string, ts.SourceFile>();
/** It is in memory, and not on disk. */
const standardLibrary = new Map(getLibFiles().map(({ fileName, text }) => [`${LIBRARY}/${fileName}`, text]));

function parse(file: string, text: string, options: ts.ScriptTarget | ts.CreateSourceFileOptions): ts.SourceFile {
  const format = typeof options === 'object' ? options.impliedNodeFormat : undefined;
  const kept = declarations.get(file);
  if (kept?.text === text && kept.impliedNodeFormat === format) return kept;
  const parsed = ts.createSourceFile(file, text, options);
  if (parsed.isDeclarationFile) declarations.set(file, parsed);
  return parsed;
}

/** The compiler's view of the disk. It notes what it looks at, and parses each file once for all its programs. */
export function createHost(directory: string, dependencies: Dependencies): Host {
  const { sys } = ts as unknown as { sys: Required<ts.ModuleResolutionHost> & ts.ParseConfigHost };
  const parsed = new Map<string, ts.SourceFile | undefined>();
  const readFile = (file: string): string | undefined => {
    if (file.startsWith(`${LIBRARY}/lib.`)) return standardLibrary.get(file);
    return dependencies.isFile(file) ? sys.readFile(file) : undefined;
  };

  return {
    readFile,
    fileExists: (file) => dependencies.isFile(file),
    directoryExists: (folder) => dependencies.isFolder(folder),
    realpath: (file) => sys.realpath(file),
    getDirectories(folder) {
      dependencies.noteListing(folder);
      return sys.getDirectories(folder);
    },
    readDirectory(root, extensions, excludes, includes, depth) {
      const files = [...sys.readDirectory(root, extensions, excludes, includes, depth)];
      for (const file of files) dependencies.noteListing(path.dirname(file));
      return files;
    },
    getSourceFile(file, options) {
      if (!parsed.has(file)) {
        const text = readFile(file);
        parsed.set(file, text === undefined ? undefined : parse(file, text, options));
      }
      return parsed.get(file);
    },
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    getDefaultLibLocation: () => LIBRARY,
    getDefaultLibFileName: () => `${LIBRARY}/lib.es2023.d.ts`,
    getCurrentDirectory: () => directory,
    getCanonicalFileName: (file) => file,
    getNewLine: () => '\n',
    useCaseSensitiveFileNames: () => true,
    writeFile: () => undefined,
  };
}
