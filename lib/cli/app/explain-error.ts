import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { fixForGeneratedImport } from '../../check/generated-import';
import { type Diagnostic, error } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import { DEBUG_VARIABLE, type ThrownError } from '../../synth/handover';

const COMPILER_ERROR = /^(.+):(\d+):\d+: ERROR: (.*)$/gm;
/** Node puts the place of an error that it found while compiling above the stack trace. */
const PLACE_ABOVE_STACK = /^((?:file:\/\/|\/|[A-Za-z]:\\).*):(\d+)\n/;
const MISSING_IMPORT = /^Cannot find (?:module|package) '(.+?)'(?: imported from (.+))?/;
const DUPLICATE_ID = /^There is already a Construct with name '(.*)' in (.*)$/s;
const REJECTED_VALUE = /The promise rejected with the reason "(.*)"\.$/s;

const SYNTAX_FIX = 'Look for a missing or extra bracket, quote or comma on this line or the line before.';
const USE_MODULE = 'Rename the app\'s file to .mts (or .mjs), or set "type": "module" in package.json.';

/** Turns an error that the app threw, or that its loader did, into the user's line, the cause and a fix. */
export function explainError(thrown: ThrownError, appSource: string | undefined): Diagnostic[] {
  const compilerErrors = [...thrown.message.matchAll(COMPILER_ERROR)].map(([, file = '', line, cause = '']) =>
    error(
      place(onDisk(file), line),
      `Syntax error: ${cause}`,
      cause.startsWith('Top-level await') ? USE_MODULE : SYNTAX_FIX,
    ),
  );
  if (compilerErrors.length > 0) return compilerErrors;

  const source = thrown.source ?? appSource;
  return [explainImport(thrown, source) ?? explainKnown(thrown, source) ?? explainOther(thrown, source)];
}

/** tsx gives `.mts` and `.cts` files to its compiler under a name that ends in `.ts`. */
function onDisk(file: string): string {
  const names = ['.ts', '.mts', '.cts'].map((extension) => file.replace(/\.ts$/, extension));
  return names.find((name) => fs.existsSync(name)) ?? file;
}

function explainImport({ message, code }: ThrownError, source: string | undefined): Diagnostic | undefined {
  const [, wanted, importer] = MISSING_IMPORT.exec(message) ?? [];
  if (!wanted || !code?.endsWith('MODULE_NOT_FOUND')) return undefined;

  const isFile = wanted.startsWith('.') || path.isAbsolute(wanted);
  const shown = path.isAbsolute(wanted) ? portablePath(projectDirectory(), wanted) : wanted;
  const packageName = wanted.split('/', wanted.startsWith('@') ? 2 : 1).join('/');
  const fix = isFile
    ? 'Check the path, which is relative to the importing file, or create the file.'
    : `Check the spelling of the package name. If it is right, run \`npm install ${packageName}\`, or check "paths" in tsconfig.json.`;
  const line = importer ? importLine(importer, isFile ? path.parse(wanted).name : wanted) : source;
  return error(line, `Cannot find the module '${shown}'.`, fixForGeneratedImport(shown) ?? fix);
}

/** An ES module's imports are resolved before it runs, so no stack trace holds their line. */
function importLine(importer: string, name: string): string {
  const lines = fs.existsSync(importer) ? fs.readFileSync(importer, 'utf8').split('\n') : [];
  const index = lines.findIndex((line) => /\b(?:from|import)\s*\(?['"](.*?)['"]/.exec(line)?.[1]?.includes(name));
  return place(importer, index < 0 ? undefined : String(index + 1));
}

function explainKnown({ name, message, code, stack }: ThrownError, source: string | undefined): Diagnostic | undefined {
  const [, file, line] = PLACE_ABOVE_STACK.exec(stack) ?? [];
  if (name === 'SyntaxError' && file) {
    return /export named|Named export/.test(message)
      ? error(
          place(file, line),
          `${message.split('\n', 1).join()}.`,
          'Import a name that the module exports. Check its spelling, and whether it is the default export.',
        )
      : error(place(file, line), `Syntax error: ${message}`, /\bawait\b/.test(message) ? USE_MODULE : SYNTAX_FIX);
  }

  const [, id, scope] = DUPLICATE_ID.exec(message) ?? [];
  if (id !== undefined && scope !== undefined) {
    const fix = 'Give this one another id. In a loop, put the item in the id, or repeat with count() or forEach().';
    return error(source, `The id '${id}' is already used in ${scope}.`, fix);
  }
  if (name === 'URIError' && /\bat encodeURI/.test(stack)) {
    const cause = 'This string cannot be URI-encoded. If it embeds a token, its text is not known until deployment.';
    return error(source, cause, 'Use Fn.urlencode(text), which the engine evaluates.');
  }
  if (code === 'ERR_UNHANDLED_REJECTION') {
    const reason = REJECTED_VALUE.exec(message)?.[1] ?? message;
    const fix = 'Reject with an Error, as in `new Error(message)`, which records its line.';
    return error(source, `A promise was rejected with a value that is not an Error: ${reason}`, fix);
  }
  if (code === 'ERR_UNKNOWN_FILE_EXTENSION' && /"\.[cm]?ts"/.test(message)) {
    const fix = `Give the file itself as the app, not a command. For import() of TypeScript:\n${USE_MODULE}`;
    return error(source, `Node cannot load TypeScript here. ${message}`, fix);
  }
  return undefined;
}

function explainOther({ name, message }: ThrownError, source: string | undefined): Diagnostic {
  const [first, ...rest] = message.trimEnd().split('\n');
  const fix = `Run the command again with ${DEBUG_VARIABLE}=1 to see the stack trace of this error.`;
  return error(source, `The app threw ${name}${first ? `: ${first}` : '.'}`, fix, rest.length > 0 ? rest : undefined);
}

function place(file: string, line: string | undefined): string {
  const relative = portablePath(projectDirectory(), file.startsWith('file://') ? fileURLToPath(file) : file);
  return line ? `${relative}:${line}` : relative;
}
