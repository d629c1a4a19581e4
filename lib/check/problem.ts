import type { ts } from '@ts-morph/common';
import type { Finding } from './finding';

/** A finding, with its place still given as offsets in its file. */
export interface Problem extends Omit<Finding, 'file' | 'line'> {
  readonly start: number;
  readonly end: number;
}

export function problemAt(node: ts.Node, kind: Finding['kind'], message: string, replacement: string): Problem {
  return { kind, start: node.getStart(), end: node.getEnd(), code: node.getText(), message, replacement };
}
