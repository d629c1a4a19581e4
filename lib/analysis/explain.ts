import { raw, reference } from '../expr/syntax/build';
import { SHAPE, WHOLE, type Demand } from '../expr/flow/demand';
import type { Evaluator } from '../expr/eval/evaluate';
import { needsOf, type Need } from '../expr/flow/needs';
import type { Expr, Reference } from '../expr/syntax/node';
import { familyOf, isKnown, lengthBounds } from '../expr/values';
import type { Explanation } from '../manifest/insight';
import type { Manifest } from '../manifest/manifest';
import type { BlockRecord } from '../frontend/constructs/block';
import type { RepeatRecord } from '../frontend/constructs/repeat';
import { isBlock, isRepeat } from './link';
import { declarationOf, pathOf, repeatReadBy } from '../program/program';
import { Tracer, type Cause, type Finding } from './resolve/causes';
import { delaysOf } from './resolve/delays';
import { generalValue } from './resolve/entries';
import type { StagedProgram, StagedStack } from './stage';
import { Losses } from './why/losses';
import { chainFrom, Rank, Trail, type Look, type Step } from './why/trail';
import { ADDED_UP, nameOfStep, PROGRAM } from './why/wording';

/** These have no line of their own, but are the user's all the same. */
const WRITTEN_OUT = new Set<Expr['kind']>(['literal', 'tuple', 'object']);

export function explainCounts(program: StagedProgram, manifest: Manifest): Explanation[] {
  const steps = new Map<RepeatRecord, Step>();
  const reasons = new Map<string, Pick<Explanation, 'chain' | 'lost' | 'note'>>();
  for (const stack of program.stacks) {
    const reader = new StackReader(stack, program, steps);
    const losses = new Losses(reader.trail, PROGRAM, (expr) => generalValue(expr, program.evaluator));
    for (const repeat of stack.order.filter(isRepeat)) {
      const step = reader.trail.stepAt(reader.nodeOf(repeat), SHAPE);
      steps.set(repeat, step);
      reasons.set(pathOf(repeat), {
        ...chainFrom(step),
        ...(step.rank === Rank.apply && losses.of(step)),
        ...(step.rank === Rank.synth && repeat.parent && { note: ADDED_UP }),
      });
    }
  }
  return manifest.stacks
    .flatMap((stack) => stack.counts)
    .map(({ path, known, pass, value, min, max, waitsFor }) => ({
      ...{ path, known, pass, value, min, max, waitsFor },
      ...(reasons.get(path) ?? { chain: [] }),
    }));
}

/** Says of each node of one stack what `resolve` found it to wait for. */
class StackReader {
  readonly trail = new Trail((expr, demand) => this.look(expr, demand));
  private readonly nodes = new Map<RepeatRecord, Expr>();
  private readonly repeats = new Map<Expr, RepeatRecord>();
  private readonly tracer: Tracer;

  constructor(
    private readonly stack: StagedStack,
    private readonly program: StagedProgram,
    private readonly elsewhere: ReadonlyMap<RepeatRecord, Step>,
  ) {
    const delays = new Map<BlockRecord, Finding>();
    const keysOf = (repeat: RepeatRecord | undefined): readonly Cause[] =>
      (repeat && program.counts.get(repeat)?.causes) ?? [];
    this.tracer = new Tracer(stack.record, {
      keysOf,
      entriesOf: (repeat) => program.counts.get(repeat)?.planned ?? repeat.source,
      delaysOf: (block) => delays.get(block),
    });
    for (const block of stack.order.filter(isBlock)) {
      if (block.kind === 'data') delays.set(block, delaysOf(block, stack, this.tracer, keysOf(block.repeat)));
    }
  }

  /** A node that stands for the repeat itself. */
  nodeOf(repeat: RepeatRecord): Expr {
    const node = this.nodes.get(repeat) ?? raw([]);
    this.nodes.set(repeat, node);
    this.repeats.set(node, repeat);
    return node;
  }

  private look(expr: Expr, demand: Demand): Look {
    const own = this.repeats.get(expr);
    if (own) return this.lookAtRepeat(own);
    if (expr.kind === 'reference') return this.lookAtReference(expr, demand);
    const source = expr.site?.source;
    const isProved = isProvedPart(expr, demand, this.program.evaluator);
    const read = repeatReadBy(expr);
    if (!read) {
      const name = expr.site || WRITTEN_OUT.has(expr.kind) ? nameOfStep(expr, PROGRAM) : undefined;
      const role = expr.kind === 'assume' ? 'claim' : undefined;
      return { needs: needsOf(expr, demand), source, name, isProved, role, isForEngine: expr.kind === 'raw' };
    }
    const what = expr.kind === 'instances' ? 'map() over' : expr.kind === 'bound' ? 'an instance of' : 'the length of';
    const name = `${what} "${pathOf(read)}"`;
    if (read.stack === this.stack.record) {
      return { needs: [supplier(this.nodeOf(read)), ...needsOf(expr, demand)], source, name, isProved };
    }
    const awaits = [`${read.stack.name}:${pathOf(read)}`];
    return { needs: [], source, name, awaits, rank: Rank.upstream, beyond: this.elsewhere.get(read) };
  }

  private lookAtRepeat(repeat: RepeatRecord): Look {
    const count = this.program.counts.get(repeat);
    const expr = count?.planned ?? repeat.source;
    const given = repeat.kind === 'when' && expr.kind === 'conditional' ? expr.condition : expr;
    return {
      needs: [supplier(given), ...(repeat.parent ? [supplier(this.nodeOf(repeat.parent))] : [])],
      rank: Rank[count?.known ?? 'synth'],
      role: repeat.kind === 'forEach' ? 'forEach' : 'count',
      name: `${repeat.kind} "${pathOf(repeat)}"`,
      source: repeat.site.source,
      pass: count?.pass,
      awaits: count?.causes.filter(({ kind }) => kind === count.known).map(({ label }) => label),
    };
  }

  private lookAtReference(node: Reference, demand: Demand): Look {
    const target = declarationOf(node.target);
    if (!target) return { needs: [] };
    const causes = this.tracer.causesOf(node, demand);
    const rank = causes.reduce<number>((most, { kind }) => (kind === 'secret' ? most : Math.max(most, Rank[kind])), 0);
    const stack = target.stack === this.stack.record ? '' : `${target.stack.name}:`;
    const name = stack + [target.address, node.attribute].filter(Boolean).join('.');
    const role = target.kind === 'variable' ? undefined : target.spec.call ? 'module' : target.kind;
    // A data source leads on to the resources that put it off.
    const needs = (role === 'data' ? causes : [])
      .filter((cause) => cause.kind === 'apply')
      .map(({ block, label }) => reference(block, label.slice(block.address.length + 1)))
      .map((expr) => ({ expr, demand: WHOLE, supplies: false }));
    const awaits = [name, ...causes.map(({ label }) => label)];
    return { needs, awaits, rank: Math.min(rank, Rank.apply), role, name, source: target.site.source };
  }
}

const supplier = (expr: Expr): Need => ({ expr, demand: SHAPE, supplies: true });

function isProvedPart(expr: Expr, { path, extent }: Demand, evaluator: Evaluator): boolean {
  const value = generalValue(expr, evaluator);
  if (!value || isKnown(value)) return value !== undefined;
  if (path.length > 0 || extent === 'whole') return false;
  const { min, max } = lengthBounds(value);
  return value.kind !== 'unknown' || (min === max && familyOf(value) === 'sequence');
}
