import { inspect } from 'node:util';
import { Construct, Dependable, type IConstruct } from 'constructs';
import type { Repeated } from '../../frontend/constructs/repeat';
import type { Selector } from '../../simulate/types';

export interface Verdict {
  readonly pass: boolean;
  message(): string;
}

/** A message is read only on failure, so that of a pass is the one for `.not`. */
export function verdict(pass: boolean, claim: string, found: () => readonly string[]): Verdict {
  return { pass, message: () => [`Expected ${pass ? 'not ' : ''}to ${claim}.`, '', ...found()].join('\n') };
}

const MOST_LINES = 20;

export function indented(lines: readonly string[]): string[] {
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => `  ${line}`);
}

/** The construct itself, or the scope that a repeat builds on. */
export function constructOf(target: IConstruct | Repeated): IConstruct | undefined {
  return Construct.isConstruct(target) ? target : Dependable.of(target).dependencyRoots[0];
}

export function nameOf(selector: Selector): string {
  if (typeof selector === 'string') return selector;
  return typeof selector === 'function' ? selector.name : inspect(constructOf(selector)?.node.path);
}
