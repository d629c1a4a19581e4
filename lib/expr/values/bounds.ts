import type { Bounds } from './value';

export const ANY_NUMBER: Bounds = { min: -Infinity, max: Infinity };
export const ANY_LENGTH: Bounds = { min: 0, max: Infinity };

export const exactly = (value: number): Bounds => ({ min: value, max: value });
export const upTo = ({ max }: Bounds): Bounds => ({ min: 0, max });
/** What is left of a length once equal items are merged. */
export const deduplicated = ({ min, max }: Bounds): Bounds => ({ min: Math.min(min, 1), max });
export const isExact = ({ min, max }: Bounds): boolean => min === max;

export function hull(left: Bounds, right: Bounds): Bounds {
  return { min: Math.min(left.min, right.min), max: Math.max(left.max, right.max) };
}

/** Bounds around results of double arithmetic, which may have been rounded either way. */
export function around(...results: number[]): Bounds {
  if (results.some(Number.isNaN)) return ANY_NUMBER;
  return { min: below(Math.min(...results)), max: -below(-Math.max(...results)) + 0 };
}

function below(value: number): number {
  if (value === Infinity) return Number.MAX_VALUE / 2;
  return value - Math.abs(value) * 2 ** -50 - Number.MIN_VALUE;
}

/** Small whole numbers add and multiply exactly, so only other results are widened. */
function combine(left: number, right: number, result: number): Bounds {
  return [left, right, result].every(Number.isSafeInteger) ? exactly(result + 0) : around(result);
}

export function addBounds(left: Bounds, right: Bounds): Bounds {
  return {
    min: combine(left.min, right.min, left.min + right.min).min,
    max: combine(left.max, right.max, left.max + right.max).max,
  };
}

export const negateBounds = ({ min, max }: Bounds): Bounds => ({ min: 0 - max, max: 0 - min });

export function multiplyBounds(left: Bounds, right: Bounds): Bounds {
  // Zero times an infinity is an error in the engine, so zero is the only result to allow for.
  const corner = (x: number, y: number): Bounds => (x === 0 || y === 0 ? exactly(0) : combine(x, y, x * y));
  return [left.min, left.max].flatMap((x) => [corner(x, right.min), corner(x, right.max)]).reduce(hull);
}

export function totalLength(lengths: readonly Bounds[]): Bounds {
  return lengths.reduce((total, { min, max }) => ({ min: total.min + min, max: total.max + max }), { min: 0, max: 0 });
}

export function lengthOfProduct(lengths: readonly Bounds[]): Bounds {
  const product = (factors: number[]): number => (factors.includes(0) ? 0 : factors.reduce((x, y) => x * y, 1));
  const [min, max] = [product(lengths.map(({ min }) => min)), product(lengths.map(({ max }) => max))];
  // Past 2^53 a product is rounded, which could make it too tight.
  return { min: Math.min(min, Number.MAX_SAFE_INTEGER), max: Number.isSafeInteger(max) ? max : Infinity };
}
