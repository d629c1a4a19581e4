import type { Site } from '../../diagnostics/site';
import { demandKey, isMetByPrimitiveType, ANY, within, type Demand } from '../../expr/flow/demand';
import { needsOf, type Need } from '../../expr/flow/needs';
import { NEVER_KNOWN } from '../../expr/functions/opaque';
import { has, Trait, type Expr, type Reference } from '../../expr/syntax/node';
import { familyOfType } from '../../expr/values';
import type { BlockRecord } from '../../frontend/constructs/block';
import type { RepeatRecord } from '../../frontend/constructs/repeat';
import type { StackRecord } from '../../frontend/constructs/stack';
import { declarationOf, pathOf, repeatReadBy } from '../../program/program';

/** Something that a value is made from, by when the engine learns it. A `secret` is also one of the other kinds. */
export type Cause =
  | { readonly kind: 'plan' | 'upstream' | 'secret'; readonly label: string }
  | { readonly kind: 'apply'; readonly label: string; readonly block: BlockRecord }
  | { readonly kind: 'never'; readonly label: string; readonly site: Site | undefined };

/** What has been worked out already, for the things that an expression may read. */
export interface Settled {
  /** What decides the number or the keys of a repeat. */
  keysOf(repeat: RepeatRecord): readonly Cause[];
  /** The map from which the engine takes the values of a `forEach`. */
  entriesOf(repeat: RepeatRecord): Expr;
  /** What puts off the reading of a data source. */
  delaysOf(block: BlockRecord): Finding | undefined;
}

/** The causes below one part of one node. Kept as a graph, since sets would be copied at every step of a long chain. */
export interface Finding {
  readonly own: readonly Cause[];
  readonly below: readonly Finding[];
  /** The kinds of cause that do not show through it, as `HIDES` bits. */
  readonly hides: number;
  /** Set if `own` is what decides the number or the keys of this repeat. */
  readonly keysOf?: RepeatRecord | undefined;
}

export const HIDES = { secret: 1, plan: 2, upstream: 0, apply: 0, never: 0 } as const;

interface Visit {
  readonly expr: Expr;
  readonly key: string;
  readonly own: readonly Cause[];
  readonly needs: readonly Pick<Need, 'expr' | 'demand'>[];
  readonly below: Finding[];
  at: number;
}

interface Reached {
  readonly cause: Cause;
  readonly keysOf: RepeatRecord | undefined;
}

const NOTHING: Finding = { own: [], below: [], hides: 0 };

/** Finds what the engine must know, while it plans one stack, in order to know a part of an expression. */
export class Tracer {
  private readonly findings = new Map<Expr, Map<string, Finding>>();

  constructor(
    private readonly stack: StackRecord,
    private readonly settled: Settled,
  ) {}

  causesOf(expr: Expr, demand: Demand): Cause[] {
    return distinctCauses(this.reached(expr, demand).map(({ cause }) => cause));
  }

  /**
   * Leaves out the resources that count only because they decide the repeat of another awaited resource. That one
   * waits for them itself, and naming them again would make a chain of stages quadratic.
   */
  nearestCausesOf(expr: Expr, demand: Demand): Cause[] {
    const reached = this.reached(expr, demand);
    const awaited = blocksAwaited(reached.map(({ cause }) => cause));
    const behind = new Set<RepeatRecord | undefined>(awaited.flatMap((block) => block.repeat?.chain ?? []));
    const nearest = reached.filter(({ cause, keysOf }) => cause.kind !== 'apply' || !behind.has(keysOf));
    return distinctCauses(nearest.map(({ cause }) => cause));
  }

  private reached(expr: Expr, demand: Demand): Reached[] {
    const reached: Reached[] = [];
    const seen = new Map<Finding, number[]>();
    const pending = [{ finding: this.find(expr, demand), hidden: 0 }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { finding } = next;
      const hidden = next.hidden | finding.hides;
      const seenWith = seen.get(finding) ?? [];
      if (seenWith.includes(hidden)) continue;
      seen.set(finding, [...seenWith, hidden]);
      for (const cause of finding.own)
        if (!(hidden & HIDES[cause.kind])) reached.push({ cause, keysOf: finding.keysOf });
      for (const below of finding.below.toReversed()) pending.push({ finding: below, hidden });
    }
    return reached;
  }

  find(expr: Expr, demand: Demand): Finding {
    const visits: Visit[] = [];
    let found = this.recall(expr, demand);
    if (!found) visits.push(this.begin(expr, demand));
    for (let visit = visits.at(-1); visit; visit = visits.at(-1)) {
      const need = visit.needs[visit.at];
      if (!need) {
        found = this.finish(visit);
        visits.pop();
        continue;
      }
      const below = this.recall(need.expr, need.demand);
      if (!below) {
        visits.push(this.begin(need.expr, need.demand));
        continue;
      }
      if (below !== NOTHING) visit.below.push(below);
      visit.at++;
    }
    return found ?? NOTHING;
  }

  private recall(expr: Expr, demand: Demand): Finding | undefined {
    return expr.kind === 'literal' ? NOTHING : this.findings.get(expr)?.get(demandKey(demand));
  }

  private finish({ expr, key, own, below }: Visit): Finding {
    const hidesSecrets = expr.kind === 'call' && (expr.name === 'nonsensitive' || expr.name === 'issensitive');
    const addsNothing = own.length === 0 && (below.length === 0 || (below.length === 1 && !hidesSecrets));
    const hides = hidesSecrets ? HIDES.secret : 0;
    const finding = addsNothing ? (below[0] ?? NOTHING) : { own, below, hides, keysOf: repeatReadBy(expr) };
    this.findings.set(expr, (this.findings.get(expr) ?? new Map<string, Finding>()).set(key, finding));
    return finding;
  }

  private begin(expr: Expr, demand: Demand): Visit {
    const repeat = repeatReadBy(expr);
    const isForeign = repeat !== undefined && repeat.stack !== this.stack;
    const readsValue = repeat?.kind === 'forEach' && expr.kind === 'bound' && expr.part === 'value';
    const needs = readsValue
      ? [{ expr: this.settled.entriesOf(repeat), demand: within(ANY, demand) }]
      : needsOf(expr, demand);
    const own: readonly Cause[] = isForeign
      ? [{ kind: 'upstream', label: `${repeat.stack.name}:${pathOf(repeat)}` }]
      : repeat
        ? this.settled.keysOf(repeat)
        : this.ownCauses(expr, demand);
    const target = expr.kind === 'reference' && own.length > 0 ? declarationOf(expr.target) : undefined;
    const delays = target?.kind === 'data' && target.stack === this.stack ? this.settled.delaysOf(target) : undefined;
    return { expr, key: demandKey(demand), own, needs, below: delays ? [delays] : [], at: 0 };
  }

  private ownCauses(expr: Expr, demand: Demand): readonly Cause[] {
    if (expr.kind === 'reference') return this.causesOfReference(expr, demand);
    if (expr.kind === 'raw') return [{ kind: 'plan', label: 'a raw expression' }];
    if (expr.kind !== 'call') return [];
    if (expr.name === 'sensitive') return [{ kind: 'secret', label: 'Fn.sensitive()' }];
    return NEVER_KNOWN.has(expr.name) ? [{ kind: 'never', label: `Fn.${expr.name}()`, site: expr.site }] : [];
  }

  private causesOfReference(node: Reference, demand: Demand): Cause[] {
    const target = declarationOf(node.target);
    if (!target || (isMetByPrimitiveType(demand) && familyOfType(node.type) === 'primitive')) return [];
    const label = target.kind === 'variable' ? target.address : `${target.address}.${node.attribute}`;
    const secrets: Cause[] = has(node, Trait.sensitive) ? [{ kind: 'secret', label }] : [];
    if (target.stack !== this.stack) return [{ kind: 'upstream', label: `${target.stack.name}:${label}` }, ...secrets];
    if (target.kind === 'resource') return [{ kind: 'apply', label, block: target }, ...secrets];
    return [{ kind: 'plan', label }, ...secrets];
  }
}

/** Each once. A resource is not named as a whole if one of its attributes is. */
export function distinctCauses(causes: readonly Cause[]): Cause[] {
  const isWhole = (cause: Cause): boolean => cause.kind === 'apply' && cause.label === cause.block.address;
  const byAttribute = new Set(blocksAwaited(causes.filter((cause) => !isWhole(cause))));
  const telling = causes.filter((cause) => !(cause.kind === 'apply' && isWhole(cause) && byAttribute.has(cause.block)));
  return [...new Map(telling.map((cause) => [`${cause.kind} ${cause.label}`, cause])).values()];
}

export function blocksAwaited(causes: readonly Cause[]): BlockRecord[] {
  return [...new Set(causes.flatMap((cause) => (cause.kind === 'apply' ? [cause.block] : [])))];
}
