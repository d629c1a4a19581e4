import type { FileSite } from '../../diagnostics/site';
import type { Expr } from '../../expr/syntax/node';
import type { BlockRecord, CheckRecord, ConditionRecord, Module } from '../../program/program';
import type { OutputRecord, ProviderRecord } from '../../program/program';
import { inputsOf, selfReadersOf } from '../../program/records';
import { dependenciesOf } from './dependencies';
import { importOf } from './imports';
import { namedIn, type Named } from './reads';

/** An input that is given to a module after it is made, because it reads the module's own outputs. */
export interface LateInput {
  readonly kind: 'input';
  readonly block: BlockRecord;
  readonly name: string;
  readonly site: BlockRecord['site'];
}

/** What becomes one statement. */
export type Statement =
  Named | ProviderRecord | OutputRecord | LateInput | (CheckRecord & { readonly kind?: undefined });

export interface Order {
  /** Each after all that it reads, and otherwise as it was written. */
  readonly statements: readonly Statement[];
  readonly reads: ReadonlyMap<Statement, readonly Statement[]>;
  /** Those that no order can put after what they read. */
  readonly inCycles: readonly Statement[];
}

/** HCL may name what comes later, and TypeScript may not. `takesLateInputs` says which calls may end a cycle. */
export function orderOf(module: Module, takesLateInputs: (call: BlockRecord) => boolean): Order {
  const { variables, locals, providers, blocks, outputs, checks = [] } = module;
  const written: Statement[] = [...variables, ...locals, ...providers, ...blocks, ...outputs, ...checks].sort(byPlace);
  const reads = new Map(written.map((statement) => [statement, readsOf(statement, module)]));
  const next = (statement: Statement): readonly Statement[] => reads.get(statement) ?? [];
  const tried = new Set<Statement>();
  for (;;) {
    const groups = components([...reads.keys()], next);
    const cycles = groups.filter(([first, second]) => second ?? (first && next(first).includes(first)));
    const isBreakable = (one: Statement): one is BlockRecord =>
      one.kind === 'resource' && !one.repeat && !tried.has(one) && one.call !== undefined && takesLateInputs(one);
    const cycle = cycles.find((members) => members.some(isBreakable)) ?? [];
    const block = cycle.toSorted(byPlace).find(isBreakable);
    if (!block) return { statements: groups.flat(), reads, inCycles: cycles.flat() };
    tried.add(block);
    const late = [...block.args].filter(([, value]) => namedIn([value]).some((one) => cycle.includes(one)));
    const args = new Map([...block.args].filter(([name]) => !late.some(([other]) => other === name)));
    reads.set(block, readsOf(block, module, args));
    for (const [name, value] of late)
      reads.set({ kind: 'input', block, name, site: block.argumentSites?.get(name) ?? block.site }, [
        block,
        ...namedIn([value]),
      ]);
  }
}

function readsOf(statement: Statement, module: Module, args?: BlockRecord['args']): Statement[] {
  const ofConditions = (conditions: readonly ConditionRecord[]): Expr[] =>
    conditions.flatMap(({ condition, message }) => [condition, message]);
  switch (statement.kind) {
    case 'local':
      return namedIn([statement.value]);
    case 'variable':
      return namedIn(ofConditions(statement.validations)).filter((one) => one !== statement);
    case 'provider':
      return namedIn(inputsOf(statement));
    case 'output':
      return [...namedIn(inputsOf(statement)), ...dependenciesOf(statement, module)];
    case 'input':
      return [];
    case undefined: {
      const { asserts, data } = statement;
      return [...namedIn(ofConditions(asserts)), ...(data ? readsOf(data, module) : [])].filter((one) => one !== data);
    }
    default: {
      const { repeat, options, call } = statement;
      const source = repeat?.owner === statement ? repeat.source : undefined;
      const inputs = inputsOf(args ? { ...statement, args } : statement);
      const exprs = [source, importOf(statement, module)?.id, ...inputs].filter((expr) => expr !== undefined);
      return [
        ...namedIn(exprs),
        // A provisioner may name its own resource, which is then `self`.
        ...namedIn(selfReadersOf(statement)).filter((one) => one !== statement),
        ...dependenciesOf(statement, module),
        ...(module.triggers.get(statement) ?? []).map(({ block }) => block),
        ...(options.actionTriggers ?? []).flatMap(({ actions }) => actions),
        ...[options.provider, ...(call?.providers.values() ?? [])].filter((one) => one !== undefined),
      ];
    }
  }
}

export function byPlace(one: Pick<Statement, 'site'>, other: Pick<Statement, 'site'>): number {
  const [first, second] = [one.site, other.site] as [FileSite, FileSite];
  return (
    Number(first.file > second.file) - Number(first.file < second.file) || (first.start ?? 0) - (second.start ?? 0)
  );
}

/** Tarjan's strongly connected components: the groups of nodes that all reach each other, each after those that it reaches. */
export function components<Node>(nodes: readonly Node[], next: (node: Node) => readonly Node[]): Node[][] {
  const among = new Set(nodes);
  const positions = new Map<Node, number>();
  const open: Node[] = [];
  const groups: Node[][] = [];
  function visit(node: Node): number {
    const own = open.push(node) - 1;
    positions.set(node, own);
    const lowest = next(node)
      .filter((other) => among.has(other))
      .reduce((least, other) => Math.min(least, positions.get(other) ?? visit(other)), own);
    if (lowest < own) return lowest;
    const group = open.splice(own);
    for (const member of group) positions.set(member, Infinity);
    groups.push(group);
    return Infinity;
  }
  for (const node of nodes) if (!positions.has(node)) visit(node);
  return groups;
}
