import { createHash } from 'node:crypto';
import path from 'node:path';
import type { Literal } from '../../expr/syntax/node';
import { isRooted } from '../../frontend/constructs/tokens/project-path';
import { isWrittenAlike } from '../source/literals';

/** An expression in a normal form, which is the same for the ways in which HCL and tokens say one thing. */
export type Term = Constant | Application | Members | Comprehension;

export interface Constant {
  readonly kind: 'constant';
  readonly value: Literal['value'];
}

export interface Application {
  readonly kind: 'application';
  readonly name: string;
  readonly args: readonly Term[];
}

/** An object whose keys are all known. */
export interface Members {
  readonly kind: 'members';
  readonly members: ReadonlyMap<string, Term>;
}

export interface Pass {
  readonly key?: Term | undefined;
  readonly value: Term;
  readonly conditions: readonly Term[];
}

/** A `for`, a splat, or all instances of a repeat. */
export interface Comprehension {
  readonly kind: 'comprehension';
  readonly form: 'list' | 'map' | 'groups' | 'splat';
  readonly source: Term;
  readonly pass: (key: Term, value: Term) => Pass;
  /** Set if `source` is the keys of a repeat, and the result has one entry under each of them. */
  readonly perInstance?: { readonly isToggle: boolean } | undefined;
  /** It only lists the items of `source`. */
  readonly isCopy?: boolean;
}

export const constant = (value: Literal['value']): Constant => ({ kind: 'constant', value });
export const apply = (name: string, ...args: readonly Term[]): Application => ({ kind: 'application', name, args });
export const isApplied = <Name extends string>(
  term: Term | undefined,
  name: Name,
): term is Application & { name: Name } => term?.kind === 'application' && term.name === name;
export const textIn = (term: Term | undefined): string | undefined =>
  term?.kind === 'constant' && typeof term.value === 'string' ? term.value : undefined;

/** Starts the absolute path that stands for a relative one, wherever the engine runs. No text of a user's starts with it. */
const FOLDER = '\udc00';

export const folder = (directory: string): Term => constant(FOLDER + directory.replaceAll(path.sep, '/'));

/** The parts, each as a string, joined. */
export function joined(parts: readonly Term[]): Term {
  const pieces: Term[] = [];
  for (const part of parts.flatMap((one) => (isApplied(one, 'join text') ? one.args : [one]))) {
    const text =
      part.kind === 'constant' && (typeof part.value === 'string' || isWrittenAlike(part.value))
        ? String(part.value)
        : undefined;
    const before = text === undefined ? undefined : textIn(pieces.at(-1));
    if (before !== undefined) pieces.pop();
    if (text === undefined) pieces.push(part);
    else if (before !== undefined || text !== '') pieces.push(constant((before ?? '') + text));
  }
  const tidy = pieces.map((piece) => {
    const text = textIn(piece);
    return text?.includes(FOLDER)
      ? constant(text.replace(/(?<=\udc00)[^\udc00]*/g, (one) => path.posix.normalize(one)))
      : piece;
  });
  const [only = constant(''), second] = tidy;
  return !second && textIn(only) !== undefined ? only : apply('join text', ...tidy);
}

/** A path that starts in `directory` if it is relative. */
export function resolved(given: Term, directory: string): Term {
  const start = textIn(isApplied(given, 'join text') ? given.args[0] : given);
  if (isApplied(given, 'resolve') || start?.startsWith(FOLDER) || isRooted(start ?? '')) return given;
  return start === undefined
    ? apply('resolve', given, folder(directory))
    : joined([folder(directory), constant('/'), given]);
}

/** Gives equal texts for equal terms. A loop's variables are named by how deep the loop is. */
export class Digests {
  private readonly known: Map<Term, string>[] = [];

  of(term: Term, depth = 0): string {
    const known = (this.known[depth] ??= new Map());
    const digest = known.get(term) ?? createHash('sha256').update(this.textOf(term, depth)).digest('base64');
    known.set(term, digest);
    return digest;
  }

  private textOf(term: Term, depth: number): string {
    const all = (terms: readonly (Term | undefined)[], at = depth): string[] =>
      terms.map((one) => (one ? this.of(one, at) : ''));
    switch (term.kind) {
      case 'constant':
        return JSON.stringify([typeof term.value, String(term.value)]);
      case 'application':
        return JSON.stringify([term.name, term.name === '==' ? all(term.args).sort() : all(term.args)]);
      case 'members':
        return JSON.stringify([...term.members].map(([name, value]) => `${this.of(value, depth)} ${name}`).sort());
      case 'comprehension': {
        const { key, value, conditions } = term.pass(apply(`key ${depth}`), apply(`value ${depth}`));
        return JSON.stringify([term.form, this.of(term.source, depth), all([key, value, ...conditions], depth + 1)]);
      }
    }
  }
}
