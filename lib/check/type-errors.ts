import { isBuiltin } from 'node:module';
import { ts } from '@ts-morph/common';
import { fixForGeneratedImport } from './generated-import';
import type { Problem } from './problem';

const UNKNOWN_NAME = new Set([2304, 2503, 2552, 2580, 2584, 2591]);
const UNKNOWN_MODULE = new Set([2307, 2580, 2591, 2882]);
const UNKNOWN_PROPERTY = 2339;
const CASE_NOT_COMPARABLE = 2678;
const MODULE_SCOPE = new Set(['require', 'module', 'exports', '__dirname', '__filename', 'NodeJS', 'BufferEncoding']);
/** Implicit `any` and `unknown`, which follow from a value that has no type. */
const UNTYPED = new Set([7006, 7017, 7031, 7053, 18046]);

export function syntaxErrors(program: ts.Program, file: ts.SourceFile): Problem[] {
  const replacement = 'Look for a missing or extra bracket, quote or comma on this line or the line before.';
  // Later ones only follow from the first.
  const first = program.getSyntacticDiagnostics(file).slice(0, 1);
  return first.map((diagnostic) => toProblem(diagnostic, file, 'syntax', replacement));
}

export function typeErrors(program: ts.Program, file: ts.SourceFile): Problem[] {
  let diagnostics = program
    .getSemanticDiagnostics(file)
    .filter(({ category }) => category === ts.DiagnosticCategory.Error)
    .filter((diagnostic) => !isCaseOfToken(diagnostic));
  // The file's other errors may only follow from the types that it lacks.
  const ungenerated = diagnostics.flatMap((diagnostic) => {
    const fix = UNKNOWN_MODULE.has(diagnostic.code) && fixForGeneratedImport(textOf(diagnostic, file).slice(1, -1));
    return fix ? toProblem(diagnostic, file, 'type', fix) : [];
  });
  if (ungenerated.length > 0) return ungenerated;
  const hasNodeTypes = program.getSourceFiles().some(({ fileName }) => fileName.includes('/@types/node/'));
  if (!hasNodeTypes && diagnostics.some((diagnostic) => needsNodeTypes(diagnostic, file))) {
    diagnostics = diagnostics.filter(
      (diagnostic) => !needsNodeTypes(diagnostic, file) && !UNTYPED.has(diagnostic.code),
    );
  }
  return diagnostics.map((diagnostic) => toProblem(diagnostic, file, 'type', fixFor(diagnostic)));
}

function fixFor({ messageText }: ts.Diagnostic): string {
  const meant = /Did you mean (?:to write )?'([^']+)'\?/.exec(ts.flattenDiagnosticMessageText(messageText, ' '))?.[1];
  return meant === undefined
    ? 'Change the code or its declared types so that they agree. If the compiler is wrong, put `// stagecraft-ignore` above the line.'
    : `Write ${meant}, if that is what you meant.`;
}

const textOf = ({ start = 0, length = 0 }: ts.Diagnostic, { text }: ts.SourceFile): string =>
  text.slice(start, start + length);

/** The switch itself is a finding, which says it better and once. */
function isCaseOfToken({ code, messageText }: ts.Diagnostic): boolean {
  return (
    code === CASE_NOT_COMPARABLE && /type '(?:Token|Late)</i.test(ts.flattenDiagnosticMessageText(messageText, ' '))
  );
}

/** Whether the compiler misses something that Node has. */
function needsNodeTypes({ code, start = 0, length = 0 }: ts.Diagnostic, { text }: ts.SourceFile): boolean {
  const name = text.slice(start, start + length);
  if (UNKNOWN_MODULE.has(code) && isBuiltin(name.slice(1, -1))) return true;
  if (UNKNOWN_NAME.has(code)) return name in globalThis || MODULE_SCOPE.has(name);
  return code === UNKNOWN_PROPERTY && (text.endsWith('import.meta.', start) || name === 'captureStackTrace');
}

function toProblem(
  { code, messageText, start = 0, length = 0 }: ts.Diagnostic,
  file: ts.SourceFile,
  kind: 'syntax' | 'type',
  replacement: string,
): Problem {
  const [cause, ...reasons] = ts.flattenDiagnosticMessageText(messageText, '\n').split('\n');
  // Between the first and the last is the compiler's walk through the types of this package.
  const message = [`${cause ?? ''} (TS${code})`, ...reasons.slice(-1).map((reason) => reason.trim())].join('\n');
  const lineStart = start - file.getLineAndCharacterOfPosition(start).character;
  const text = file.text.slice(lineStart, file.getLineEndOfPosition(start));
  return { kind, start, end: start + length, code: text, message, replacement };
}
