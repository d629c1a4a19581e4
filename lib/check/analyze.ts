import path from 'node:path';
import { ts } from '@ts-morph/common';
import { portablePath } from '../diagnostics/project';
import type { Dependencies } from './cache';
import type { Finding } from './finding';
import { createHost, type Host } from './host';
import { findMisuse } from './misuse';
import type { Problem } from './problem';
import { nearestTsconfig, readSettings } from './settings';
import { syntaxErrors, typeErrors } from './type-errors';

/** In a clone, `paths` leads to this package's source, which is not the user's. */
const OWN_SOURCE = path.resolve(__dirname, '../../lib') + path.sep;
const USES_NODE = /\b(?:process|console|Buffer)\.|['"](?:node:\w|(?:fs|path|os|crypto)['"])/;
const IGNORE = /(?:\/\/|\/\*)\s*stagecraft-ignore\b/;
const ONLY_COMMENT = /^\s*\/[/*]/;
const CODE_SHOWN = 160;

export function analyze(entries: readonly string[], directory: string, dependencies: Dependencies): Finding[] {
  const host = createHost(directory, dependencies);
  const projects = new Map<string | undefined, string[]>();
  for (const entry of entries) {
    const tsconfig = entry.endsWith('.json') ? entry : nearestTsconfig(entry, host);
    projects.set(tsconfig, [...(projects.get(tsconfig) ?? []), entry]);
  }
  const findings = [...projects].flatMap(([tsconfig, files]) => analyzeProject(tsconfig, files, host, directory));
  // Two projects may import one file.
  const distinct = new Map(findings.map((finding) => [JSON.stringify(finding), finding]));
  return [...distinct.values()].sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line);
}

function analyzeProject(tsconfig: string | undefined, entries: string[], host: Host, directory: string): Finding[] {
  const { options, includedFiles } = readSettings(tsconfig, host);
  const roots = entries.flatMap((entry) => (entry === tsconfig ? includedFiles() : entry));
  const compile = (more: ts.CompilerOptions, files = roots): ts.Program =>
    ts.createProgram(files, { ...options, ...more }, host);
  const hasTypeErrors = (program: ts.Program): boolean =>
    usersFiles(program).some((file) => typeErrors(program, file).length > 0);

  // Global types take longer to load than a small app takes to check, so they are loaded only if it needs them.
  let program = compile({ types: [] });
  if (usersFiles(program).some(({ text }) => USES_NODE.test(text))) program = compile({ types: ['node'] });
  if (hasTypeErrors(program)) {
    const declarations = includedFiles().filter((file) => /\.d\.[cm]?ts$/.test(file));
    const globals = { types: [...(options.types ?? ['*']), 'node'], lib: options.lib ?? ['lib.esnext.d.ts'] };
    program = compile(globals, [...roots, ...declarations]);
  }

  // Telling an optional token from a token takes strict null checks, whatever the project has chosen.
  const strict =
    (options.strictNullChecks ?? options.strict)
      ? program
      : compile({ ...program.getCompilerOptions(), strictNullChecks: true }, [...program.getRootFileNames()]);

  return usersFiles(program).flatMap((file) => {
    const broken = syntaxErrors(program, file);
    if (broken.length > 0) return toFindings(broken, file, directory);
    const misuse = findMisuse(file, strict.getTypeChecker());
    const others = typeErrors(program, file).filter(
      ({ start, end }) => !misuse.some((known) => known.start < end && start < known.end),
    );
    return toFindings([...misuse, ...others], file, directory);
  });
}

function usersFiles(program: ts.Program): ts.SourceFile[] {
  return program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && !file.fileName.endsWith('.json'))
    .filter((file) => !program.isSourceFileFromExternalLibrary(file))
    .filter((file) => !path.resolve(file.fileName).startsWith(OWN_SOURCE));
}

function toFindings(problems: readonly Problem[], source: ts.SourceFile, directory: string): Finding[] {
  const file = portablePath(directory, source.fileName);
  const starts = source.getLineStarts();
  const textOf = (index: number): string => (index < 0 ? '' : source.text.slice(starts[index], starts[index + 1]));
  return problems.flatMap(({ kind, start, code, message, replacement }) => {
    const { line } = source.getLineAndCharacterOfPosition(start);
    const above = textOf(line - 1);
    if (IGNORE.test(textOf(line)) || (ONLY_COMMENT.test(above) && IGNORE.test(above))) return [];
    const whole = oneLine(code);
    const shown = whole.length > CODE_SHOWN ? `${whole.slice(0, CODE_SHOWN)}…` : whole;
    return { kind, file, line: line + 1, code: shown, message, replacement: oneLine(replacement) };
  });
}

function oneLine(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trim())
    .join(' ')
    .trim();
}
