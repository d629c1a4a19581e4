import { warning, type Diagnostic } from '../../diagnostics/diagnostic';
import * as build from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { isPathArgument } from '../../frontend/constructs/paths';
import { isRooted, takesPath } from '../../frontend/constructs/tokens/project-path';
import { entriesOf } from '../../frontend/hcl/lower/settings';
import type { BlockRecord, Module, ProvisionerRecord } from '../../program/program';
import { inputsOf, modulesIn } from '../../program/records';
import { environmentIn, isNull, nodesBehind, textIn } from './reads';

/** The name of the call that stands for a path which starts in the root if it is relative. The engine has no such function. */
export const FROM_ROOT = 'path from the root';

type Arguments = ReadonlyMap<string, Expr>;

export const fromRoot = (path: Expr): Expr => (isNull(path) ? path : build.call(FROM_ROOT, [path]));

const isFolder = (node: Expr): boolean => ['path.module', 'path.root'].includes(environmentIn(node)?.name ?? '');
const holdsFolder = (exprs: readonly Expr[]): boolean =>
  nodesBehind(exprs, (node) => node.kind !== 'call' || !takesPath(node.name)).some(isFolder);

/** The engine ran in the root, and will run in the stack's folder. These arguments lead to the same files from there. */
export function argumentsOf({ type, kind, mode, args }: BlockRecord): Arguments {
  if (mode === 'action') return new Map(entriesOf(args.get('config') ?? build.tuple([])));
  if (kind === 'data' && type === 'external') return inRoot(args);
  if (kind === 'data' && type === 'terraform_remote_state') return withStatePaths(args);
  return new Map([...args].map(([name, value]) => [name, isPathArgument(type, name) ? fromRoot(value) : value]));
}

export const provisionerArgumentsOf = ({ type, args }: ProvisionerRecord): Arguments =>
  type === 'local-exec'
    ? inRoot(args)
    : new Map([...args].map(([name, value]) => [name, ['source', 'script'].includes(name) ? fromRoot(value) : value]));

/** A command runs in the root, as it did, unless it is given paths, which will start at the stack's folder. */
function inRoot(args: Arguments): Arguments {
  const folder = args.get('working_dir');
  if (!folder && holdsFolder([...args.values()])) return args;
  return new Map(args).set('working_dir', fromRoot(folder ?? build.literal('.')));
}

function withStatePaths(args: Arguments): Arguments {
  const config = args.get('config') ?? build.object([], []);
  if (textIn(args.get('backend')) !== 'local' || !isWrittenOut(config)) return args;
  const settings = new Map(entriesOf(config));
  settings.set('path', fromRoot(settings.get('path') ?? build.literal('terraform.tfstate')));
  if (args.has('workspace'))
    settings.set('workspace_dir', fromRoot(settings.get('workspace_dir') ?? build.literal('terraform.tfstate.d')));
  return new Map(args).set('config', build.object([...settings.keys()], [...settings.values()]));
}

export const isWrittenOut = (expr: Expr): boolean =>
  expr.kind === 'object' && expr.keys.every((key) => typeof key === 'string');

/** What a plan will show as changed, because the text of a path is in the state. */
export function storedPathsIn(root: Module): Diagnostic[] {
  const changed = (site: BlockRecord['site'], what: string): Diagnostic =>
    warning(
      site,
      `${what} holds a relative path. It leads to the same file, but its text changes, because the engine now runs in the stack's folder of cdk.out.`,
      'Expect this change in the first plan. If it would replace an object that must stay, add the argument to ignoreChanges.',
    );
  const isRelative = (value: Expr): boolean => {
    const start = value.kind === 'template' ? value.parts[0] : value;
    return !isNull(value) && !isRooted(textIn(start) ?? '') && !(start?.kind === 'call' && start.name === 'abspath');
  };
  return [
    ...modulesIn(root).flatMap(({ blocks }) =>
      blocks
        .filter(({ kind, call }) => kind === 'resource' && !call)
        .flatMap(({ type, address, args, argumentSites, site }) =>
          [...args]
            .filter(([name, value]) => (isPathArgument(type, name) && isRelative(value)) || holdsFolder([value]))
            .map(([name]) => changed(argumentSites?.get(name) ?? site, `The ${name} of ${address}`)),
        ),
    ),
    ...root.outputs.filter(({ value }) => holdsFolder([value])).map(({ site, address }) => changed(site, address)),
  ];
}

/** A module that stays HCL cannot be told that the engine has left the root. */
export function lostPathsIn(module: Module): { site: BlockRecord['site']; what: string }[] {
  const isRelativeText = (path: Expr | undefined): boolean => {
    const text = textIn(path?.kind === 'template' ? path.parts[0] : path);
    return text !== undefined && !isRooted(text);
  };
  const problemIn = (node: Expr): string | [] => {
    const name = environmentIn(node)?.name;
    if (name === 'path.root' || name === 'path.cwd') return name;
    const isPath = node.kind === 'call' && (node.name === FROM_ROOT || takesPath(node.name));
    return isPath && isRelativeText(node.args[0]) ? 'a relative path' : [];
  };
  const readers = [
    ...module.locals.map(({ site, value }) => ({ site, exprs: [value] })),
    ...module.repeats.map(({ site, source }) => ({ site, exprs: [source] })),
    ...module.outputs.map((output) => ({ site: output.site, exprs: inputsOf(output) })),
    ...module.blocks.map((block) => ({
      site: block.site,
      exprs: [...argumentsOf(block).values(), ...block.options.provisioners.flatMap(({ args }) => [...args.values()])],
    })),
  ];
  const isOwn = (node: Expr): boolean => node.kind !== 'reference' || node.target.kind === 'environment';
  return readers.flatMap(({ site, exprs }) =>
    nodesBehind(exprs, isOwn)
      .flatMap(problemIn)
      .slice(0, 1)
      .map((what) => ({ site, what })),
  );
}
