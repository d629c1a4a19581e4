import { toKey } from './access';
import { deduplicated, upTo } from '../values/bounds';
import { possibly } from './conditional';
import { EvaluationError, recover, Undecidable } from '../values/evaluation-error';
import { anyItemOf, itemsIn, type Item } from './items';
import type { Expr, For } from '../syntax/node';
import { asSplatResult, splatItems } from './splat';
import { requireOperand } from './operators';
import { Scope, type Context } from './scope';
import { BOOL, DYNAMIC } from '../values/type';
import type { Bounds, Value } from '../values/value';
import { boolValue, checkItemCount, failureAbout, familyOf, joinAll } from '../values';
import { lengthBounds, objectValue, sizeOf, tupleValue, unknown } from '../values';

/** What one pass of a loop adds to the result. */
interface Row {
  readonly key: Value | undefined;
  readonly value: Value;
  /** The condition is known to hold. */
  readonly certain: boolean;
}

export function evaluateFor(context: Context, expr: For, scope: Scope): Value {
  const collection = context.evaluate(expr.loop.collection, scope);
  if (!expr.loop.isSplat) return loopOver(collection, context, expr, scope);
  const items = splatItems(collection);
  const ofItem = (item: Value): Value => context.evaluate(expr.value, new Scope(expr.loop, unknown(), item, scope));
  return asSplatResult(loopOver(items, context, expr, scope), items, ofItem);
}

function loopOver(collection: Value, context: Context, expr: For, scope: Scope): Value {
  if (collection.kind === 'null' || familyOf(collection) === 'primitive') {
    throw failureAbout(collection, (shown) => `Cannot loop over ${shown}.`, { fix: 'Give a list, a set or a map.' });
  }
  const frameFor = ({ key, value }: Item): Scope => new Scope(expr.loop, key, value, scope);
  const items = itemsIn(collection);
  if (!items) return overUnknown(context, expr, frameFor(anyItemOf(collection)), lengthBounds(collection));
  if (items.length === 0 && expr.condition) {
    checkCondition(context, expr, expr.condition, frameFor({ key: unknown(), value: unknown() }));
  }

  const rows: Row[] = [];
  let size = 0;
  context.runLoop(expr, items, scope, (frame) => {
    const row = rowFor(context, expr, frame);
    if (!row) return;
    rows.push(row);
    checkItemCount((size += sizeOf(row.value)));
  });
  return expr.key ? objectFrom(expr, rows) : tupleFrom(expr, rows);
}

/** The engine tries the condition once on an unknown item, even if there are no items. */
function checkCondition(context: Context, { loop }: For, condition: Expr, frame: Scope): void {
  const result = recover(() => requireOperand(context.evaluate(condition, frame), BOOL));
  if (result instanceof EvaluationError) throw condition.free.includes(loop) ? new Undecidable() : result;
}

function rowFor(context: Context, expr: For, frame: Scope): Row | undefined {
  const condition = expr.condition ? requireOperand(context.evaluate(expr.condition, frame), BOOL) : boolValue(true);
  if (condition.kind === 'bool' && !condition.value) return undefined;
  const certain = condition.kind === 'bool';
  const run = (step: () => Value): Value | EvaluationError => (certain ? step() : possibly(step));
  const { key: keyExpr } = expr;
  const key = keyExpr && run(() => toKey(context.evaluate(keyExpr, frame)));
  const value = run(() => context.evaluate(expr.value, frame));
  // An item on which the body fails is in no result.
  return key instanceof EvaluationError || value instanceof EvaluationError ? undefined : { key, value, certain };
}

function overUnknown(context: Context, expr: For, frame: Scope, length: Bounds): Value {
  let row: Row | undefined;
  const run = (): Value => (row = rowFor(context, expr, frame))?.value ?? unknown();
  const element = length.min > 0 ? run() : possibly(run);
  if (element instanceof EvaluationError) return unknownResult(expr, upTo(length), undefined);
  const kept = row?.certain ? length : upTo(length);
  return unknownResult(expr, expr.grouped ? deduplicated(kept) : kept, element);
}

function tupleFrom(expr: For, rows: readonly Row[]): Value {
  const values = rows.map(({ value }) => value);
  const min = rows.filter(({ certain }) => certain).length;
  return min === rows.length ? tupleValue(values) : unknownResult(expr, { min, max: rows.length }, joinAll(values));
}

function objectFrom(expr: For, rows: readonly Row[]): Value {
  const groups = new Map<string, Value[]>();
  let placed = 0;
  for (const { key, value, certain } of rows) {
    if (!certain || key?.kind !== 'string') continue;
    const group = groups.get(key.value);
    if (group && !expr.grouped) {
      throw failureAbout(key, (shown) => `Two items give the same key, ${shown}.`, {
        fix: 'Give each item a key of its own.',
      });
    }
    if (group) group.push(value);
    else groups.set(key.value, [value]);
    placed++;
  }
  if (placed === rows.length) {
    return objectValue([...groups].map(([key, group]) => [key, expr.grouped ? tupleValue(group) : group[0]!]));
  }
  // Without grouping, equal keys are an error, so every row that is kept counts.
  const kept = rows.filter(({ certain }) => certain).length;
  const min = expr.grouped ? Math.max(groups.size, Math.min(kept, 1)) : kept;
  return unknownResult(expr, { min, max: groups.size + rows.length - placed }, joinAll(rows.map(({ value }) => value)));
}

function unknownResult({ key, grouped }: For, length: Bounds, value: Value | undefined): Value {
  const group = { notNull: true, family: 'sequence', length: { min: 1, max: Infinity }, element: value } as const;
  const element = key && grouped ? unknown(DYNAMIC, group) : value;
  return unknown(DYNAMIC, { notNull: true, family: key ? 'mapping' : 'sequence', length, element });
}
