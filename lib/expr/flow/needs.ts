import { childrenOf, type Call, type Expr, type For } from '../syntax/node';
import { ANY, FLAT, isMetByPrimitiveType, ofListItems, ofMapValues, pastLists, SHAPE, WHOLE, within } from './demand';
import type { Demand } from './demand';

/** One thing that the engine must know while planning, in order to know a demanded part of an expression. */
export interface Need {
  readonly expr: Expr;
  readonly demand: Demand;
  /** The demanded part is taken from here, rather than only decided by it. */
  readonly supplies: boolean;
}

export const decides = (expr: Expr, demand = WHOLE): Need => ({ expr, demand, supplies: false });
export const supplies = (expr: Expr, demand: Demand): Need => ({ expr, demand, supplies: true });
const suppliesIf = (expr: Expr, demand: Demand | undefined): Need[] => (demand ? [supplies(expr, demand)] : []);

/**
 * One step back from a part of an expression towards what it is made of. This follows what the engine can see through,
 * which is less than the evaluator can prove. The keys of a repeat are left to the caller.
 */
export function needsOf(expr: Expr, demand: Demand): Need[] {
  switch (expr.kind) {
    case 'tuple': {
      const [step] = demand.path;
      const items = typeof step === 'string' ? expr.items.slice(Number(step), Number(step) + 1) : expr.items;
      return items.flatMap((item) => suppliesIf(item, ofListItems(demand)));
    }
    case 'object': {
      const [step] = pastLists(demand).path;
      return expr.values.flatMap((value, at) => {
        const key = expr.keys[at];
        if (typeof key === 'object') return [decides(key), ...suppliesIf(value, ofMapValues(demand))];
        return typeof step !== 'string' || step.normalize() === key?.normalize()
          ? suppliesIf(value, ofMapValues(demand))
          : [];
      });
    }
    case 'index':
      return lookUp(expr.collection, expr.key, demand);
    case 'conditional':
      return [decides(expr.condition), supplies(expr.whenTrue, demand), supplies(expr.whenFalse, demand)];
    case 'for':
      return loopNeeds(expr, demand);
    case 'bound': {
      const { binder, part } = expr;
      if (binder.kind === 'loop' && part === 'key') return [decides(binder.collection, SHAPE)];
      if (binder.kind === 'loop') return [supplies(binder.collection, within(ANY, demand))];
      return binder.kind === 'forEach' && part === 'value' ? [supplies(binder.source, within(ANY, demand))] : [];
    }
    case 'instances':
      return suppliesIf(expr.body, expr.repeat.kind === 'forEach' ? ofMapValues(demand) : ofListItems(demand));
    case 'assume':
      return [supplies(expr.subject, demand)];
    case 'call':
      return callNeeds(expr, demand);
    case 'template':
    case 'operation':
      return isMetByPrimitiveType(demand) ? [] : childrenOf(expr).map((child) => decides(child));
    default:
      return childrenOf(expr).map((child) => decides(child));
  }
}

function lookUp(collection: Expr, key: Expr, demand: Demand): Need[] {
  const step = key.kind === 'literal' ? String(key.value) : ANY;
  return [decides(key), supplies(collection, within(step, demand))];
}

function loopNeeds({ loop, key, value, condition, grouped }: For, demand: Demand): Need[] {
  const ofEntry = key ? ofMapValues(demand) : ofListItems(demand);
  return [
    decides(loop.collection, SHAPE),
    ...[key, condition].flatMap((part) => (part ? [decides(part)] : [])),
    ...suppliesIf(value, grouped && ofEntry ? ofListItems(ofEntry) : ofEntry),
  ];
}

/** What a function asks of the argument at a position. The first demand supplies the result; any others decide it. */
type Rule = (demand: Demand, position: number) => { supplies?: Demand; decides?: Demand };

const sameItems = (inner: Demand | undefined): Demand => (inner ? within(ANY, inner) : SHAPE);
const keepsItems: Rule = (demand) => ({ supplies: sameItems(ofListItems(demand)) });
const keepsValue: Rule = (demand) => ({ supplies: demand });
const shapeOnly: Rule = () => ({ decides: SHAPE });
const inspects =
  (rule: Rule): Rule =>
  (demand, position) => ({ ...rule(demand, position), decides: WHOLE });
const onArgument =
  (only: number, rule: Rule): Rule =>
  (demand, position) =>
    position === only ? rule(demand, position) : { decides: WHOLE };

/** The functions that the engine can see through, or that pass items along. Any other needs all of every argument. */
const RULES: Readonly<Record<string, Rule>> = {
  length: shapeOnly,
  keys: shapeOnly,
  values: keepsItems,
  concat: keepsItems,
  reverse: keepsItems,
  tolist: keepsItems,
  slice: onArgument(0, keepsItems),
  sort: (demand) => ({ decides: ofListItems(demand) ? WHOLE : SHAPE }),
  merge: (demand) => ({ supplies: pastLists(demand) }),
  tomap: (demand) => ({ supplies: pastLists(demand) }),
  zipmap: onArgument(1, (demand) => ({ supplies: sameItems(ofMapValues(demand)) })),
  element: onArgument(0, (demand) => ({ supplies: within(ANY, demand) })),
  one: (demand) => ({ supplies: within(ANY, demand) }),
  flatten: (demand) => ({ supplies: within(FLAT, ofListItems(demand) ?? { path: [], extent: 'type' }) }),
  chunklist: onArgument(0, (demand) => keepsItems(ofListItems(demand) ?? SHAPE, 0)),
  sensitive: keepsValue,
  nonsensitive: keepsValue,
  try: inspects(keepsValue),
  coalesce: inspects(keepsValue),
  coalescelist: inspects(keepsValue),
  distinct: inspects(keepsItems),
  toset: inspects(keepsItems),
  setunion: inspects(keepsItems),
  setintersection: inspects(keepsItems),
  setsubtract: onArgument(0, inspects(keepsItems)),
  matchkeys: onArgument(0, inspects(keepsItems)),
};

function callNeeds({ name, args, spread }: Call, demand: Demand): Need[] {
  const [map, key, fallback] = args;
  if (name === 'lookup' && map && key && !spread) {
    return [...lookUp(map, key, demand), ...(fallback ? [supplies(fallback, demand)] : [])];
  }
  const rule = Object.hasOwn(RULES, name) ? RULES[name] : undefined;
  return args.flatMap((arg, position) => {
    const asked = rule?.(demand, position) ?? { decides: WHOLE };
    const place = (part: Demand): Demand => (spread && position === args.length - 1 ? within(ANY, part) : part);
    return [
      ...suppliesIf(arg, asked.supplies && place(asked.supplies)),
      ...(asked.decides ? [decides(arg, place(asked.decides))] : []),
    ];
  });
}
