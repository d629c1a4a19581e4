import once from 'lodash/once';
import { hull, isExact } from '../values/bounds';
import { EvaluationError } from '../values/evaluation-error';
import { Num } from '../values/number';
import { listOf, NUMBER } from '../values/type';
import type { Bounds, Value } from '../values/value';
import { listValue, numberBounds, numberValue, unknown } from '../values';
import { badArgument, numberAt, numberParameter } from './scalar-arguments';
import type { FunctionSpec } from './spec';

const MAX_LENGTH = 1024;
/** Below this, stepping and dividing in doubles is as exact as in the engine. */
const MODEST = 2 ** 40;

export const range: FunctionSpec = {
  parameters: [numberParameter('start or limit')],
  variadic: numberParameter('limit or step'),
  returns: listOf(NUMBER),
  evaluate(args) {
    const [start, limit, givenStep] = withDefaultStart(args).map((_, position, all) => numberAt(all, position)) as [
      Num,
      Num,
      Num?,
    ];
    const step = givenStep ?? Num.fromInteger(limit.compare(start) < 0 ? -1 : 1);
    const direction = step.sign() < 0 ? -1 : 1;
    if (start.compare(limit) === direction) {
      throw badArgument(args, 2, `The step must be ${direction < 0 ? 'positive' : 'negative'} to reach the limit`);
    }
    const isCounting = args.length === 1 && direction > 0 && limit.isInteger();
    return listValue(isCounting ? countingTo(limit) : stepsOf(start, limit, step), NUMBER);
  },
  shape(args) {
    const [start, limit, step] = withDefaultStart(args).map(numberBounds) as [Bounds, Bounds, Bounds?];
    const element = unknown(NUMBER, { notNull: true, range: hull(start, limit) });
    return unknown(listOf(NUMBER), { notNull: true, length: lengthOf(start, limit, step), element });
  },
};

function stepsOf(start: Num, limit: Num, step: Num): Value[] {
  const direction = step.sign() < 0 ? -1 : 1;
  const items: Value[] = [];
  for (let item = start; item.compare(limit) !== direction && !item.equals(limit); item = item.add(step)) {
    if (items.push(numberValue(item)) > MAX_LENGTH) throw tooLong();
  }
  return items;
}

const longestCount = once(() => stepsOf(Num.fromDouble(0), Num.fromInteger(MAX_LENGTH), Num.fromInteger(1)));

/** Every `range(n)` shares its numbers, since a loop may call it for each of its items. */
function countingTo(limit: Num): Value[] {
  if (limit.compare(Num.fromInteger(MAX_LENGTH)) > 0) throw tooLong();
  return longestCount().slice(0, Number(limit.toBigInt()));
}

function withDefaultStart(args: readonly Value[]): readonly Value[] {
  if (args.length <= 3) return args.length === 1 ? [numberValue(Num.fromDouble(0)), ...args] : args;
  throw new EvaluationError('It takes at most a start, a limit and a step.', { argument: 3, fix: 'Remove the rest.' });
}

function lengthOf(start: Bounds, limit: Bounds, step: Bounds = { min: 1, max: 1 }): Bounds {
  const isModestInteger = (bounds: Bounds): boolean =>
    isExact(bounds) && Number.isInteger(bounds.min) && Math.abs(bounds.min) < MODEST;
  if (!isModestInteger(start) || !isModestInteger(step) || step.min === 0) return { min: 0, max: MAX_LENGTH };
  const nearest = Math.max(0, Math.ceil(limit.min) - start.min, start.min - Math.floor(limit.max));
  const farthest = Math.max(Math.ceil(limit.max) - start.min, start.min - Math.floor(limit.min));
  const steps = (distance: number): number => Math.ceil(distance / Math.abs(step.min));
  if (steps(nearest) > MAX_LENGTH) throw tooLong();
  return { min: steps(nearest), max: Math.min(MAX_LENGTH, steps(farthest)) };
}

function tooLong(): EvaluationError {
  return new EvaluationError(`The engine makes no range of more than ${MAX_LENGTH} numbers.`, {
    fix: 'Use a larger step, or count(), which has no such limit.',
  });
}
