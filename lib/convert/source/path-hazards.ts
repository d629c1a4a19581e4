import fs from 'node:fs';
import path from 'node:path';
import type { Site } from '../../diagnostics/site';
import { textIn, type Call, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import { isPathArgument } from '../../frontend/constructs/paths';
import { isRooted, takesPath } from '../../frontend/constructs/tokens/project-path';
import type { BlockRecord, Module } from '../../program/program';
import { definitionOf, inputsOf, modulesIn, namedValueOf, selfReadersOf } from '../../program/records';
import { argumentsOf, FROM_ROOT, holdsFolder, provisionerArgumentsOf } from './paths';
import { environmentIn } from './reads';
import type { Source } from './source';

/** Something that changes because the engine ran in the root's folder, and now runs in the stack's. */
export interface PathHazard {
  readonly site: Site;
  readonly message: string;
  readonly fix: string;
  /** Whether it is sure to make the stack do something else than the root did. Otherwise it is a warning. */
  readonly isDifference: boolean;
  /** The block of the stack that it is in. */
  readonly block?: BlockRecord | undefined;
}

type Start = 'fixed' | 'relative' | 'unknown';

const MOVED = "the engine now runs in the stack's folder of cdk.out";
const READS_FILE = /\b(?:file\w*|templatefile|abspath)\s*\(\s*("(?![/~]|\$\{))?/g;

export function pathHazardsOf(source: Source): PathHazard[] {
  const { inlining } = source;
  return inlining
    .modules()
    .flatMap((module) => [
      ...inAnyModule(module, source, true),
      ...commandsIn(module, source),
      ...module.blocks
        .filter((block) => !inlining.classOf(block))
        .flatMap((block) =>
          (block.call?.module ? modulesIn(block.call.module) : [])
            .flatMap((kept) => [...inAnyModule(kept, source, false), ...lostIn(kept, source)])
            .map((hazard) => ({ ...hazard, block })),
        ),
    ]);
}

/** Where a path may start, through variables, locals and the functions that choose one of their arguments. */
function startsOf(root: Expr): Set<Start> {
  const starts = new Set<Start>();
  const pending = new Set([root]);
  for (const expr of pending) {
    const named = expr.kind === 'reference' ? namedValueOf(expr) : undefined;
    const definition = named && definitionOf(named);
    const fallback = named?.kind === 'variable' && named.caller && !definition ? named.default : undefined;
    const text = fallback?.kind === 'string' ? fallback.value : textIn(expr);
    const choices =
      expr.kind === 'conditional'
        ? [expr.whenTrue, expr.whenFalse]
        : expr.kind === 'template'
          ? expr.parts.slice(0, 1)
          : expr.kind === 'call' && ['coalesce', 'try', 'pathexpand', 'dirname'].includes(expr.name)
            ? expr.args
            : definition && [definition];
    if (choices) for (const choice of choices) pending.add(choice);
    else if (text !== undefined) starts.add(text === '' || isRooted(text) ? 'fixed' : 'relative');
    else if (
      fallback ??
      environmentIn(expr) ??
      (expr.kind === 'literal' || (expr.kind === 'call' && expr.name === 'abspath'))
    )
      starts.add('fixed');
    else starts.add('unknown');
  }
  return starts;
}

function nodesIn(module: Module, { directory }: Source): { site: Site; node: Expr }[] {
  const readers = [
    ...module.locals.map(({ site, value }) => ({ site, exprs: [value] })),
    ...module.repeats.map(({ site, source }) => ({ site, exprs: [source] })),
    ...module.outputs.map((output) => ({ site: output.site, exprs: inputsOf(output) })),
    ...module.blocks.map((block) => ({
      site: block.site,
      exprs: [
        ...inputsOf({ ...block, args: isProgram(block) ? block.args : argumentsOf(block, directory) }),
        ...selfReadersOf(block),
      ],
    })),
  ];
  return readers.flatMap(({ site, exprs }) =>
    postOrder(exprs, () => true).map((node) => ({ site: node.site ?? site, node })),
  );
}

const isProgram = ({ kind, type }: BlockRecord): boolean => kind === 'data' && type === 'external';

/** The text of a path is in an address or in the state, or a template reads a file. */
function inAnyModule(module: Module, source: Source, isConverted: boolean): PathHazard[] {
  const stored = (site: Site, what: string): PathHazard => ({
    ...{ site, isDifference: false },
    message: `${what} holds a relative path. It leads to the same file, but its text changes, because ${MOVED}.`,
    fix: 'Expect this change in the first plan. A local_file is written again. To keep an argument of another resource as it is, add it to ignoreChanges.',
  });
  const isRewritten = (type: string, name: string, value: Expr): boolean =>
    isConverted && isPathArgument(type, name) && [...startsOf(value)].some((start) => start !== 'fixed');
  const keysOf = (over: Expr): Expr[] =>
    over.kind === 'object'
      ? over.keys.filter((key) => typeof key !== 'string')
      : [(over.kind === 'for' && over.key) || over];
  return [
    ...module.blocks
      .filter(({ kind, call }) => kind === 'resource' && !call)
      .flatMap(({ type, address, args, argumentSites, site }) =>
        [...args]
          .filter(([name, value]) => isRewritten(type, name, value) || holdsFolder([value]))
          .map(([name]) => stored(argumentSites?.get(name) ?? site, `The ${name} of ${address}`)),
      ),
    ...module.outputs
      .filter(({ value }) => !module.caller && holdsFolder([value]))
      .map(({ site, address }) => stored(site, address)),
    ...module.repeats
      .filter(
        ({ kind, source: over, owner }) =>
          kind === 'forEach' && owner?.kind === 'resource' && holdsFolder(keysOf(over)),
      )
      .map(({ site, owner }) => ({
        ...{ site, isDifference: true, block: isConverted ? (owner as BlockRecord) : undefined },
        message: `The keys of ${owner?.address ?? ''} are made from path.module or path.root, whose text changes because ${MOVED}. The engine would destroy each instance.`,
        fix: 'Write the old text into the keys, such as "./", and use the path only to read the files.',
      })),
    ...nodesIn(module, source).flatMap(({ site, node }) =>
      node.kind === 'call' && node.name === 'templatefile' ? inTemplate(site, node, source) : [],
    ),
  ];
}

function inTemplate(site: Site, { args: [given] }: Call, { directory }: Source): PathHazard[] {
  const parts = (given?.kind === 'template' ? given.parts : [given]).map((part) => {
    const { name, directory: own } = environmentIn(part) ?? {};
    return name === 'path.module' ? own : name?.startsWith('path.') ? directory : textIn(part);
  });
  const file = parts.includes(undefined) ? undefined : path.resolve(directory, parts.join(''));
  const text = file && fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8') : '';
  const calls = [...text.matchAll(/(?<![$%])[$%]\{[^}]*/g)].flatMap(([inside]) => [...inside.matchAll(READS_FILE)]);
  const message = `The template ${path.basename(file ?? '')} reads a file itself. A relative path in it led from the root's folder, and ${MOVED}.`;
  const fix = 'Give the template the path as one of its variables, made with projectPath() or path.module.';
  return calls.length > 0 ? [{ site, message, fix, isDifference: calls.some(([, relative]) => relative) }] : [];
}

/** A command runs in the root as it did, so a path in it that is rewritten for the stack's folder would miss. */
function commandsIn({ blocks }: Module, { directory }: Source): PathHazard[] {
  return blocks.flatMap((block) =>
    [
      ...block.options.provisioners
        .filter(({ type }) => type === 'local-exec')
        .map((one) => provisionerArgumentsOf(one, directory)),
      ...(isProgram(block) ? [argumentsOf(block, directory)] : []),
    ]
      .filter((args) => holdsFolder([...args].flatMap(([name, value]) => (name === 'working_dir' ? [] : value))))
      .map(() => ({
        ...{ site: block.site, block, isDifference: true },
        message: `The command of ${block.address} gets a path through a local or a variable. That path now starts at the stack's folder of cdk.out, but the command does not run there.`,
        fix: 'Wrap the path in Fn.abspath().',
      })),
  );
}

/** A module that stays HCL cannot be told that the engine has left the root. */
function lostIn(module: Module, source: Source): PathHazard[] {
  const address = module.caller?.address ?? '';
  const lost = (site: Site, what: string, isDifference: boolean): PathHazard => ({
    ...{ site, isDifference },
    message: `${address} ${what}, which led to the root's folder and now leads to the stack's folder in cdk.out.`,
    fix: 'Use path.module there, or give the module a path that is made with projectPath().',
  });
  const ofPaths = nodesIn(module, source).flatMap(({ site, node }) => {
    const name = environmentIn(node)?.name;
    if (name === 'path.root' || name === 'path.cwd') return lost(site, `uses ${name}`, true);
    const [given] = node.kind === 'call' && (node.name === FROM_ROOT || takesPath(node.name)) ? node.args : [];
    const starts = given ? startsOf(given) : new Set<Start>();
    if (starts.has('relative')) return lost(site, 'uses a relative path', true);
    return starts.has('unknown') ? lost(site, 'uses a path that may be relative', false) : [];
  });
  const ofCommands = module.blocks.flatMap((block) => {
    const commands = block.options.provisioners.filter(({ type }) => type === 'local-exec').map(({ args }) => args);
    return [...commands, ...(isProgram(block) ? [block.args] : [])]
      .filter((args) => [args.get('working_dir')].some((folder) => !folder || startsOf(folder).has('relative')))
      .map(() => lost(block.site, 'runs a command in the working folder', false));
  });
  return [...ofPaths, ...ofCommands];
}
