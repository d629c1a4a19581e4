import { posix } from 'node:path';
import { stringValue } from '../values';
import { Undecidable } from '../values/evaluation-error';
import { STRING } from '../values/type';
import { stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';

export const pathFunctions: Record<string, FunctionSpec> = {
  basename: pathFunction((path) => posix.basename(path) || (path === '' ? '.' : '/')),
  dirname: pathFunction((path) => cleanPath(path.slice(0, path.lastIndexOf('/') + 1))),
};

/** The shortest form of a path, with no slash at its end. */
export const cleanPath = (path: string): string => posix.normalize(path).replace(/(?<=[^])\/$/, '');

/** On Windows the engine has other rules for separators, drives and escapes. */
export function requirePosixPaths(): void {
  if (process.platform === 'win32') throw new Undecidable();
}

function pathFunction(compute: (path: string) => string): FunctionSpec {
  return {
    parameters: [stringParameter('path')],
    returns: STRING,
    evaluate(args) {
      requirePosixPaths();
      return stringValue(compute(textAt(args, 0)));
    },
  };
}
