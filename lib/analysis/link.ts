import once from 'lodash/once';
import type { CallSite } from '../diagnostics/call-site';
import { error, type Diagnostic } from '../diagnostics/diagnostic';
import { childrenOf, has, Trait, type Expr } from '../expr/syntax/node';
import type { BlockRecord } from '../frontend/constructs/block';
import type { ProviderRecord } from '../frontend/constructs/provider';
import type { RepeatRecord } from '../frontend/constructs/repeat';
import type { StackRecord } from '../frontend/constructs/stack';
import type { VariableRecord } from '../frontend/constructs/variable';
import { afterthoughtsOf, declarationOf, inputsOf, pathOf, repeatReadBy } from '../program/program';
import type { Dependent, Program, StackEdge, StackProgram } from '../program/program';
import { sortByDependency } from './sort';
import { VertexMap } from './vertex-map';

/** A large expression is a vertex of its own, so that sharing it among many blocks does not multiply its edges. */
export type Vertex = BlockRecord | RepeatRecord | ProviderRecord | Expr;

export interface LinkedProgram {
  /** In deployment order. */
  readonly stacks: readonly LinkedStack[];
  readonly broken: ReadonlySet<RepeatRecord>;
  readonly diagnostics: readonly Diagnostic[];
}

export interface LinkedStack extends StackProgram {
  /** What each vertex depends on, within the stack. */
  readonly edges: Pick<VertexMap<readonly Vertex[]>, 'get'>;
  /** Each vertex after those that it depends on. */
  readonly order: readonly Vertex[];
  /** Those that it reads from, too. */
  readonly after: ReadonlyMap<StackRecord, StackEdge>;
  readonly defaultProviders: ReadonlyMap<string, ProviderRecord>;
}

type Declaration = BlockRecord | RepeatRecord | ProviderRecord | VariableRecord;
type Reader = Dependent | RepeatRecord;

const LARGE = 64;
const LONGEST_CYCLE_SHOWN = 40;

export const isBlock = (vertex: Vertex): vertex is BlockRecord => vertex.kind === 'resource' || vertex.kind === 'data';
export const isRepeat = (vertex: Vertex): vertex is RepeatRecord => 'chain' in vertex;
const isExpr = (vertex: Vertex): vertex is Expr => 'traits' in vertex;

export function providerOf(
  block: BlockRecord,
  stack: Pick<LinkedStack, 'defaultProviders'>,
): ProviderRecord | undefined {
  if (block.spec.call) return [...providersOfModule(block)].find((provider) => provider.waitFor.length > 0);
  if (block.options.provider || stack.defaultProviders.size === 0) return block.options.provider;
  return stack.defaultProviders.get(block.spec.requires?.name ?? block.type.split('_', 1).join());
}

/** Only those that it is given: which of the default ones a module uses cannot be seen from here. */
const providersOfModule = ({ spec }: BlockRecord): Iterable<ProviderRecord> => spec.call?.providers.values() ?? [];

/** Builds each stack's reference graph, orders the stacks, and reports real cycles. */
export function link(program: Program): LinkedProgram {
  const diagnostics = [...program.diagnostics];
  const declared = once(() => {
    const all = new Set<Declaration>();
    for (const { blocks, repeats, providers, variables } of program.stacks) {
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

function linkStack(
  stack: StackProgram,
  declared: () => ReadonlySet<Declaration>,
  diagnostics: Diagnostic[],
): LinkedStack {
  const edges = new VertexMap<Vertex[]>(stack.record);
  const after = new Map(stack.after);
  const defaultProviders = new Map(stack.providers.filter((one) => !one.alias).map((one) => [one.name, one]));
  const largeExpressions: Expr[] = [];

  function connect(reader: Reader, target: Declaration, found: Vertex[]): void {
    if (target.kind !== 'variable' && edges.get(target)) {
      found.push(target);
    } else if (!declared().has(target)) {
      const message = `"${pathOf(reader)}" reads "${pathOf(target)}", which belongs to another App or was removed from this one.`;
      diagnostics.push(error(reader.site, message, 'Build both in one App, or read the other with RemoteState.'));
    } else if (target.stack === stack.record) {
      if (target.kind !== 'variable') found.push(target);
    } else if (target.kind === 'provider') {
      const message = `"${pathOf(reader)}" is given the provider "${pathOf(target)}" of another stack.`;
      diagnostics.push(error(reader.site, message, 'Create a Provider in each stack that needs one.'));
    } else if (!after.has(target.stack)) {
      after.set(target.stack, { site: reader.site, reason: `"${pathOf(reader)}" reads "${pathOf(target)}"` });
    }
  }

  function scan(reader: Reader, expr: Expr, found: Vertex[], inside = false): void {
    if (!has(expr, Trait.refers)) return;
    if (expr.size >= LARGE && !inside) {
      found.push(expr);
      if (!edges.get(expr)) largeExpressions.push(expr);
      edges.set(expr, edges.get(expr) ?? []);
      return;
    }
    const target = expr.kind === 'reference' ? declarationOf(expr.target) : repeatReadBy(expr);
    if (target) connect(reader, target, found);
    for (const child of childrenOf(expr)) scan(reader, child, found);
  }

  function read(reader: Reader, inputs: readonly Expr[]): Vertex[] {
    const found: Vertex[] = [];
    for (const input of inputs) scan(reader, input, found);
    for (let large = largeExpressions.pop(); large; large = largeExpressions.pop()) {
      scan(reader, large, edges.get(large) ?? [], true);
    }
    return found;
  }

  stack.blocks.forEach((block) => {
    const afterthoughts = afterthoughtsOf(block);
    const found = read(block, afterthoughts.length === 0 ? inputsOf(block) : inputsOf(block).concat(afterthoughts));
    const provider = providerOf(block, { defaultProviders });
    if (provider) connect(block, provider, found);
    for (const passed of providersOfModule(block)) connect(block, passed, found);
    if (block.repeat) found.push(block.repeat);
    for (const trigger of stack.triggers.get(block) ?? []) found.push(trigger.block);
    edges.set(block, found.concat(stack.dependencies.get(block) ?? []));
  });
  for (const repeat of stack.repeats) edges.set(repeat, read(repeat, [repeat.source]).concat(repeat.parent ?? []));
  for (const provider of stack.providers) {
    edges.set(provider, read(provider, inputsOf(provider)).concat(stack.dependencies.get(provider) ?? []));
  }
  for (const output of stack.outputs) read(output, inputsOf(output));

  const vertices = [...stack.blocks, ...stack.repeats, ...stack.providers];
  const positions = new VertexMap<number>(stack.record);
  const { order, cycles } = sortByDependency<Vertex>(vertices, (vertex) => edges.get(vertex) ?? [], positions);
  for (const cycle of cycles) diagnostics.push(blockCycle(cycle));
  return { ...stack, edges, order, after, defaultProviders };
}

function blockCycle(cycle: readonly Vertex[]): Diagnostic {
  const members = cycle.filter((vertex): vertex is Exclude<Vertex, Expr> => !isExpr(vertex));
  const nameOf = (member: Exclude<Vertex, Expr>): string =>
    isBlock(member) ? member.address : `the ${member.kind} "${pathOf(member)}"`;
  const links = members.map((member, at) => ({
    site: member.site,
    reason: `${nameOf(member)} needs ${nameOf(members[(at + 1) % members.length] ?? member)}`,
  }));
  const fix = 'Remove one of these references, or move the argument that closes the cycle to a resource of its own.';
  return cycleError(links, 'There is a cycle, so nothing in it can be created first.', fix);
}

function stackCycle(cycle: readonly LinkedStack[]): Diagnostic {
  const links = cycle.flatMap((stack, at) => stack.after.get((cycle[(at + 1) % cycle.length] ?? stack).record) ?? []);
  const names = cycle.map((stack) => `"${stack.record.name}"`).join(', ');
  const fix = 'Move what they share into one of them, or into a stack of its own that both read.';
  return cycleError(links, `There is a cycle between the stacks ${names}, so none can be deployed first.`, fix);
}

function cycleError(links: readonly { site: CallSite; reason: string }[], message: string, fix: string): Diagnostic {
  const lines = links.slice(0, LONGEST_CYCLE_SHOWN).map(({ site, reason }) => `${site.source ?? '?'}  ${reason}`);
  if (links.length > lines.length) lines.push(`and ${links.length - lines.length} more`);
  return error(links[0]?.site, message, fix, lines);
}
