import { isFileSite, type Site } from '../diagnostics/site';
import type { Scope } from '../expr/eval/evaluate';
import * as build from '../expr/syntax/build';
import { has, Trait, type Expr, type Loop } from '../expr/syntax/node';
import { withChildren } from '../expr/syntax/rewrite';
import { postOrder } from '../expr/syntax/walk';
import { isKnown } from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError } from '../expr/values/evaluation-error';
import { BOOL } from '../expr/values/type';
import type { Value } from '../expr/values/value';
import type { BlockRecord, ConditionRecord } from '../program/program';
import { Mark } from './marks';
import { findMissing, howToGive, namesOf, type Caller } from './missing';
import type { Problems } from './problems';
import type { SimulatedWorld } from './world';

/** Validations and preconditions guard what is about to be made. The other two judge what has been made. */
export type ConditionKind = 'validation' | 'precondition' | 'postcondition' | 'assertion';

export interface Owner {
  /** As in `var.zones`, or `the output "url"`. */
  readonly name: string;
  readonly site: Site;
  /** Where a module's variable gets its value. */
  readonly givenAt?: Site | undefined;
}

/** Checks conditions. One that only a placeholder could decide is never taken to hold. */
export class Conditions {
  constructor(
    private readonly world: SimulatedWorld,
    private readonly problems: Problems,
    private readonly caller: Caller,
  ) {}

  /** False if any of them is false. */
  check(kind: ConditionKind, conditions: readonly ConditionRecord[], owner: Owner, scope: Scope): boolean {
    const subject = `${kind === 'assertion' ? 'An' : 'A'} ${kind} of ${owner.name}`;
    const results = conditions.map(({ condition, message, site = owner.site }) => {
      const value = this.verdictOf(condition, kind, subject, site, scope);
      if (value && !isKnown(value)) this.undecided(value, kind, subject, site);
      if (value?.kind !== 'bool' || value.value) return true;
      const text = `${subject} fails: ${this.messageOf(message, subject, site, scope)}`;
      if (kind === 'assertion')
        this.problems.warn(
          site,
          text,
          'Change the values so that the assertion holds. A failed check does not stop a deploy: the engine only warns.',
        );
      else if (!isFileSite(site))
        this.problems.refuse(site, text, 'Give values that meet the condition, or change the condition.');
      else if (this.problems.isNew(site, text.slice(subject.length)))
        this.problems.refuse(
          site,
          text,
          'Give values that meet the condition, or change the condition.',
          linesOf(owner),
        );
      return false;
    });
    return !results.includes(false);
  }

  private verdictOf(
    condition: Expr,
    kind: ConditionKind,
    subject: string,
    site: Site,
    scope: Scope,
  ): Value | undefined {
    try {
      const value = this.world.evaluator.evaluate(condition, scope);
      if (!isFileSite(site) || value.kind === 'unknown') return value;
      if (value.kind === 'null')
        throw new EvaluationError('It is null, and must be true or false.', { fix: 'Compare it with something.' });
      return convert(value, BOOL);
    } catch (failure) {
      if (!(failure instanceof EvaluationError)) throw failure;
      if (this.world.isInvented(failure)) return undefined;
      if (kind !== 'assertion' || failure.fatal) this.problems.fail(subject, site, condition, failure);
      else this.problems.warn(site, `${subject} cannot be computed. ${failure.redacted}`, failure.fix);
      return undefined;
    }
  }

  private undecided(value: Value, kind: ConditionKind, subject: string, site: Site): void {
    const { setup, placeholders } = this.world;
    // A condition among constructs is left to the engine, which checks it once it knows the value.
    if (!(setup.hcl ?? kind === 'assertion') || !this.problems.isNew(site, 'undecided')) return;
    const missing = findMissing(value, placeholders, []);
    const fix = howToGive(missing, this.caller);
    if (isFileSite(site) && !setup.invent && (kind === 'validation' || kind === 'precondition'))
      this.problems.refuse(site, `${subject} needs a value that was not given: ${namesOf(missing)}.`, fix);
    else this.problems.warn(site, `${subject} was not checked, because it needs ${namesOf(missing)}.`, fix);
  }

  private messageOf(message: Expr, subject: string, site: Site, scope: Scope): string {
    const { evaluator, marks, placeholders } = this.world;
    try {
      const value = evaluator.evaluate(message, scope);
      if (marks.within(value) !== Mark.none) return 'Its message holds a sensitive value, and is not shown.';
      const text = placeholders.render(value);
      return typeof text === 'string' ? text.trim() : JSON.stringify(text);
    } catch (failure) {
      this.problems.fail(subject, site, message, failure);
      return 'Its message cannot be computed.';
    }
  }
}

function linesOf({ name, site, givenAt }: Owner): string[] {
  return [
    `${site.source ?? '?'}  declares ${name}`,
    ...(givenAt ? [`${givenAt.source ?? '?'}  gives it this value`] : []),
  ];
}

const boundToSelf = new WeakMap<Expr, Expr>();

/** An expression of a block, with `self` as that block's instance. */
export function withSelf(root: Expr, block: BlockRecord): Expr {
  if (!has(root, Trait.self)) return root;
  const earlier = isFileSite(block.site) ? boundToSelf.get(root) : undefined;
  if (earlier) return earlier;
  const copies = new Map<Expr, Expr>();
  const loops = new Map<Loop, Loop>();
  const copyOf = (expr: Expr): Expr => copies.get(expr) ?? expr;
  const loopOf = (loop: Loop): Loop => {
    const rebuilt = loops.get(loop) ?? build.loopOver(copyOf(loop.collection), loop.isSplat);
    loops.set(loop, rebuilt);
    return rebuilt;
  };
  for (const node of postOrder(
    [root],
    (expr) => has(expr, Trait.self) || expr.free.some(({ kind }) => kind === 'loop'),
  )) {
    const isSelf = node.kind === 'reference' && node.target.kind === 'self';
    copies.set(node, isSelf ? build.reference(block, node.attribute, node) : withChildren(node, copyOf, loopOf));
  }
  boundToSelf.set(root, copyOf(root));
  return copyOf(root);
}
