import { childrenOf, has, Trait, type Expr, type Index, type Reference } from '../../../expr/syntax/node';
import { postOrder } from '../../../expr/syntax/walk';
import type { LocalRecord, NamedValue, RepeatRecord } from '../../../program/program';
import { declarationOf, definitionOf, localOf, namedValueOf, recordOf } from '../../../program/records';

/** How far a value in a plan with held counts may be from its value in the plan that knows the counts. */
export const Doubt = {
  none: 0,
  /** It may be out of date, but where it is unknown, a pending change makes it so. */
  stale: 1,
  /** It may be unknown only because the item of a held key is. */
  blank: 2,
} as const;

/** What holding has changed. */
export interface HeldOverrides {
  /** The locals, and the inputs and outputs of modules, that are made unknown because they fail with held keys. */
  readonly blanked: ReadonlySet<NamedValue>;
  /** For each repeat that is held, or that reads the table of a construct: the doubt about `each.value`. */
  readonly items: ReadonlyMap<RepeatRecord, number>;
  /** The locals that hold a construct's table, with how many indexes lead to an item. */
  readonly tables: ReadonlyMap<LocalRecord, { readonly depth: number; readonly items: number }>;
}

/** A node has the doubt of its most doubtful part. An `indirect` part can make it stale, but not blank. */
interface Parts {
  readonly own: number;
  readonly parts: readonly Expr[];
  readonly indirect?: readonly Expr[];
}

/** Follows the held values through a program. Ask about a repeat only once those that it reads are in the `HeldOverrides`. */
export class Doubts {
  private readonly known = new Map<Expr, number>();

  constructor(private readonly overrides: HeldOverrides) {}

  of(expr: Expr | undefined): number {
    if (!expr) return Doubt.none;
    const isOpen = (node: Expr): boolean => has(node, Trait.refers | Trait.repeat) && !this.known.has(node);
    const most = (nodes: readonly Expr[]): number =>
      nodes.reduce<number>((found, node) => Math.max(found, this.known.get(node) ?? Doubt.none), Doubt.none);
    const below = ({ parts, indirect = [] }: Parts): Expr[] => [...parts, ...indirect];
    for (const node of postOrder([expr], isOpen, (one) => below(this.partsOf(one)))) {
      const { own, parts, indirect = [] } = this.partsOf(node);
      this.known.set(node, Math.max(own, most(parts), Math.min(Doubt.stale, most(indirect))));
    }
    return this.known.get(expr) ?? Doubt.none;
  }

  /** Whether its keys are held, or worked out from some that are. */
  hasHeldKeys(repeat: RepeatRecord): boolean {
    return this.overrides.items.has(repeat);
  }

  private partsOf(node: Expr): Parts {
    const { items } = this.overrides;
    switch (node.kind) {
      case 'bound': {
        const isItem = node.binder.kind === 'forEach' && node.part === 'value';
        return { own: isItem ? (items.get(recordOf(node.binder)) ?? Doubt.none) : Doubt.none, parts: [] };
      }
      case 'instances':
        return { own: items.has(recordOf(node.repeat)) ? Doubt.stale : Doubt.none, parts: [node.body] };
      case 'reference':
        return this.partsOfReference(node, undefined);
      case 'index':
        return this.partsOfIndex(node);
      case 'call':
        if ((node.name === 'keys' || node.name === 'length') && this.tableAt(node.args[0]))
          return { own: Doubt.stale, parts: [] };
        return { own: Doubt.none, parts: node.args };
      default:
        return { own: Doubt.none, parts: childrenOf(node) };
    }
  }

  /** One instance that is picked by its key does not depend on which others there are. */
  private partsOfIndex(node: Index): Parts {
    const keys: Expr[] = [];
    let subject: Expr = node;
    for (; subject.kind === 'index'; subject = subject.collection) keys.unshift(subject.key);
    const table = this.tableAt(subject);
    if (table)
      return { own: keys.length >= table.depth ? table.items : Math.max(Doubt.stale, table.items), parts: keys };
    const [picked, step] = subject.kind === 'instances' ? [subject.body, keys[1]] : [subject, keys[0]];
    if (picked.kind !== 'reference') return { own: Doubt.none, parts: [picked, ...keys] };
    const read = this.partsOfReference(picked, step?.kind === 'literal' ? String(step.value) : undefined);
    return { ...read, parts: [...read.parts, ...keys] };
  }

  private partsOfReference(node: Reference, step: string | undefined): Parts {
    const table = this.tableAt(node);
    if (table) return { own: Math.max(Doubt.stale, table.items), parts: [] };
    const named = namedValueOf(node);
    if (named)
      return {
        own: this.overrides.blanked.has(named) ? Doubt.blank : Doubt.none,
        parts: [definitionOf(named) ?? []].flat(),
      };
    const block = declarationOf(node.target);
    if (!block || block.kind === 'variable') return { own: Doubt.none, parts: [] };
    const attribute = node.attribute || step;
    const outputs = block.call?.module?.outputs.filter(({ name }) => attribute === undefined || name === attribute);
    const isBlanked = outputs?.some((output) => this.overrides.blanked.has(output));
    if (outputs) return { own: isBlanked ? Doubt.blank : Doubt.none, parts: outputs.map(({ value }) => value) };
    const all = [...block.args.values()];
    if (block.kind === 'data' || block.call || attribute === undefined) return { own: Doubt.none, parts: all };
    // A resource plans an argument as it is given. What it computes is as in the state, or unknown because it changes.
    return {
      own: Doubt.none,
      parts: [block.args.get(attribute) ?? []].flat(),
      indirect: attribute === 'id' ? [] : all,
    };
  }

  private tableAt(node: Expr | undefined): { depth: number; items: number } | undefined {
    const local = node?.kind === 'reference' ? localOf(node.target) : undefined;
    return local && this.overrides.tables.get(local);
  }
}
