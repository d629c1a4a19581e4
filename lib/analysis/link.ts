import once from 'lodash/once';
import { error, warning, type Diagnostic } from '../diagnostics/diagnostic';
import { listed } from '../diagnostics/phrases';
import { childrenOf, has, Trait, type Expr, type Reference } from '../expr/syntax/node';
import type { BlockRecord, Module, Program, ProviderRecord, RepeatRecord, StackProgram } from '../program/program';
import type { VariableRecord } from '../program/program';
import { declarationOf, inputsOf, isConstruct, localOf, modulesIn, outputOf, repeatReadBy } from '../program/records';
import { selfReadersOf } from '../program/records';
import { behindCycles, blockCycle, stackCycle } from './cycles';
import { sortByDependency } from './sort';
import { VertexMap, type Vertex } from './vertex';

export interface LinkedProgram {
  /** In deployment order. */
  readonly stacks: readonly LinkedStack[];
  readonly broken: ReadonlySet<RepeatRecord>;
  readonly diagnostics: readonly Diagnostic[];
}

/** Its `after` has the stacks that it reads from too, and its `dependencies` those inside its modules. */
export interface LinkedStack extends StackProgram {
  /** The root, then every module that it calls, at any depth. */
  readonly modules: readonly Module[];
  /** What each vertex depends on, within the stack. */
  readonly edges: Pick<VertexMap<readonly Vertex[]>, 'get'>;
  /** Each vertex after those that it depends on. */
  readonly order: readonly Vertex[];
  /** What is in a cycle or depends on one, with a sentence on that cycle. */
  readonly cyclic: ReadonlyMap<Vertex, string>;
  /** For each block inside a module, that module. */
  readonly homes: ReadonlyMap<BlockRecord, Module>;
  readonly defaultProviders: ReadonlyMap<string, ProviderRecord>;
}

type Declaration = BlockRecord | RepeatRecord | ProviderRecord | VariableRecord;
type Reader = Pick<BlockRecord, 'path' | 'site'>;
type Providers = Pick<LinkedStack, 'defaultProviders' | 'dependencies' | 'homes'>;

const LARGE = 64;

/** Of a module call: a provider that it is given and that waits, since the whole call must then wait too. */
export function providerOf(block: BlockRecord, stack: Providers): ProviderRecord | undefined {
  if (block.call) return [...block.call.providers.values()].find((provider) => stack.dependencies.has(provider));
  if (block.options.provider || (stack.defaultProviders.size === 0 && stack.homes.size === 0))
    return block.options.provider;
  const name = block.requires?.name ?? block.type.split('_', 1).join();
  for (let module = stack.homes.get(block); module?.caller; module = stack.homes.get(module.caller)) {
    const own =
      module.providers.find((one) => one.name === name && !one.alias) ?? module.caller.call?.providers.get(name);
    if (own) return own;
  }
  return stack.defaultProviders.get(name);
}

/** The module calls around a block, from the nearest. */
export function callsAround(block: BlockRecord, { homes }: Pick<LinkedStack, 'homes'>): BlockRecord[] {
  const caller = homes.get(block)?.caller;
  return caller ? [caller, ...callsAround(caller, { homes })] : [];
}

/** The resources and whole modules among the vertices, and those that the others need before any other resource. */
export function nearestResources(vertices: readonly Vertex[], { edges }: LinkedStack): BlockRecord[] {
  const reached = new Set(vertices);
  for (const vertex of reached) {
    if (vertex.kind !== 'resource') for (const next of edges.get(vertex) ?? []) reached.add(next);
  }
  return [...reached].filter((vertex): vertex is BlockRecord => vertex.kind === 'resource');
}

/** Every resource and module call among the vertices, or that they need in any way. */
export function resourcesBehind(vertices: readonly Vertex[], { edges }: LinkedStack): BlockRecord[] {
  const reached = new Set(vertices);
  for (const vertex of reached) for (const next of edges.get(vertex) ?? []) reached.add(next);
  return [...reached].filter((vertex): vertex is BlockRecord => vertex.kind === 'resource');
}

/** Builds each stack's reference graph, orders the stacks, and reports real cycles. */
export function link(program: Program): LinkedProgram {
  const diagnostics = [...program.diagnostics];
  const declared = once(() => {
    const all = new Set<Declaration>();
    for (const { blocks, repeats, providers, variables } of program.stacks.flatMap(modulesIn)) {
      for (const kind of [blocks, repeats, providers, variables]) for (const one of kind) all.add(one);
    }
    return all;
  });
  const linked = new Map(program.stacks.map((stack) => [stack.record, linkStack(stack, declared, diagnostics)]));
  const { order, cycles } = sortByDependency([...linked.values()], (stack) =>
    [...stack.after.keys()].flatMap((other) => linked.get(other) ?? []),
  );
  for (const cycle of cycles) diagnostics.push(stackCycle(cycle));
  return { stacks: order, broken: program.broken, diagnostics };
}

/** Only a warning, since the engine may install another version of the module. */
function missingOutput(reader: Reader, block: BlockRecord, name: string): Diagnostic[] {
  const names = block.call?.module?.outputs.map((output) => output.name);
  if (!names || names.includes(name)) return [];
  const message = `"${reader.path}" reads the output "${name}", which the module "${block.path}" does not have.`;
  const fix = names.length > 0 ? `Use one of: ${listed(names, 10)}.` : 'Declare it in the module.';
  return [warning(reader.site, message, fix)];
}

function linkStack(
  stack: StackProgram,
  declared: () => ReadonlySet<Declaration>,
  diagnostics: Diagnostic[],
): LinkedStack {
  const edges = new VertexMap<Vertex[]>(stack);
  const after = new Map(stack.after);
  const modules = modulesIn(stack);
  const homes = new Map(modules.slice(1).flatMap((module) => module.blocks.map((block) => [block, module] as const)));
  const dependencies =
    modules.length === 1 ? stack.dependencies : new Map(modules.flatMap((module) => [...module.dependencies]));
  const defaultProviders = new Map(stack.providers.filter((one) => !one.alias).map((one) => [one.name, one]));
  const providers = { defaultProviders, dependencies, homes };
  const largeExpressions: Expr[] = [];

  function connect(reader: Reader, target: Declaration, found: Vertex[]): void {
    if (target.kind !== 'variable' && edges.get(target)) {
      found.push(target);
    } else if (!declared().has(target)) {
      const message = `"${reader.path}" reads "${target.path}", which belongs to another App or was removed from this one.`;
      diagnostics.push(error(reader.site, message, 'Build both in one App, or read the other with RemoteState.'));
    } else if (target.stack === stack.record) {
      if (target.kind !== 'variable' || target.caller) found.push(target);
    } else if (target.kind === 'provider') {
      const message = `"${reader.path}" is given the provider "${target.path}" of another stack.`;
      diagnostics.push(error(reader.site, message, 'Create a Provider in each stack that needs one.'));
    } else if (!after.has(target.stack)) {
      after.set(target.stack, { site: reader.site, reason: `"${reader.path}" reads "${target.path}"` });
    }
  }

  function refer(reader: Reader, { target, attribute }: Reference, found: Vertex[]): void {
    const declaration = declarationOf(target);
    // The instance of a repeated `Module` is picked by an expression, and then the engine waits for all of the call.
    const readsOutput =
      declaration?.kind === 'resource' &&
      declaration.stack === stack.record &&
      !(declaration.repeat && isConstruct(declaration));
    const value = (readsOutput && declaration.call ? outputOf(declaration, attribute) : undefined) ?? localOf(target);
    if (value) found.push(value);
    else if (declaration) connect(reader, declaration, found);
    if (declaration?.kind === 'resource' && declaration.call && attribute && !value && isConstruct(declaration))
      diagnostics.push(...missingOutput(reader, declaration, attribute));
  }

  function scan(reader: Reader, expr: Expr, found: Vertex[], inside = false): void {
    if (!has(expr, Trait.refers)) return;
    if (expr.size >= LARGE && !inside) {
      found.push(expr);
      if (!edges.get(expr)) largeExpressions.push(expr);
      edges.set(expr, edges.get(expr) ?? []);
      return;
    }
    if (expr.kind === 'reference') {
      refer(reader, expr, found);
      return;
    }
    const repeat = repeatReadBy(expr);
    if (repeat) connect(reader, repeat, found);
    for (const child of childrenOf(expr)) scan(reader, child, found);
  }

  function read(reader: Reader, inputs: readonly Expr[]): Vertex[] {
    const found: Vertex[] = [];
    inputs.forEach((input) => scan(reader, input, found));
    for (let large = largeExpressions.pop(); large; large = largeExpressions.pop()) {
      scan(reader, large, edges.get(large) ?? [], true);
    }
    return found;
  }

  function edgesOfBlock(block: BlockRecord, { triggers }: Module): Vertex[] {
    const found = read(block, inputsOf(block));
    const selfReaders = selfReadersOf(block);
    // In HCL, a provisioner may name its own resource.
    if (selfReaders.length > 0)
      found.push(...read(block, selfReaders).filter((one) => one !== block || isConstruct(block)));
    const provider = providerOf(block, providers);
    if (provider) connect(block, provider, found);
    block.call?.providers.forEach((passed) => connect(block, passed, found));
    if (block.repeat) found.push(block.repeat);
    triggers.get(block)?.forEach((trigger) => found.push(trigger.block));
    const inner = block.call?.module;
    return inner ? found.concat(inner, inner.blocks, inner.outputs) : found.concat(dependencies.get(block) ?? []);
  }

  function linkModule(module: Module): readonly Vertex[] {
    const { caller, blocks, repeats, locals, imports } = module;
    const start = caller ? [module] : [];
    const add = (vertex: Vertex, needed: Vertex[]): void => edges.set(vertex, caller ? needed.concat(module) : needed);
    blocks.forEach((block) => add(block, edgesOfBlock(block, module)));
    for (const repeat of repeats) add(repeat, read(repeat, [repeat.source]).concat(repeat.parent ?? []));
    for (const one of module.providers) add(one, read(one, inputsOf(one)).concat(dependencies.get(one) ?? []));
    for (const one of module.outputs) add(one, read(one, inputsOf(one)).concat(dependencies.get(one) ?? []));
    for (const local of locals) add(local, read(local, [local.value]));
    for (const one of imports) add(one, read(one, [one.id]).concat(one.repeat ?? []));
    for (const reader of caller ? [] : (stack.readers ?? [])) read(reader, reader.exprs);
    if (!caller) return [...blocks, ...repeats, ...module.providers, ...locals, ...imports];

    for (const variable of module.variables) add(variable, read(caller, variable.given ? [variable.given.value] : []));
    const provider = providerOf(caller, providers);
    const awaited = [caller, provider].flatMap((owner) => (owner && dependencies.get(owner)) ?? []);
    edges.set(module, [...awaited, ...[caller.repeat, homes.get(caller)].filter((one) => one !== undefined)]);
    return [
      ...start,
      ...blocks,
      ...repeats,
      ...module.providers,
      ...locals,
      ...imports,
      ...module.variables,
      ...module.outputs,
    ];
  }

  const [own = [], ...inner] = modules.map(linkModule);
  const edgesOf = (vertex: Vertex): readonly Vertex[] => edges.get(vertex) ?? [];
  const { order, cycles } = sortByDependency<Vertex>(own.concat(inner.flat()), edgesOf, new VertexMap(stack));
  for (const cycle of cycles) diagnostics.push(blockCycle(cycle));
  return { ...stack, ...providers, modules, edges, order, after, cyclic: behindCycles(cycles, order, edgesOf) };
}
