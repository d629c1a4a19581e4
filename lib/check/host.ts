import path from 'node:path';
import { Project, ts } from 'ts-morph';
import type { Dependencies } from './cache';

/** Where ts-morph keeps the standard library, which is in memory and not on disk. */
const LIBRARY = '/node_modules/typescript/lib';

export type Host = ts.CompilerHost & Pick<ts.ParseConfigHost, 'readDirectory'>;

/** The compiler's view of the disk. It notes what it looks at, and parses each file once for all its programs. */
export function createHost(directory: string, dependencies: Dependencies): Host {
  const { sys } = ts as unknown as { sys: Required<ts.ModuleResolutionHost> & ts.ParseConfigHost };
  const library = new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
  const parsed = new Map<string, ts.SourceFile | undefined>();
  const readFile = (file: string): string | undefined => {
    if (file.startsWith(`${LIBRARY}/lib.`)) return library.readFile(file);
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
        parsed.set(file, text === undefined ? undefined : ts.createSourceFile(file, text, options));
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
