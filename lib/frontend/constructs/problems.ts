import type { IConstruct } from 'constructs';
import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import type { Site } from '../../diagnostics/site';
import { embedsToken } from './tokens/embedded';
import { isToken } from './tokens/token';

const problemsByConstruct = new WeakMap<IConstruct, Diagnostic[]>();

/** Records a mistake and lets the program go on, so that synthesis reports all of them together. */
export type Report = (message: string, fix: string) => void;

export function reporterFor(construct: IConstruct, site: Site): Report {
  return (message, fix) => {
    problemsByConstruct.set(construct, [...problemsOf(construct), error(site, message, fix)]);
  };
}

const NO_PROBLEMS: readonly Diagnostic[] = [];

export function problemsOf(construct: IConstruct): readonly Diagnostic[] {
  return problemsByConstruct.get(construct) ?? NO_PROBLEMS;
}

/** Catches a misspelt option in plain JavaScript, which would otherwise be ignored in silence. */
export function checkOptions(given: unknown, allowed: readonly string[], owner: string, report: Report): boolean {
  if (typeof given !== 'object' || given === null || Array.isArray(given) || isToken(given)) {
    report(`${owner} must be a plain object.`, `Write it as { ${allowed[0] ?? ''}: ... }.`);
    return false;
  }
  for (const name of Object.keys(given)) {
    if (!allowed.includes(name)) report(`"${name}" is not known in ${owner}.`, `Use one of: ${allowed.join(', ')}.`);
  }
  return true;
}

/** Text that the engine reads before it evaluates anything, so that it cannot hold a token. */
export function fixedText(given: unknown, what: string, report: Report): string | undefined {
  if (given === undefined || (typeof given === 'string' && !embedsToken(given))) return given;
  report(`${what} must be a plain string: the engine needs it before any token has a value.`, 'Write it out in full.');
  return undefined;
}

export function fixedFlag(given: unknown, what: string, report: Report): boolean | undefined {
  if (given === undefined || typeof given === 'boolean') return given;
  report(
    `${what} must be true or false: the engine needs it before any token has a value.`,
    'Give a plain boolean. To vary it, read it from the context.',
  );
  return undefined;
}

export function fixedList<Item>(given: readonly Item[] | undefined, what: string, report: Report): readonly Item[] {
  if (given === undefined) return [];
  if (Array.isArray(given)) return given as readonly Item[];
  report(`${what} must be a plain array.`, 'Put the value in [ ].');
  return [];
}
