import { posix } from 'node:path';
import type { Files } from '../eval/files';
import { Undecidable } from '../values/evaluation-error';
import { cleanPath } from './path';

/** Symbolic links can make a small tree endless. */
const MAX_ENTRIES = 200_000;
const SPECIAL = /[*?[{\\]/;
/** An escape, a class, a group of alternatives, or one character. */
const PIECE = /\\[^]|\[[^\]]*\]|\{[^{}]*\}|\*+|[^]/gu;
/** Terraform reads `[!a]` as "! or a", and OpenTofu as "not a". They also treat a stray dash or an escape differently. */
const PORTABLE_CLASS = /^\[(\^|(?![!^]))((?:[^\\[\]{},-](?:-[^\\[\]{},-])?)+)\]$/u;

/** The name itself, a pattern for one name, or any number of directories. */
type Segment = string | RegExp | typeof ANY_DEPTH;
const ANY_DEPTH = Symbol('**');

/**
 * The files that `fileset` finds, relative to `directory`. The engines use different versions of one glob library, so
 * a pattern on which those differ is `Undecidable`. That includes a malformed one, which Terraform may never notice.
 */
export function glob(files: Files, directory: string, pattern: string): string[] {
  const relative = cleanPath(`./${pattern}`);
  // The engine joins the two before it matches, so the directory may be a pattern too.
  if (SPECIAL.test(directory) || relative === '.' || (directory === '' && pattern.startsWith('/')))
    throw new Undecidable();
  const segments = relative.split('/').map(compile);
  // Terraform wants at least one directory for `**/**`.
  if (segments.some((segment, at) => segment === ANY_DEPTH && segments[at + 1] === ANY_DEPTH)) throw new Undecidable();
  if (segments.at(-1) === ANY_DEPTH) segments.push(/(?:)/);

  const found = new Set<string>();
  let entries = 0;
  const locate = (path: string): string => posix.join(directory, path);
  const visit = (path: string, at: number, isListed: boolean): void => {
    const kind = files.kindOf(locate(path));
    const segment = segments[at];
    // A link to nowhere fails some patterns and not others.
    if (++entries > MAX_ENTRIES || (isListed && !kind)) throw new Undecidable();
    if (segment === undefined && kind === 'file') found.add(path);
    if (segment === undefined || kind !== 'directory') return;
    if (typeof segment === 'string') {
      visit(posix.join(path, segment), at + 1, false);
      return;
    }
    if (segment === ANY_DEPTH) visit(path, at + 1, false);
    for (const name of files.list(locate(path))) {
      if (segment === ANY_DEPTH) visit(posix.join(path, name), at, true);
      else if (segment.test(name)) visit(posix.join(path, name), at + 1, true);
    }
  };
  visit('.', 0, false);
  if (segments[0] !== '..') return [...found];
  return [...found].map((path) => posix.relative(files.absolute(directory), files.absolute(locate(path))));
}

function compile(segment: string): Segment {
  if (segment === '**') return ANY_DEPTH;
  return SPECIAL.test(segment) || segment.includes('}') ? new RegExp(`^${translate(segment)}$`, 'su') : segment;
}

function translate(pattern: string): string {
  return pattern.replace(PIECE, (piece) => {
    if (piece.startsWith('*')) return '.*';
    if (piece === '?') return '.';
    if (piece === '[' || piece === '{' || piece === '}' || piece === '\\') throw new Undecidable();
    // OpenTofu keeps the backslash before an ordinary character.
    if (/^\\[^*?[\]{}]/.test(piece)) throw new Undecidable();
    if (piece.startsWith('[')) return characterClass(piece);
    if (!piece.startsWith('{')) return literal(piece.replace(/^\\/, ''));
    const alternatives = piece.slice(1, -1).split(',');
    // Pasted into the pattern, each of these could form a segment that means something else.
    if (alternatives.some((one) => /^[.*]*$/.test(one))) throw new Undecidable();
    return `(?:${alternatives.map(translate).join('|')})`;
  });
}

function characterClass(piece: string): string {
  const [, negation, members] = PORTABLE_CLASS.exec(piece) ?? [];
  if (members === undefined) throw new Undecidable();
  const ranges = members.replace(/([^])(?:-([^]))?/gu, (_, first: string, last: string = first) => {
    if (first.codePointAt(0)! > last.codePointAt(0)!) throw new Undecidable();
    return `${literal(first)}-${literal(last)}`;
  });
  return `[${negation}${ranges}]`;
}

const literal = (character: string): string => `\\u{${character.codePointAt(0)!.toString(16)}}`;
