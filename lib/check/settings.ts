import path from 'node:path';
import { ts } from '@ts-morph/common';
import type { Host } from './host';

/** With no tsconfig, nobody has asked for annotations. */
const WITHOUT_TSCONFIG: ts.CompilerOptions = { strictNullChecks: true, strictFunctionTypes: true };

/** TypeScript 6 turned these on, which a tsconfig written for 5 does not expect. */
const LENIENT_DEFAULTS: ts.CompilerOptions = { strict: false, noUncheckedSideEffectImports: false };

/** Modules resolve as the app's loader resolves them. Rules about emitting and tidiness do not stop a synthesis. */
const OVERRIDES: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  allowImportingTsExtensions: true,
  rewriteRelativeImportExtensions: false,
  allowJs: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  noEmit: true,
  noCheck: false,
  composite: false,
  declaration: false,
  isolatedDeclarations: false,
  isolatedModules: false,
  verbatimModuleSyntax: false,
  importHelpers: false,
  noUnusedLocals: false,
  noUnusedParameters: false,
  rootDir: undefined,
  outDir: undefined,
};

export interface Settings {
  readonly options: ts.CompilerOptions;
  /** The files that the tsconfig includes. A function, since finding them walks the project. */
  readonly includedFiles: () => readonly string[];
}

export function nearestTsconfig(file: string, host: Host): string | undefined {
  return ts.findConfigFile(path.dirname(file).replaceAll(path.sep, '/'), (name) => host.fileExists(name));
}

export function readSettings(tsconfig: string | undefined, host: Host): Settings {
  if (!tsconfig)
    return { options: { ...LENIENT_DEFAULTS, ...WITHOUT_TSCONFIG, ...OVERRIDES }, includedFiles: () => [] };

  const parse = (readDirectory: ts.ParseConfigHost['readDirectory']): ts.ParsedCommandLine => {
    const json: unknown = ts.readConfigFile(tsconfig, (file) => host.readFile(file)).config;
    const configHost = { ...host, useCaseSensitiveFileNames: true, readDirectory };
    return ts.parseJsonConfigFileContent(json ?? {}, configHost, path.dirname(tsconfig), undefined, tsconfig);
  };
  const { options } = parse(() => []);
  const useDefineForClassFields = (options.target ?? ts.ScriptTarget.ES2022) >= ts.ScriptTarget.ES2022;
  return {
    options: { ...LENIENT_DEFAULTS, useDefineForClassFields, ...options, ...OVERRIDES },
    includedFiles: () => parse((...args) => host.readDirectory(...args)).fileNames,
  };
}
