import { CallSite } from '../../diagnostics/call-site';
import type { Expr } from '../../expr/syntax/node';
import { toExpr } from './tokens/input';
import { projectPath as inProject } from './tokens/project-path';
import { tokenOf } from './tokens/token';
import type { Input, Token } from './tokens/types';

/** No schema says which arguments are paths, so these are those of the providers whose work is files. */
const PATH_ARGUMENTS: Readonly<Record<string, readonly string[] | undefined>> = {
  archive_file: ['source_dir', 'source_file', 'output_path'],
  local_file: ['filename', 'source'],
  local_sensitive_file: ['filename', 'source'],
};

/** A path for an argument, starting at the folder of `cdk.json`. The engine itself runs in the stack's folder. */
export function projectPath(path: Input<string>): Token<string> {
  return tokenOf(inProject(toExpr(path, new CallSite(), 'the path')));
}

export function resolvedIfPath(type: string, argument: string, value: Expr): Expr {
  const isPath = Object.hasOwn(PATH_ARGUMENTS, type) && PATH_ARGUMENTS[type]?.includes(argument);
  return isPath && !(value.kind === 'literal' && value.value === null) ? inProject(value) : value;
}
