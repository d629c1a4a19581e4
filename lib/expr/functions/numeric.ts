import { addBounds, multiplyBounds } from '../values/bounds';
import { convert } from '../values/convert';
import { EvaluationError, recover } from '../values/evaluation-error';
import { Num, NumberLimitError } from '../values/number';
import { DYNAMIC, NUMBER } from '../values/type';
import type { Bounds, Value } from '../values/value';
import { anyElementOf, failureAbout, familyOf, integerValue, itemsOf, lengthBounds, numberBounds } from '../values';
import { numberValue, unknown } from '../values';
import { logarithm, power } from './power';
import { range } from './range';
import { badArgument, integerAt, numberAt, numberParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';

const OPERAND = numberParameter('number');
const BASE = numberParameter('base');
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LARGEST_CASELESS_BASE = 36;
/** No number that synthesis holds is longer than this, even in binary. */
const MAX_PARSED_DIGITS = 40_000;

export const numericFunctions: Record<string, FunctionSpec> = {
  abs: unary(
    (number) => number.abs(),
    ({ min, max }) => ({ min: Math.max(0, min, -max), max: Math.max(-min, max) + 0 }),
  ),
  ceil: unary((number) => number.ceil(), eachBound(Math.ceil)),
  floor: unary((number) => number.floor(), eachBound(Math.floor)),
  signum: {
    parameters: [OPERAND],
    returns: NUMBER,
    evaluate: (args) => integerValue(Math.sign(integerAt(args, 0, 'number'))),
    shape: ([number]) => within(eachBound(Math.sign)(numberBounds(number!))),
  },
  min: extreme(-1, Math.min),
  max: extreme(1, Math.max),
  sum: { parameters: [{ name: 'list', type: DYNAMIC }], returns: NUMBER, evaluate: sum, shape: sumShape },
  parseint: { parameters: [{ name: 'text', type: DYNAMIC }, BASE], returns: NUMBER, evaluate: parseInteger },
  pow: { parameters: [OPERAND, numberParameter('power')], returns: NUMBER, evaluate: power },
  log: { parameters: [OPERAND, BASE], returns: NUMBER, evaluate: logarithm },
  range,
};

function within(bounds: Bounds): Value {
  return unknown(NUMBER, { notNull: true, range: bounds });
}

function eachBound(rising: (bound: number) => number): (bounds: Bounds) => Bounds {
  return ({ min, max }) => ({ min: rising(min) + 0, max: rising(max) + 0 });
}

function unary(apply: (number: Num) => Num, bound: (bounds: Bounds) => Bounds): FunctionSpec {
  return {
    parameters: [OPERAND],
    returns: NUMBER,
    evaluate: (args) => numberValue(apply(numberAt(args, 0))),
    shape: ([number]) => within(bound(numberBounds(number!))),
  };
}

function extreme(direction: -1 | 1, pick: (left: number, right: number) => number): FunctionSpec {
  const further = (best: Num, next: Num): Num => (next.compare(best) === direction ? next : best);
  const combine = (left: Bounds, right: Bounds): Bounds => ({
    min: pick(left.min, right.min),
    max: pick(left.max, right.max),
  });
  return {
    parameters: [OPERAND],
    variadic: OPERAND,
    returns: NUMBER,
    evaluate: (args) => numberValue(args.map((_, position) => numberAt(args, position)).reduce(further)),
    shape: (args) => within(args.map(numberBounds).reduce(combine)),
  };
}

function sum(args: readonly Value[]): Value {
  const terms = termsOf(args)!;
  return numberValue(terms.map((_, position) => numberAt(terms, position)).reduce((total, term) => total.add(term)));
}

function sumShape(args: readonly Value[]): Value {
  const terms = termsOf(args);
  if (terms) return within(terms.map(numberBounds).reduce(addBounds));
  // Only whole bounds are sure to survive the rounding of any number of additions.
  const { min, max } = numberBounds(anyElementOf(args[0]!));
  const term = { min: Math.floor(min), max: Math.ceil(max) };
  const length = lengthBounds(args[0]!);
  return within(multiplyBounds(term, { min: Math.max(1, length.min), max: Math.max(1, length.max) }));
}

/** The items as numbers, or undefined if it is not known how many there are. */
function termsOf(args: readonly Value[]): readonly Value[] | undefined {
  const family = familyOf(args[0]!);
  // The engine looks at the type only once the argument is known.
  if (args[0]!.kind !== 'unknown' && (family === 'primitive' || family === 'mapping'))
    throw badArgument(args, 0, 'The argument must be a list or a set');
  const items = itemsOf(args[0]!);
  if (items?.length === 0) {
    throw new EvaluationError('The engine cannot sum an empty list.', {
      argument: 0,
      fix: 'Start the list with a zero: Fn.sum(Fn.concat([0], list)).',
    });
  }
  return items?.map((item) => {
    const term = recover(() => convert(item, NUMBER));
    if (!(term instanceof EvaluationError) && term.kind !== 'null') return term;
    throw failureAbout(item, (shown) => `Every item must be a number, but one is ${shown}.`, { argument: 0 });
  });
}

function parseInteger(args: readonly Value[]): Value {
  if (args[0]?.kind !== 'string') throw badArgument(args, 0, 'The text must be a string');
  const base = integerAt(args, 1, 'base');
  if (base < 2 || base > DIGITS.length) throw badArgument(args, 1, `The base must be from 2 to ${DIGITS.length}`);
  const [, sign, digits = ''] = /^([+-]?)([\da-zA-Z]+)$/.exec(textAt(args, 0)) ?? [];
  if (digits.length > MAX_PARSED_DIGITS) throw new NumberLimitError();
  const values = Array.from(base <= LARGEST_CASELESS_BASE ? digits.toLowerCase() : digits, (digit) =>
    DIGITS.indexOf(digit),
  );
  if (values.length === 0 || values.some((value) => value >= base)) {
    throw badArgument(args, 0, 'The text must be a whole number in the given base');
  }
  const integer = values.reduce((total, value) => total * BigInt(base) + BigInt(value), 0n);
  return numberValue(Num.fromInteger(sign === '-' ? -integer : integer));
}
