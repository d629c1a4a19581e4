import fs from 'node:fs';
import path from 'node:path';
import { warning, type Diagnostic } from '../../../diagnostics/diagnostic';
import { projectDirectory } from '../../../diagnostics/project';
import { literal } from '../../../expr/syntax/build';
import { textIn, type Expr } from '../../../expr/syntax/node';
import { stackDirectory } from '../../../manifest/manifest';
import type { BlockRecord, Program, ProviderRecord } from '../../../program/program';
import { declarationOf } from '../../../program/records';

/** No schema says which arguments are paths, but their last word mostly does. */
const PATH_NAME =
  /(?:^|_)(?:(?:file|path|dir|folder|script|package|source)s?|file(?:name|path)s?|director(?:y|ies)|zip|archive|chart|context|dockerfile|kubeconfig|credentials|playbook)$/;
/** Most of these are for another machine. The two that run on this one are checked as commands. */
const REMOTE_NAME = /^(?:command|program|args|entry_?point|inline|destination)$/;
/** Their paths lie in a repository, a container or an archive, and are often named after the project's own files. */
const OTHER_PLACES = /^(?:github|gitlab|gitea|azuredevops|tfe|argocd|flux|kubernetes|vault|consul|cloudinit|archive)_/;
const EXPLICITLY_RELATIVE = /^\.\.?\/./;
const ROOTED_OR_NO_PATH = /^$|^[/\\~]|^[A-Za-z]:|[\n\0]/;
const LONGEST_PATH = 1024;
/** Nodes are shared, so the walk remembers those that are large enough to be worth it. */
const SMALL = 64;
const MOST_STEPS = 8;

/**
 * Warns of each relative path that names something in the project, which the engine would look for in the stack's
 * folder. The text is not changed: it may be no path at all, and what is emitted must not depend on the disk.
 */
export function checkPaths({ stacks }: Program, outdir: string, project = projectDirectory()): Diagnostic[] {
  const check = new PathCheck(path.join(outdir, stackDirectory('any')), project);
  for (const { blocks, providers } of stacks) {
    for (const provider of providers) check.arguments(provider, provider.args);
    blocks.forEach((block) => {
      for (const { type, args } of block.options.provisioners) {
        check.arguments(block, args);
        if (type === 'local-exec') check.command(block, args, 'command');
      }
      if (OTHER_PLACES.test(block.type)) return;
      check.arguments(block, block.args);
      if (block.type === 'external') check.command(block, block.args, 'program');
      for (const { path: steps, value } of block.overrides)
        if (value) check.argument(block, String(steps.at(-1)), value);
    });
  }
  return [...check.warnings.values()];
}

type Owner = BlockRecord | ProviderRecord;
type Role = 'path' | 'remote' | 'other';

class PathCheck {
  /** One for each line and argument, since a loop may make thousands. */
  readonly warnings = new Map<string, Diagnostic>();
  private readonly roles = new Map<string, Role>();
  private readonly kinds = new Map<string, 'file' | 'folder' | undefined>();
  private readonly walked = new Set<Expr>();

  constructor(
    private readonly stackFolder: string,
    private readonly project: string,
  ) {}

  arguments(owner: Owner, args: ReadonlyMap<string, Expr>): void {
    args.forEach((value, name) => this.argument(owner, name, value));
  }

  argument(owner: Owner, name: string, value: Expr, depth = 0): void {
    if (value.kind === 'reference' && value.target.kind !== 'variable') return;
    const role = this.roleOf(name);
    if (role === 'remote') return;
    if (value.kind === 'tuple' || value.kind === 'object') {
      if (depth > MOST_STEPS || this.walked.has(value)) return;
      if (value.size > SMALL) this.walked.add(value);
      (value.kind === 'tuple' ? value.items : value.values).forEach((part, at) => {
        const key = value.kind === 'object' ? value.keys[at] : name;
        this.argument(owner, typeof key === 'string' ? key : name, part, depth + 1);
      });
      return;
    }
    if (role !== 'path' && !EXPLICITLY_RELATIVE.test(textIn(value) ?? '')) return;
    for (const one of choicesOf(value)) {
      const text = startOf(one);
      if (text === undefined || !this.kindOf(text)) continue;
      const fix = `Wrap the path in projectPath(), or make an Asset of it. If it is not a path on this machine, wrap it in Fn.tostring().`;
      this.warn(owner, name, text, fix);
    }
  }

  /** Only the program and its first argument: a later word is as likely to be a name in a bucket or on a host. */
  command(owner: Owner, args: ReadonlyMap<string, Expr>, name: string): void {
    const value = args.has('working_dir') ? undefined : args.get(name);
    const first = value?.kind === 'template' ? value.parts[0] : value;
    const words = first?.kind === 'tuple' ? first.items.map(textIn) : textIn(first)?.trim().split(/\s+/, 2);
    const [program, argument] = words ?? [];
    const runsScript = /(?:^|\/)(?:(?:ba|z|pw|power)?sh|python[\d.]*|node|tsx|ruby|perl|cat)$/.test(program ?? '');
    const script = runsScript ? argument : program?.includes('/') ? program : undefined;
    if (script !== undefined && this.kindOf(script) === 'file')
      this.warn(owner, name, script, "Wrap the path in projectPath(), or set the working_dir to projectPath('.').");
  }

  private warn(owner: Owner, name: string, text: string, fix: string): void {
    const key = `${owner.site.source ?? owner.path} ${name}`;
    const message = `The ${name} of "${owner.path}" names ${text}, which is in the project. But the engine runs in the stack's folder of the output, and will not find it there.`;
    if (!this.warnings.has(key)) this.warnings.set(key, warning(owner.site, message, fix));
  }

  private roleOf(name: string): Role {
    let role = this.roles.get(name);
    if (!role) {
      const words = name.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();
      role = PATH_NAME.test(words) ? 'path' : REMOTE_NAME.test(words) ? 'remote' : 'other';
      this.roles.set(name, role);
    }
    return role;
  }

  /** What the project has at a path that the engine would miss. */
  private kindOf(text: string): 'file' | 'folder' | undefined {
    if (text.length > LONGEST_PATH || ROOTED_OR_NO_PATH.test(text)) return undefined;
    if (!this.kinds.has(text)) {
      const file = path.resolve(this.project, text);
      const leavesOutput = path.posix.normalize(text).startsWith('../../../');
      const isMissed = fs.existsSync(file) && !(leavesOutput && fs.existsSync(path.resolve(this.stackFolder, text)));
      this.kinds.set(text, isMissed ? (fs.statSync(file).isDirectory() ? 'folder' : 'file') : undefined);
    }
    return this.kinds.get(text);
  }
}

/** All of a text, or the folder with which a template starts. */
function startOf(expr: Expr): string | undefined {
  return expr.kind === 'template' && expr.parts.length > 1
    ? textIn(expr.parts[0])?.replace(/[^/]*$/, '')
    : textIn(expr);
}

/** What an expression may stand for: either branch, a variable's default, or each item of a repeat. */
function choicesOf(expr: Expr, steps = 0): readonly Expr[] {
  if (steps > MOST_STEPS) return [];
  const below = (inner: Expr): readonly Expr[] => choicesOf(inner, steps + 1);
  switch (expr.kind) {
    case 'conditional':
      return isResolved(expr.whenFalse) ? [] : [expr.whenTrue, expr.whenFalse].flatMap(below);
    case 'reference': {
      const target = declarationOf(expr.target);
      return target?.kind === 'variable' && target.default?.kind === 'string' ? [literal(target.default.value)] : [];
    }
    case 'bound':
      if (expr.binder.kind !== 'forEach') return [];
      return below(expr.binder.source).flatMap((source) => {
        if (source.kind === 'object') return expr.part === 'value' ? source.values : [];
        return source.kind === 'tuple' ? source.items : [];
      });
    case 'index':
      return below(expr.collection).flatMap((collection) => {
        const at = collection.kind === 'object' ? collection.keys.indexOf(textIn(expr.key) ?? expr.key) : -1;
        return (collection.kind === 'object' && collection.values[at]) || [];
      });
    default:
      return [expr];
  }
}

/** The branch in which `projectPath` puts the project's folder before a token. */
function isResolved(expr: Expr): boolean {
  const start = expr.kind === 'template' ? expr.parts[0] : undefined;
  return start?.kind === 'reference' && start.target.kind === 'project';
}
