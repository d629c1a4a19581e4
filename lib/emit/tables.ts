import type { LinkedStack } from '../analysis/link';
import type { Count } from '../analysis/resolve/counts';
import { repeatsReadBy } from '../analysis/resolve/prove';
import type { ResolvedProgram } from '../analysis/resolve/resolve';
import { generalValue } from '../analysis/values';
import { isRepeat } from '../analysis/vertex';
import type { Evaluator, Scope } from '../expr/eval/evaluate';
import { valueToExpr } from '../expr/eval/plain';
import * as build from '../expr/syntax/build';
import { has, Trait, type Assume, type Expr } from '../expr/syntax/node';
import { isKnown } from '../expr/values';
import { GONE_MESSAGE } from '../manifest/manifest';
import { addressingOf, keyOf, textOf } from '../program/addressing';
import type { ConditionRecord, RepeatRecord } from '../program/program';
import { isConstruct } from '../program/records';
import { checkOf, claimsIn } from './claims';
import { addressed, flattened, keeping, letting, lookedUp, nested } from './forms';
import type { Locals } from './locals';

/**
 * How a repeat is written. Its table holds, for each instance of the enclosing repeats, the number of its instances
 * or the map of their values. Every block, loop and inner repeat reads the table, never the user's expression.
 */
export interface Table {
  readonly count: Count;
  /** A local, or a literal number. */
  readonly table: Expr;
  /** The `count` or the `for_each` of each block in the repeat. */
  readonly instances: Expr;
  /** Set for a late count: the local with the real table, which stays true while a deploy holds `table` at its past. */
  readonly wanted: Expr | undefined;
  readonly guard: Guard | undefined;
  /** Those that this repeat's guard, or an enclosing one's, checks. */
  readonly guardedClaims: ReadonlySet<Assume>;
  /** The addresses of the guards of all the claims that its number rests on, those of other repeats too. */
  readonly claimGuards: readonly string[];
  /** It reads no block and has no guard, so nothing is lost by writing it as a literal. */
  readonly isConstant: boolean;
}

/** A `terraform_data` that the instances depend on. Its preconditions stop them before any is created. */
export interface Guard {
  readonly name: string;
  readonly checks: readonly ConditionRecord[];
}

export const guardNameOf = (repeat: string): string => `stagecraft_guard_${repeat}`;

export function buildTables(
  stack: LinkedStack,
  program: ResolvedProgram,
  locals: Locals,
  tables: Map<RepeatRecord, Table>,
): void {
  for (const repeat of stack.order) {
    const count = isRepeat(repeat) && isConstruct(repeat) && program.counts.get(repeat);
    if (!count) continue;
    const outer = repeat.chain.slice(0, -1);
    const claims = claimsIn([repeat.source]);
    const checks = claims.map((claim) => checkOf(claim, [nested(outer, repeat.source)]));
    const isLate = count.ownCauses.some((cause) => cause.kind === 'apply');
    const checksMax = repeat.max !== undefined && !count.instances;
    const isConstant =
      claims.length === 0 &&
      !checksMax &&
      !has(repeat.source, Trait.raw) &&
      (stack.edges.get(repeat) ?? []).every((vertex) => isRepeat(vertex) && tables.get(vertex)?.isConstant);

    let value = count.instances
      ? provedTable(repeat, count, isConstant, program.evaluator, locals)
      : nested(outer, plannedSource(repeat, count));
    if (isLate || checksMax) value = locals.define(`${repeat.name}_wanted`, value);
    const wanted = value;
    if (checksMax) checks.push(maxCheck(repeat, lookedUp(wanted, outer)));
    const guard =
      checks.length > 0 ? { name: locals.blockName('terraform_data', guardNameOf(repeat.name)), checks } : undefined;
    if (guard) value = keeping(value, [addressed(`terraform_data.${guard.name}.id`)]);

    const table = value.kind === 'literal' ? value : locals.define(repeat.name, value);
    const inherited = repeat.parent && tables.get(repeat.parent)?.guardedClaims;
    const read = [...repeatsReadBy(repeat)].filter((other) => other.stack === repeat.stack);
    const ownGuard = guard && claims.length > 0 ? [`terraform_data.${guard.name}`] : [];
    tables.set(repeat, {
      claimGuards: [...new Set([...read.flatMap((other) => tables.get(other)?.claimGuards ?? []), ...ownGuard])],
      count,
      table,
      instances: instancesOf(repeat, count, table, isConstant, program.evaluator, locals),
      wanted: isLate ? wanted : undefined,
      guard,
      guardedClaims: new Set([...(inherited ?? []), ...claims]),
      isConstant,
    });
  }
}

function plannedSource(repeat: RepeatRecord, { planned, original }: Count): Expr {
  const source = keeping(planned, planned === original ? [] : [original]);
  if (repeat.kind === 'forEach') return source;
  // The engine takes a sensitive `count`, but not one inside a `for_each` or a loop.
  const number = has(original, Trait.late | Trait.sensitive | Trait.raw) ? build.declassified(source) : source;
  const isLength = original.kind === 'instanceCount' || (original.kind === 'call' && original.name === 'length');
  return repeat.kind === 'when' || isLength ? number : checkedCount(repeat, number);
}

/** The engine checks only a native `count`, and `range(-2)` or `range(1.5)` would quietly give two items. */
function checkedCount(repeat: RepeatRecord, value: Expr): Expr {
  return letting(build.call('tonumber', [value]), (n) => {
    const isValid = [
      build.operation('!=', [n, build.literal(null)]),
      build.operation('>=', [n, build.literal(0)]),
      build.operation('==', [build.call('floor', [n]), n]),
    ].reduce((left, right) => build.and(left, right));
    const message = build.template([
      build.literal(`${repeat.site.source ?? '?'}: the count of ${repeat.path} is `),
      build.call('jsonencode', [n]),
      build.literal(', but must be a whole number, zero or more'),
    ]);
    // The engine has no way to raise an error, but quotes the text that it fails to convert.
    return build.conditional(isValid, n, build.call('tonumber', [message]));
  });
}

function provedTable(
  repeat: RepeatRecord,
  { original }: Count,
  isConstant: boolean,
  evaluator: Evaluator,
  locals: Locals,
): Expr {
  const outer = repeat.chain.slice(0, -1);
  const writeOut = (leaf: (parent: Scope) => Expr, levels = outer, scope = evaluator.root): Expr => {
    const [level, ...inner] = levels;
    if (!level) return leaf(scope);
    const frames = evaluator.instancesOf(level, scope) ?? [];
    const parts = frames.map((frame) => writeOut(leaf, inner, frame));
    return level.kind === 'forEach'
      ? build.object(
          frames.map((frame) => textOf(frame.key)),
          parts,
        )
      : build.tuple(parts);
  };
  const edges = isConstant ? [] : [nested(outer, original)];
  if (repeat.kind !== 'forEach')
    return keeping(
      writeOut((parent) => build.literal(evaluator.countBounds(repeat, parent).min)),
      edges,
    );
  if (original.kind === 'object' && original.keys.every((key) => typeof key === 'string'))
    return nested(outer, original);

  const known = has(original, Trait.sensitive) ? undefined : generalValue(nested(outer, original), evaluator);
  const values = known && isKnown(known) ? valueToExpr(known) : undefined;
  if (values) return keeping(values, edges);

  const keys = writeOut((parent) =>
    build.tuple((evaluator.instancesOf(repeat, parent) ?? []).map((frame) => build.literal(textOf(frame.key)))),
  );
  const loop = build.loopOver(outer.length === 0 ? keys : lookedUp(locals.define(`${repeat.name}_keys`, keys), outer));
  const key = build.bound(loop, 'value');
  return nested(
    outer,
    letting(original, (entries) => build.forExpr(loop, { key, value: build.index(entries, key) })),
  );
}

/** For a `for_each` other than a lone `forEach`'s, each value is the list of the levels' indexes and keys. */
function instancesOf(
  repeat: RepeatRecord,
  count: Count,
  table: Expr,
  isConstant: boolean,
  evaluator: Evaluator,
  locals: Locals,
): Expr {
  if (!repeat.parent) return table;
  const { kind, levels, key } = addressingOf(repeat);
  const define = (value: Expr): Expr =>
    value.kind === 'literal' ? value : locals.define(`${repeat.name}_instances`, value);
  if (count.instances) {
    const pathIn = (scope: Scope): Expr =>
      build.tuple(levels.map((level) => valueToExpr(scope.find(level)?.key ?? scope.key) ?? build.literal(null)));
    const written =
      kind === 'index'
        ? build.literal(count.total.min)
        : build.object(
            count.instances().map((scope) => String(keyOf(repeat, scope, evaluator))),
            count.instances().map(pathIn),
          );
    return define(keeping(written, isConstant ? [] : [table]));
  }
  if (kind === 'index')
    return define(build.call('sum', [build.call('flatten', [build.tuple([build.literal(0), table])])]));
  const path = build.tuple(levels.map((level) => build.bound(level, 'key')));
  const loop = build.loopOver(flattened(repeat.chain, build.object(['key', 'path'], [key, path])));
  const part = (name: string): Expr => build.index(build.bound(loop, 'value'), build.literal(name));
  return define(build.forExpr(loop, { key: part('key'), value: part('path') }));
}

function maxCheck(repeat: RepeatRecord, extent: Expr): ConditionRecord {
  const each = repeat.kind === 'forEach' ? build.call('length', [extent]) : extent;
  const outer = repeat.chain.slice(0, -1);
  const most =
    outer.length === 0 ? each : build.call('max', [build.literal(0), flattened(outer, each)], undefined, true);
  const message = build.template([
    build.literal(`${repeat.site.source ?? '?'}: the ${repeat.kind} "${repeat.path}" has `),
    most,
    build.literal(` instances, and its max is ${repeat.max ?? 0}. Raise max, or give it fewer.`),
  ]);
  return { condition: build.operation('<=', [most, build.literal(repeat.max ?? 0)]), message };
}

/** Stops a held instance that turns out to be gone from the real collection. Always true in an ordinary plan. */
export function stillWanted(repeat: RepeatRecord, wanted: Expr): ConditionRecord {
  const isThere =
    repeat.kind === 'forEach'
      ? build.call('can', [lookedUp(wanted, repeat.chain)])
      : build.call('try', [
          build.operation('<', [build.bound(repeat, 'key'), lookedUp(wanted, repeat.chain.slice(0, -1))]),
          build.literal(false),
        ]);
  const keys = addressingOf(repeat).levels.map((level) => build.bound(level, 'key'));
  const identity = build.call('jsonencode', [build.tuple([build.literal(repeat.path), ...keys])]);
  return { condition: isThere, message: build.template([build.literal(`${GONE_MESSAGE} `), identity]) };
}
