import { isUtf8 } from 'node:buffer';
import type { Files } from '../eval/files';
import { boolValue, failureAbout, setValue, stringValue, unknown } from '../values';
import { exactly } from '../values/bounds';
import { Undecidable } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { BOOL, setOf, STRING, type Type } from '../values/type';
import type { Value } from '../values/value';
import { digest, HASHES } from './bytes';
import { glob } from './glob';
import { requirePosixPaths } from './path';
import { badArgument, stringParameter, textAt } from './scalar-arguments';
import type { CallContext, FunctionSpec } from './spec';

/** Functions that reach the disk through the caller's `Files`. The first argument of each is a path. */
export const fileFunctions: Record<string, FunctionSpec> = {
  abspath: onFiles(STRING, (args, files) => stringValue(files.absolute(textAt(args, 0)))),
  pathexpand: onFiles(STRING, (args, files) => stringValue(expandedPath(args, files))),
  file: onFiles(STRING, (args, files) => stringValue(readText(args, files))),
  filebase64: onFiles(STRING, (args, files) => stringValue(encoded(readBytes(args, files), 'base64'))),
  fileexists: onFiles(BOOL, exists),
  fileset: { ...onFiles(setOf(STRING), matchingFiles), parameters: ['path', 'pattern'].map(stringParameter) },
  ...Object.fromEntries(
    Object.entries(HASHES).map(([name, { algorithm, encoding, length }]): [string, FunctionSpec] => [
      `file${name}`,
      {
        ...onFiles(STRING, (args, files) => stringValue(digest(algorithm, readBytes(args, files)).toString(encoding))),
        shape: () => unknown(STRING, { notNull: true, length: exactly(length) }),
      },
    ]),
  ),
};

function onFiles(returns: Type, evaluate: (args: readonly Value[], files: Files) => Value): FunctionSpec {
  return {
    parameters: [stringParameter('path')],
    returns,
    evaluate: (args, context) => evaluate(args, filesOf(context)),
  };
}

export function filesOf(context: CallContext): Files {
  if (!context.files) throw new Undecidable();
  // Terraform lets no `templatestring` read files.
  if (context.enclosingTemplate === 'templatestring') context.markMayFail();
  return context.files;
}

/** The text of the file that the first argument names. */
export function readText(args: readonly Value[], files: Files): string {
  const bytes = readBytes(args, files);
  if (isUtf8(bytes)) return encoded(bytes, 'utf8');
  throw failureAbout(args[0]!, (shown) => `The file at ${shown} is not UTF-8 text.`, {
    redacted: 'The file at this path is not UTF-8 text.',
    argument: 0,
    fix: 'Read binary data with Fn.filebase64().',
  });
}

function readBytes(args: readonly Value[], files: Files): Uint8Array {
  const bytes = files.read(expandedPath(args, files));
  if (bytes) return bytes;
  throw failureAbout(args[0]!, (shown) => `There is no file at ${shown}.`, {
    redacted: 'There is no file at this path.',
    argument: 0,
    fix: 'Give the path of an existing file. The file must exist before the plan, so no resource can create it.',
  });
}

/** A large file is no mistake, so it is left to the engine instead of passing the limit on strings. */
function encoded(bytes: Uint8Array, encoding: 'utf8' | 'base64'): string {
  if (bytes.length > LIMITS.text / 2) throw new Undecidable();
  return Buffer.from(bytes).toString(encoding);
}

function exists(args: readonly Value[], files: Files): Value {
  const kind = files.kindOf(expandedPath(args, files));
  if (kind === undefined || kind === 'file') return boolValue(kind === 'file');
  const found = kind === 'directory' ? 'a directory' : 'a device, a pipe or a socket';
  throw failureAbout(args[0]!, (shown) => `At ${shown} there is ${found}, not a file.`, {
    redacted: `At this path there is ${found}, not a file.`,
    argument: 0,
    fix: 'Name a file. To look into a directory, use Fn.fileset().',
  });
}

function matchingFiles(args: readonly Value[], files: Files): Value {
  requirePosixPaths();
  return setValue(glob(files, textAt(args, 0), textAt(args, 1)).map(stringValue), STRING);
}

function expandedPath(args: readonly Value[], files: Files): string {
  const path = textAt(args, 0);
  if (!path.startsWith('~')) return path;
  // Elsewhere than on Windows, the engine takes `~\a` for a name that starts with a backslash.
  if (path.startsWith('~\\')) throw new Undecidable();
  if (path === '~' || path.startsWith('~/')) return files.expandHome(path);
  throw badArgument(args, 0, 'A "~" that starts a path must be followed by a slash', 'Write out the whole path.');
}
