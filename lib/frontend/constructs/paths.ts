import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import type { Expr } from '../../expr/syntax/node';
import { isPlainText } from './tokens/embedded';
import { toExpr } from './tokens/input';
import { isRooted, projectPath as inProject } from './tokens/project-path';
import { tokenOf } from './tokens/token';
import type { Input, Token } from './tokens/types';

/** No schema says which arguments are paths, so these are those of the providers whose work is files. */
const PATH_ARGUMENTS: Readonly<Record<string, readonly string[] | undefined>> = {
  archive_file: ['source_dir', 'source_file', 'output_path'],
  local_file: ['filename', 'source'],
  local_sensitive_file: ['filename', 'source'],
};

export interface ProjectPathOptions {
  /** The folder at which a relative path starts, itself from the folder of `cdk.json`. */
  readonly from?: string;
}

/** A path for an argument, starting at the folder of `cdk.json`. The engine itself runs in the stack's folder. */
export function projectPath(path: Input<string>, { from = '' }: ProjectPathOptions = {}): Token<string> {
  if (typeof from !== 'string' || !isPlainText(from) || isRooted(from))
    refuse('The option "from" must be a plain, relative path.', "Write it as { from: '../infra' }.");
  return tokenOf(inProject(toExpr(path, new CallSite(), 'the path'), from));
}

export const isPathArgument = (type: string, argument: string): boolean =>
  Object.hasOwn(PATH_ARGUMENTS, type) && PATH_ARGUMENTS[type]?.includes(argument) === true;

export function resolvedIfPath(type: string, argument: string, value: Expr): Expr {
  return isPathArgument(type, argument) && !(value.kind === 'literal' && value.value === null)
    ? inProject(value)
    : value;
}
