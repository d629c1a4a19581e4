import { portablePath } from '../../diagnostics/project';
import * as build from '../../expr/syntax/build';
import { hasPlainKeys, isNull, textIn, type Expr } from '../../expr/syntax/node';
import { substituted } from '../../expr/syntax/rewrite';
import { isPathArgument } from '../../frontend/constructs/paths';
import { takesPath } from '../../frontend/constructs/tokens/project-path';
import { entriesOf } from '../../frontend/hcl/lower/settings';
import type { BlockRecord, ProvisionerRecord } from '../../program/program';
import { environmentIn, nodesBehind } from './reads';

/** The name of the call that stands for a path which starts in the root if it is relative. The engine has no such function. */
export const FROM_ROOT = 'path from the root';

type Arguments = ReadonlyMap<string, Expr>;

const fromRoot = (path: Expr): Expr => (isNull(path) ? path : build.call(FROM_ROOT, [path]));

const isFolder = (node: Expr): boolean => ['path.module', 'path.root'].includes(environmentIn(node)?.name ?? '');
/** Whether the text of `path.module` or `path.root` may be in a value, rather than only lead to a file that is read. */
export const holdsFolder = (exprs: readonly Expr[]): boolean =>
  nodesBehind(exprs, (node) => node.kind !== 'call' || !takesPath(node.name)).some(isFolder);

/** The engine ran in the root, and will run in the stack's folder. These arguments lead to the same files from there. */
export function argumentsOf({ type, kind, mode, args }: BlockRecord, root: string): Arguments {
  if (mode === 'action') return new Map(entriesOf(args.get('config') ?? build.tuple([])));
  if (kind === 'data' && type === 'external') return inRoot(args, root);
  if (kind === 'data' && type === 'terraform_remote_state') return withStatePaths(args);
  return new Map([...args].map(([name, value]) => [name, isPathArgument(type, name) ? fromRoot(value) : value]));
}

export const provisionerArgumentsOf = ({ type, args }: ProvisionerRecord, root: string): Arguments =>
  type === 'local-exec'
    ? inRoot(args, root)
    : new Map([...args].map(([name, value]) => [name, ['source', 'script'].includes(name) ? fromRoot(value) : value]));

/** A command runs in the root as it did, and so its own `path.module` keeps the text that it had. */
function inRoot(args: Arguments, root: string): Arguments {
  const asBefore = (node: Expr): Expr | undefined => {
    if (node.kind === 'call' && takesPath(node.name)) return node.free.length === 0 ? node : undefined;
    const { name, directory = root } = environmentIn(node) ?? {};
    return isFolder(node) ? build.literal(name === 'path.root' ? '.' : portablePath(root, directory)) : undefined;
  };
  const kept = [...args].map(
    ([name, value]) => [name, holdsFolder([value]) ? substituted(value, asBefore) : value] as const,
  );
  return new Map(kept).set('working_dir', fromRoot(args.get('working_dir') ?? build.literal('.')));
}

function withStatePaths(args: Arguments): Arguments {
  const config = args.get('config') ?? build.object([], []);
  if (textIn(args.get('backend')) !== 'local' || !hasPlainKeys(config)) return args;
  const settings = new Map(entriesOf(config));
  settings.set('path', fromRoot(settings.get('path') ?? build.literal('terraform.tfstate')));
  if (args.has('workspace'))
    settings.set('workspace_dir', fromRoot(settings.get('workspace_dir') ?? build.literal('terraform.tfstate.d')));
  return new Map(args).set('config', build.object([...settings.keys()], [...settings.values()]));
}
