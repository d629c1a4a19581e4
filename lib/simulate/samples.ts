import { boolValue, familyOf, integerValue, lengthBounds, objectValue, stringValue, tupleValue } from '../expr/values';
import type { Value } from '../expr/values/value';
import type { RepeatRecord } from '../program/program';
import { isConstruct } from '../program/records';
import type { Missing } from './missing';

/** How to make up a value of some size. `part` gives the placeholder for one of its items. */
export interface Sample {
  /** Those worth trying. None, for a value that has no size. */
  readonly sizes: readonly number[];
  make(size: number, name: string, part: (step: string | number) => Value): Value;
}

const OF_MAPS = new Set(['keys', 'values', 'lookup', 'merge', 'tomap', 'transpose']);
const OF_LISTS = new Set(
  'length concat flatten distinct compact sort reverse slice chunklist element contains index one sum tolist toset join zipmap coalescelist matchkeys setunion setintersection setsubtract setproduct alltrue anytrue formatlist'.split(
    ' ',
  ),
);
const OF_NUMBERS = new Set(['range', 'min', 'max', 'floor', 'ceil', 'abs', 'tonumber']);
const PASSING = new Set(['try', 'coalesce']);

const upTo = (size: number): number[] => Array.from({ length: size }, (_, at) => at);
const TEXT: Sample = { sizes: [], make: (_, name) => stringValue(`<${name}>`) };
const FLAG: Sample = { sizes: [0, 1], make: (size) => boolValue(size > 0) };

/** Types are erased, so what a missing value must be is told from the step that uses it. */
export function sampleFor({ value, consumer, isMember }: Missing, repeat: RepeatRecord, many: number): Sample {
  const { min, max } = lengthBounds(value);
  const sizes = min === max ? [min] : [...new Set([0, 1, many])];
  const list: Sample = { sizes, make: (size, _, part) => tupleValue(upTo(size).map(part)) };
  const map: Sample = {
    sizes,
    make: (size, _, part) => objectValue(upTo(size).map((at) => [`key${at}`, part(`key${at}`)])),
  };
  const number: Sample = { sizes, make: (size) => integerValue(size) };
  const collection = familyOf(value) === 'mapping' ? map : list;
  // The `for_each` of HCL takes no list.
  const source = repeat.kind !== 'forEach' ? number : isConstruct(repeat) ? collection : map;
  if (value.type.kind === 'bool') return FLAG;
  if (value.type.kind === 'number') return number;

  const node = consumer?.node;
  if (isMember) return node?.kind === 'call' && (node.name === 'flatten' || node.spread) ? list : TEXT;
  const [first, second] = consumer?.operands ?? [];
  if (!node || (node.kind === 'call' && PASSING.has(node.name))) return source;
  switch (node.kind) {
    case 'conditional':
      return first === value ? FLAG : source;
    case 'for':
      return first === value ? collection : TEXT;
    case 'index':
      return first === value ? collection : TEXT;
    case 'instances':
    case 'instanceCount':
      return node.repeat.kind === 'forEach' ? collection : number;
    case 'operation': {
      const other = first === value ? second : first;
      if (node.operator === '!') return FLAG;
      const bound = other?.kind === 'number' && /[<=>]/.test(node.operator) ? Math.floor(other.value.toNumber()) : -1;
      if (bound >= 0) return { ...number, sizes: [...new Set([...sizes, bound, bound + 1])] };
      if ((node.operator !== '==' && node.operator !== '!=') || other?.kind === 'number') return number;
      if (other?.kind === 'bool') return FLAG;
      return other && other.kind !== 'unknown'
        ? { sizes: [0, 1], make: (size, name, part) => (size > 0 ? other : TEXT.make(0, name, part)) }
        : TEXT;
    }
    case 'call':
      if (node.name === 'split' && first?.kind === 'string') {
        return {
          sizes,
          make: (size) =>
            stringValue(
              upTo(size)
                .map((at) => `item${at}`)
                .join(first.value),
            ),
        };
      }
      if (node.name === 'jsondecode')
        return { sizes, make: (size) => stringValue(JSON.stringify(upTo(size).map((at) => `item${at}`))) };
      if (node.name === 'tobool') return FLAG;
      if (OF_NUMBERS.has(node.name)) return number;
      if (familyOf(value) === 'primitive') return TEXT;
      return OF_MAPS.has(node.name) ? map : OF_LISTS.has(node.name) ? collection : TEXT;
    default:
      return TEXT;
  }
}
