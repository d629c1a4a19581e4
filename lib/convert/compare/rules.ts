// The equalities that the comparison knows. Each holds wherever the HCL evaluates with no error.
import { apply, constant, isApplied, joined, textIn, type Comprehension, type Pass, type Term } from './terms';

const isPerInstance = (term: Term | undefined): term is Comprehension & { perInstance: object } =>
  term?.kind === 'comprehension' && term.perInstance !== undefined;

export const instanceAt = (all: Comprehension, key: Term): Term => all.pass(key, key).value;

export function indexed(collection: Term, key: Term): Term {
  if (isPerInstance(collection)) return instanceAt(collection, key);
  // A step into an instance that is not there fails, and so does a step into the null that stands for it.
  const [tried, otherwise] = isApplied(collection, 'try') && collection.args.length === 2 ? collection.args : [];
  const isInstance = isApplied(tried, 'instance') || tried?.kind === 'members';
  if (isInstance && otherwise?.kind === 'constant' && otherwise.value === null) return indexed(tried, key);
  const member = collection.kind === 'members' ? collection.members.get(textIn(key) ?? '\udc00') : undefined;
  const [joinedLists] = isApplied(collection, 'concat') && collection.args.length === 2 ? collection.args : [];
  const [, fallback] = isApplied(collection, 'concat') ? collection.args : [];
  // What `orElse` writes.
  const isFirst =
    key.kind === 'constant' && key.value === 0 && isApplied(fallback, 'tuple') && fallback.args.length === 1;
  return member ?? (isFirst ? optional(joinedLists, fallback.args[0]) : undefined) ?? apply('index', collection, key);
}

/** An attribute of the instance of a `when`, or else the fallback. */
function optional(all: Term | undefined, fallback: Term = constant(null)): Term | undefined {
  const value = isPerInstance(all) && all.perInstance.isToggle ? instanceAt(all, constant(0)) : undefined;
  return value && apply('try', value, fallback);
}

export function called(name: string, args: readonly Term[]): Term {
  const [first] = args;
  if (name === 'tostring' && first && args.length === 1) return joined(args);
  if (!isPerInstance(first) || args.length !== 1) return apply(name, ...args);
  if (name === 'length' || (name === 'keys' && first.form === 'map')) return apply(name, first.source);
  if (name === 'values' && first.form === 'map')
    return {
      kind: 'comprehension',
      form: 'list',
      source: first.source,
      pass: (key) => ({ value: instanceAt(first, key), conditions: [] }),
    };
  return (name === 'one' ? optional(first) : undefined) ?? apply(name, ...args);
}

export function operated(operator: string, [left = constant(null), right]: readonly Term[]): Term {
  if (operator === 'negate' && left.kind === 'constant' && typeof left.value === 'number') return constant(-left.value);
  if (!right) return apply(operator, left);
  const asBool = isApplied(right, 'tobool') ? (right.args[0] ?? right) : right;
  if (operator === '&&') return chosen(left, asBool, constant(false));
  if (operator === '||') return chosen(left, constant(true), asBool);
  return operator === '!=' ? apply('!', apply('==', left, right)) : apply(operator, left, right);
}

/** The engine converts both branches to one type, so a conversion of either is the same written or not. */
export function chosen(condition: Term, ...branches: readonly Term[]): Term {
  const bare = (branch: Term): Term => {
    const isConverted = (isApplied(branch, 'join text') || isApplied(branch, 'tobool')) && branch.args.length === 1;
    const inner = isConverted ? (branch.args[0] ?? branch) : branch;
    return inner.kind === 'constant' && inner.value !== null ? joined([inner]) : inner;
  };
  return apply('if', condition, ...branches.map(bare));
}

export interface Loop extends Pick<Comprehension, 'form' | 'source' | 'pass'> {
  readonly readsKey: boolean;
  readonly keepsKey: boolean;
  readonly hasCondition: boolean;
  readonly isCopy: boolean;
}

/** A loop over the result of another is one loop over what that one was over. */
export function looped(loop: Loop): Term {
  const { source, pass, readsKey, keepsKey, hasCondition, isCopy } = loop;
  const over = (inner: Term): Term => looped({ ...loop, source: inner });
  const isSplat = loop.form === 'splat';
  if (!isSplat && !readsKey && isApplied(source, 'values') && source.args[0]) return over(source.args[0]);
  if (source.kind !== 'comprehension') return { kind: 'comprehension', form: loop.form, source, pass, isCopy };
  if (!isSplat && source.isCopy) return over(source.source);
  // A splat of a tuple is a tuple, as the result of a `for` is.
  const isTuple = source.form === 'list';
  const form = isSplat && isTuple ? 'list' : loop.form;
  if (form === 'splat' || !(source.perInstance ?? (isTuple && !readsKey)))
    return { kind: 'comprehension', form, source, pass };
  const keepsShape = !hasCondition && form === source.form && (form === 'list' || keepsKey);
  return {
    kind: 'comprehension',
    form,
    source: source.source,
    perInstance: keepsShape ? source.perInstance : undefined,
    pass(key, value): Pass {
      const inner = source.pass(key, value);
      const outer = pass(key, inner.value);
      return { ...outer, conditions: [...inner.conditions, ...outer.conditions] };
    },
  };
}
