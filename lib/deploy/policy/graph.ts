import { isWithin, parseReference, splitKey, withoutKeys } from '../../address/address';
import { resourcesBehind, type LinkedStack } from '../../analysis/link';
import { isBlock, isExpr, isRepeat, type Vertex } from '../../analysis/vertex';
import { childrenOf, has, Trait, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import type { BlockRecord, ImportRecord, NamedValue, Trigger } from '../../program/program';
import { definitionOf, inputsOf, recordOf, selfReadersOf } from '../../program/records';
import type { Configuration } from './configuration';

/** What a root's files say of its blocks, and neither a plan nor the state does. It takes addresses with or without keys. */
export class BlockGraph {
  readonly stack: LinkedStack;
  /** Resources, data sources and module calls. */
  readonly blocks: readonly BlockRecord[];
  /** The blocks and the module calls whose objects a `removed` block leaves standing. */
  readonly forgotten: readonly string[];
  /** The module calls in which no instance can use another. */
  readonly isolated: readonly string[];
  private readonly byAddress: ReadonlyMap<string, BlockRecord>;
  private readonly dependents = new Map<Vertex, Vertex[]>();

  constructor(readonly configuration: Configuration) {
    const [stack] = configuration.program.stacks;
    if (!stack) throw new Error('A root is one stack.');
    this.stack = stack;
    this.blocks = stack.modules.flatMap(({ blocks }) => blocks);
    this.byAddress = new Map(this.blocks.map((block) => [block.address, block]));
    for (const vertex of [...stack.order, ...stack.outputs]) {
      for (const needed of stack.edges.get(vertex) ?? []) {
        const known = this.dependents.get(needed);
        if (known) known.push(vertex);
        else this.dependents.set(needed, [vertex]);
      }
    }
    this.forgotten = stack.modules
      .flatMap(({ removed }) => removed)
      .flatMap(({ address, destroy = configuration.destroysRemoved }) => (destroy ? [] : address));
    this.isolated = stack.modules.flatMap(({ caller, variables }) => {
      if (!caller || caller.repeat?.owner !== caller) return [];
      // A hub and its spokes may share a call, whose arguments then lead back into it.
      const leadsBack = resourcesBehind(variables, stack).some(({ address }) => isWithin(address, caller.address));
      return leadsBack ? [] : caller.address;
    });
  }

  blockOf(address: string): BlockRecord | undefined {
    return this.byAddress.get(withoutKeys(address));
  }

  /** Whether it is inside a module that could not be read. */
  isUnread(address: string): boolean {
    return this.blocks.some(({ call, address: outer }) => call?.unread && isWithin(withoutKeys(address), outer));
  }

  /** The `import` block that may name this instance, if there is one. */
  importOf(address: string): ImportRecord | undefined {
    return this.stack.imports.find((one) => {
      const literal = parseReference(addressIn(one))?.address;
      return literal
        ? withoutKeys(address) === targetOf(one) && literal.key === (splitKey(address).key ?? literal.key)
        : targetOf(one) === withoutKeys(address);
    });
  }

  triggersOf(block: BlockRecord): readonly Trigger[] {
    return (this.stack.homes.get(block) ?? this.stack).triggers.get(block) ?? [];
  }

  /** The blocks that these depend on, directly or not. */
  before(addresses: Iterable<string>): Set<string> {
    return addressesOf(reachedFrom(this.recordsOf(addresses), this.stack.edges));
  }

  /** The blocks that depend on these, directly or not. */
  after(addresses: Iterable<string>): Set<string> {
    return addressesOf(reachedFrom(this.recordsOf(addresses), this.dependents));
  }

  /** The blocks that depend on these locals of the root. */
  afterLocals(names: readonly string[]): Set<string> {
    const locals = this.stack.locals.filter(({ name }) => names.includes(name));
    return addressesOf(reachedFrom(locals, this.dependents));
  }

  /** The locals, and the inputs and outputs of modules, that depend on these. */
  valuesAfter(addresses: Iterable<string>): NamedValue[] {
    const ofRoot = new Set<Vertex>(this.stack.outputs);
    return [...reachedFrom(this.recordsOf(addresses), this.dependents)].filter(
      (vertex): vertex is NamedValue => ['local', 'variable', 'output'].includes(vertex.kind) && !ofRoot.has(vertex),
    );
  }

  /** Whether an output of the root depends on one of these and on one of the others. */
  hasOutputAfter(some: Iterable<string>, others: Iterable<string>): boolean {
    const [first, second] = [some, others].map((addresses) => reachedFrom(this.recordsOf(addresses), this.dependents));
    return this.stack.outputs.some((output) => first?.has(output) && second?.has(output));
  }

  /** The blocks of which these, or what they depend on, read all instances at once rather than one by its key. */
  readWholeBy(addresses: readonly string[]): Set<string> {
    const vertices = [...this.recordsOf(addresses), ...reachedFrom(this.recordsOf(addresses), this.stack.edges)];
    const roots = vertices.flatMap(expressionsOf);
    const nodes = postOrder(roots, (expr) => has(expr, Trait.repeat));
    const notIndexed = [...roots, ...nodes.flatMap((node) => (node.kind === 'index' ? node.key : childrenOf(node)))];
    return new Set(
      notIndexed.flatMap((node) => (node.kind === 'instances' && recordOf(node.repeat).owner?.address) || []),
    );
  }

  private recordsOf(addresses: Iterable<string>): BlockRecord[] {
    return [...new Set([...addresses].flatMap((address) => this.blockOf(address) ?? []))];
  }
}

/** A start is among them only if another leads to it. */
function reachedFrom(starts: readonly Vertex[], edges: LinkedStack['edges']): Set<Vertex> {
  const reached = new Set(starts.flatMap((start) => edges.get(start) ?? []));
  for (const vertex of reached) for (const further of edges.get(vertex) ?? []) reached.add(further);
  return reached;
}

/** Its `to`, which in JSON may be written as a template. */
const addressIn = ({ name }: ImportRecord): string => name.replace(/^\$\{(.*)\}$/s, '$1');

/** The block that it imports to. Its keys may be expressions. */
export const targetOf = (record: ImportRecord): string =>
  addressIn(record).replace(/\[(?:"(?:[^"\\]|\\.)*"|\[[^\]]*\]|[^\]"])*\]|\s/g, '');

const addressesOf = (vertices: ReadonlySet<Vertex>): Set<string> =>
  new Set([...vertices].flatMap((vertex) => (isBlock(vertex) ? vertex.address : [])));

function expressionsOf(vertex: Vertex): Expr[] {
  if (isExpr(vertex)) return [vertex];
  if (isRepeat(vertex)) return [vertex.source];
  if (isBlock(vertex)) return vertex.call?.module ? [] : [...inputsOf(vertex), ...selfReadersOf(vertex)];
  if (vertex.kind === 'module') return [];
  if (vertex.kind === 'import') return [vertex.id];
  return vertex.kind === 'provider' ? inputsOf(vertex) : [definitionOf(vertex) ?? []].flat();
}
