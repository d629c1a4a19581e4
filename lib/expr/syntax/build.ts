import type { Site as UserSite } from '../../diagnostics/site';
import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import { LIMITS } from '../values/limits';
import { childrenOf, Trait } from './node';
import type { Binder, BlockLayout, Claim, Expr, Literal, Loop, Operator, Reference, Referent } from './node';
import type { LoopNames, Repetition, Summary } from './node';
import { DYNAMIC, type Type } from '../values/type';

const CLOSED: readonly Binder[] = [];
const CHARACTERS_PER_NODE = 16;
/** What reading a loop's or a repeat's item inherits from its collection. */
const INHERITED = Trait.late | Trait.sensitive | Trait.renamed;

const REFERENT_TRAITS = {
  resource: Trait.late,
  data: Trait.late,
  self: Trait.self,
  variable: 0,
  project: 0,
  address: 0,
  unbound: 0,
  local: 0,
  environment: 0,
  undeclared: 0,
};

type Site = UserSite | undefined;

export function literal(value: Literal['value']): Expr {
  const size = typeof value === 'string' ? 1 + Math.floor(value.length / CHARACTERS_PER_NODE) : 1;
  return { kind: 'literal', value, free: CLOSED, traits: 0, size, depth: 1, site: undefined };
}

export function template(parts: readonly Expr[], site?: Site): Expr {
  return summarise({ kind: 'template', parts, free: CLOSED, traits: 0, size: 1, depth: 1, site });
}

export function tuple(items: readonly Expr[]): Expr {
  return summarise({ kind: 'tuple', items, free: CLOSED, traits: 0, size: 1, depth: 1, site: undefined });
}

export function object(keys: readonly (string | Expr)[], values: readonly Expr[]): Expr {
  return summarise({ kind: 'object', keys, values, free: CLOSED, traits: 0, size: 1, depth: 1, site: undefined });
}

export function index(collection: Expr, key: Expr, site?: Site): Expr {
  return summarise({ kind: 'index', collection, key, free: CLOSED, traits: 0, size: 1, depth: 1, site });
}

export function operation(operator: Operator, operands: readonly Expr[], site?: Site): Expr {
  return summarise({ kind: 'operation', operator, operands, free: CLOSED, traits: 0, size: 1, depth: 1, site });
}

export function conditional(condition: Expr, whenTrue: Expr, whenFalse: Expr, site?: Site): Expr {
  const parts = { condition, whenTrue, whenFalse };
  return summarise({ kind: 'conditional', ...parts, free: CLOSED, traits: 0, size: 1, depth: 1, site });
}

export const and = (left: Expr, right: Expr, site?: Site): Expr => conditional(left, right, literal(false), site);
export const or = (left: Expr, right: Expr, site?: Site): Expr => conditional(left, literal(true), right, site);

export function call(name: string, args: readonly Expr[], site?: Site, spread = false): Expr {
  const traits = name === 'sensitive' ? Trait.sensitive : name.startsWith('provider::') ? Trait.providerFunction : 0;
  const node = summarise({ kind: 'call', name, args, spread, free: CLOSED, traits, size: 1, depth: 1, site });
  return name === 'nonsensitive' ? { ...node, traits: node.traits & ~Trait.sensitive } : node;
}

/** Works whether or not the value is sensitive, which only the engine may know. */
export const declassified = (value: Expr): Expr => call('nonsensitive', [call('sensitive', [value])]);

/** `expr`, which is one of several ways to compute `name(args)`. Two programs are compared by the latter. */
export const spelledOut = (expr: Expr, name: string, args: readonly Expr[]): Expr => ({
  ...expr,
  standsFor: call(name, args),
});

export function loopOver(collection: Expr, isSplat = false, names?: LoopNames): Loop {
  return { kind: 'loop', collection, isSplat, names };
}

export interface ForParts {
  readonly value: Expr;
  readonly key?: Expr | undefined;
  readonly condition?: Expr | undefined;
  readonly grouped?: boolean;
}

export function forExpr(loop: Loop, { key, value, condition, grouped = false }: ForParts, site?: Site): Expr {
  const parts = { loop, key, value, condition, grouped };
  return summarise({ kind: 'for', ...parts, free: CLOSED, traits: 0, size: 2, depth: 1, site }, loop);
}

export function bound(binder: Binder, part: 'key' | 'value'): Expr {
  const free = binder.kind === 'loop' ? [binder] : binder.chain;
  const traits = binder.kind === 'loop' ? binder.collection.traits & INHERITED : traitsOf(binder);
  return { kind: 'bound', binder, part, free, traits, size: 1, depth: 1, site: undefined };
}

export interface ReferenceOptions {
  readonly type?: Type | undefined;
  readonly sensitive?: boolean | undefined;
  readonly block?: BlockLayout | undefined;
}

export function reference(target: Referent, attribute: string, options: ReferenceOptions = {}): Reference {
  const { type = DYNAMIC, sensitive, block } = options;
  const traits =
    Trait.refers | REFERENT_TRAITS[target.kind] | (sensitive ? Trait.sensitive : 0) | (block ? Trait.renamed : 0);
  const free = target.repeat?.chain ?? CLOSED;
  return { kind: 'reference', target, attribute, type, block, free, traits, size: 1, depth: 1, site: undefined };
}

export function instances(repeat: Repetition, body: Expr, site?: Site): Expr {
  const free = repeat.parent?.chain ?? CLOSED;
  const traits = traitsOf(repeat) & ~Trait.sensitive;
  return summarise({ kind: 'instances', repeat, body, free, traits, size: 4, depth: 1, site }, repeat);
}

export function instanceCount(repeat: Repetition, site?: Site): Expr {
  const free = repeat.parent?.chain ?? CLOSED;
  return { kind: 'instanceCount', repeat, free, traits: traitsOf(repeat) & ~Trait.sensitive, size: 1, depth: 1, site };
}

export function assume(subject: Expr, claim: Claim, site?: Site): Expr {
  return summarise({ kind: 'assume', subject, claim, free: CLOSED, traits: Trait.claim, size: 0, depth: 1, site });
}

export function raw(parts: readonly (string | Expr)[], site?: Site): Expr {
  const size = 1 + Math.floor(parts.filter((part) => typeof part === 'string').join('').length / CHARACTERS_PER_NODE);
  return summarise({ kind: 'raw', parts, free: CLOSED, traits: Trait.refers | Trait.raw, size, depth: 1, site });
}

export function invalid(diagnostic: Diagnostic): Expr {
  return { kind: 'invalid', diagnostic, free: CLOSED, traits: Trait.invalid, size: 1, depth: 1, site: undefined };
}

function traitsOf(repeat: Repetition): number {
  return Trait.refers | Trait.repeat | (repeat.source.traits & INHERITED);
}

/** Adds the children's summaries to the node's own. `binds` is the binder that the node closes over. */
function summarise(draft: Expr, binds?: Binder): Expr {
  const node: { -readonly [Field in keyof Summary]: Summary[Field] } = draft;
  let closedDepth = 0;
  let openDepth = 0;
  for (const child of childrenOf(draft)) {
    node.traits |= child.traits;
    node.size += child.size;
    if (child.free.length === 0) closedDepth = Math.max(closedDepth, child.depth);
    else openDepth = Math.max(openDepth, child.depth);
    for (const binder of child.free) {
      if (binder !== binds && !node.free.includes(binder)) node.free = [...node.free, binder];
    }
  }
  // A closed chain is cut into pieces by whoever walks it. An open one cannot be, so it alone is limited.
  node.depth = 1 + Math.max(openDepth, node.free.length === 0 ? closedDepth : 0);
  if (node.free.length === 0 || node.depth <= LIMITS.nesting) return draft;
  return invalid(
    error(
      node.site,
      `This expression applies more than ${LIMITS.nesting} steps, one on another, to the item of a loop or a repeat.`,
      'Put the values in a list and combine them in one step, such as Fn.sum(list) or Fn.concat(...lists).',
    ),
  );
}
