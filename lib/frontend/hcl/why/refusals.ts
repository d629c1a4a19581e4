import { SHAPE } from '../../../expr/flow/demand';
import { childrenOf, type Expr, type Repetition } from '../../../expr/syntax/node';
import { isCount, type Step, type Trail } from '../../../analysis/why/trail';
import type { Names } from './names';

const UNMARKING = new Set(['nonsensitive', 'issensitive']);

/** Finds why the engine would refuse a count that has a value all the same: a cycle, or keys that are secret. */
export class Refusals {
  private readonly found = new Map<Expr, string | undefined>();

  constructor(
    private readonly names: Names,
    private readonly trail: Trail,
    private readonly isEmpty: (repeat: Repetition) => boolean,
  ) {}

  /** The engine orders by what is written, so this looks at every name, whether or not its value is needed. */
  of(top: Expr): string | undefined {
    const open = new Set<Expr>();
    const path: { node: Expr; pending: Expr[] }[] = [];
    let refusal: string | undefined;
    const enter = (node: Expr): void => {
      if (this.found.has(node)) refusal = this.found.get(node);
      else if (open.has(node)) refusal = this.cycleAmong([...open].slice([...open].indexOf(node)));
      else {
        open.add(node);
        path.push({ node, pending: this.readBy(node).toReversed() });
      }
    };
    enter(top);
    for (let last = path.at(-1); last; last = path.at(-1)) {
      const next = refusal ? undefined : last.pending.pop();
      if (next) {
        enter(next);
        continue;
      }
      this.found.set(last.node, (refusal ??= this.secretKeysOf(last.node)));
      open.delete(last.node);
      path.pop();
    }
    return refusal;
  }

  private cycleAmong(nodes: readonly Expr[]): string {
    const [first, second] = nodes.flatMap((node) => this.names.meanings.get(node)?.name ?? []);
    return `The engine refuses a cycle: ${first ?? 'a module'} needs itself${second ? `, through ${second}` : ''}.`;
  }

  private readBy(node: Expr): readonly Expr[] {
    const meaning = this.names.meanings.get(node);
    if (meaning?.kind === 'definition') return [meaning.expr(), ...(meaning.within ? [meaning.within.source] : [])];
    if (meaning?.kind === 'block') {
      // Nested blocks are left out, since a provisioner may name its own resource.
      const { frame, block } = meaning;
      return block.attributes
        .filter(({ name }) => !name.includes('.'))
        .map((one) => this.names.read(one, frame, block));
    }
    if (node.kind === 'instances') return [node.repeat.source, node.body];
    return this.outputReadBy(node) ?? childrenOf(node);
  }

  /** Two modules may read each other, as long as each names the output that it needs. */
  private outputReadBy(node: Expr): Expr[] | undefined {
    if (node.kind !== 'index' || node.key.kind !== 'literal') return undefined;
    const { collection } = node;
    const all = collection.kind === 'index' && collection.collection.kind === 'instances' && collection.collection;
    const outputs = all ? all.body : collection;
    if (outputs.kind !== 'object' || !this.names.modules.has(outputs)) return undefined;
    const output = outputs.values[outputs.keys.indexOf(String(node.key.value))];
    return [...(all ? [all.repeat.source, collection.key] : []), ...(output ? [output] : [])];
  }

  private secretKeysOf(node: Expr): string | undefined {
    const meaning = this.names.meanings.get(node);
    if (meaning?.kind !== 'definition' || meaning.role !== 'forEach') return undefined;
    if (meaning.within?.chain.some(this.isEmpty)) return undefined;
    const steps = new Set([this.trail.stepAt(meaning.expr(), SHAPE)]);
    for (const step of steps) {
      const { expr } = step;
      const named = this.names.meanings.get(expr);
      if (named?.isSensitive || (expr.kind === 'call' && expr.name === 'sensitive')) {
        const secret = named?.name ?? 'sensitive()';
        return `The engine refuses the ${meaning.name}, whose keys are made from ${secret} and so are secret. If they may be shown, use nonsensitive().`;
      }
      for (const next of markingSteps(step)) steps.add(next);
    }
    return undefined;
  }
}

/** The needs that make a step sensitive if they are. */
function markingSteps(step: Step): Step[] {
  const { expr, role, needs } = step;
  const call = expr.kind === 'call' ? expr : undefined;
  if (isCount(step) || role === 'data' || UNMARKING.has(call?.name ?? '')) return [];
  // These two wait for all of a collection, but leave each mark on its own item.
  const isOnlyAwaited = ({ expr: need }: Step): boolean =>
    call?.name === 'try' || (call?.name === 'lookup' && need === call.args[0]);
  return needs.filter((need) => need.supplies || !isOnlyAwaited(need.step)).map((need) => need.step);
}
