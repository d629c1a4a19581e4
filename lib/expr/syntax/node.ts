import type { Site } from '../../diagnostics/site';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { Type } from '../values/type';

/** An immutable expression of the engine's language. Nodes are shared, so every walk must be memoised. */
export type Expr =
  | Literal
  | Template
  | Tuple
  | ObjectExpr
  | Index
  | Operation
  | Conditional
  | Call
  | For
  | Bound
  | Reference
  | Instances
  | InstanceCount
  | Assume
  | Raw
  | Invalid;

/** What a node or any node below it holds, so that a walk can skip whole subtrees. */
export const Trait = {
  /** Reads a variable, a block or a repeat. */
  refers: 1,
  /** Reads a resource or a data source, also through a repeat or a loop. */
  late: 2,
  /** Reads something declared sensitive. */
  sensitive: 4,
  claim: 8,
  invalid: 16,
  /** Reads the instances, the index, the key or the value of a repeat. */
  repeat: 32,
  /** Reads an attribute whose fields are camelCase in TypeScript. */
  renamed: 64,
  /** Reads `self`, which exists only in a provisioner or a postcondition. */
  self: 128,
  /** Holds the user's own HCL, which may mean something else if it is moved. */
  raw: 256,
  /** Calls a function of a provider, which the configuration must then require. */
  providerFunction: 512,
  /** Holds a constant that was given to `parameter()`. To the engine's validation, a module's variable has no value. */
  parameter: 1024,
} as const;

export interface Summary {
  /** The loops and repeats whose current item this node reads. Empty for a closed expression. */
  readonly free: readonly Binder[];
  readonly traits: number;
  /** Roughly the number of nodes if nothing were shared. May be astronomically large. */
  readonly size: number;
  readonly depth: number;
  /** The user's line that made this node, where it is a step worth pointing at. */
  readonly site: Site | undefined;
  /** Of a node that spells out something for which the engine has no function: that, as a call. See `spelledOut`. */
  readonly standsFor?: Expr;
}

export interface Literal extends Summary {
  readonly kind: 'literal';
  readonly value: string | number | bigint | boolean | null;
}

/** Its parts, each converted to a string, joined. With a single part it is the engine's `tostring`. */
export interface Template extends Summary {
  readonly kind: 'template';
  readonly parts: readonly Expr[];
}

export interface Tuple extends Summary {
  readonly kind: 'tuple';
  readonly items: readonly Expr[];
}

export interface ObjectExpr extends Summary {
  readonly kind: 'object';
  /** A string is a literal key. */
  readonly keys: readonly (string | Expr)[];
  readonly values: readonly Expr[];
}

/** `collection[key]`, for lists, tuples, maps and objects. */
export interface Index extends Summary {
  readonly kind: 'index';
  readonly collection: Expr;
  readonly key: Expr;
}

/** Only HCL has `&&` and `||`. OpenTofu 1.9 does not short-circuit them, so tokens use a conditional for both. */
export type Operator =
  '+' | '-' | '*' | '/' | '%' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '!' | 'negate' | '&&' | '||';

export interface Operation extends Summary {
  readonly kind: 'operation';
  readonly operator: Operator;
  readonly operands: readonly Expr[];
}

export interface Conditional extends Summary {
  readonly kind: 'conditional';
  readonly condition: Expr;
  readonly whenTrue: Expr;
  readonly whenFalse: Expr;
}

export interface Call extends Summary {
  readonly kind: 'call';
  readonly name: string;
  readonly args: readonly Expr[];
  /** The last argument is a list of further arguments: `merge(maps...)`. */
  readonly spread: boolean;
  /** The call exists only to fail, with a validation's message as its argument. */
  readonly failsValidation?: true;
}

/** The engine's `for`: a tuple, or with `key` an object. */
export interface For extends Summary {
  readonly kind: 'for';
  readonly loop: Loop;
  readonly key: Expr | undefined;
  readonly value: Expr;
  readonly condition: Expr | undefined;
  /** Values that share a key are gathered in a tuple: `k => v...`. */
  readonly grouped: boolean;
}

/** The current key or value of a loop or a repeat. The key of a `count` is its index, and so is its value. */
export interface Bound extends Summary {
  readonly kind: 'bound';
  readonly binder: Binder;
  readonly part: 'key' | 'value';
}

/** An attribute of the matching instance of a block, or with an empty `attribute` a variable or the project's folder. */
export interface Reference extends Summary {
  readonly kind: 'reference';
  readonly target: Referent;
  readonly attribute: string;
  readonly type: Type;
  /** Set when the attribute is a nested block, whose fields are renamed too. */
  readonly block: BlockLayout | undefined;
}

/** `body` for each instance of a repeat: a tuple, or for a `forEach` an object by key. */
export interface Instances extends Summary {
  readonly kind: 'instances';
  readonly repeat: Repetition;
  readonly body: Expr;
}

/** How many instances a repeat has in the current instance of its parent. */
export interface InstanceCount extends Summary {
  readonly kind: 'instanceCount';
  readonly repeat: Repetition;
}

/** `subject`, of which the user knows more than can be proved. */
export interface Assume extends Summary {
  readonly kind: 'assume';
  readonly subject: Expr;
  readonly claim: Claim;
}

export interface Claim {
  /** The length of a collection or a string. */
  readonly length?: number;
  /** Text that a string, or every string of a list or set, does not contain. */
  readonly excludes?: string;
  readonly notNull?: true;
}

/** The user's own HCL, passed through as written, with expressions between its pieces. Never evaluated here. */
export interface Raw extends Summary {
  readonly kind: 'raw';
  readonly parts: readonly (string | Expr)[];
}

/** Stands where the user gave something unusable, so that the run can go on and report every mistake at once. */
export interface Invalid extends Summary {
  readonly kind: 'invalid';
  readonly diagnostic: Diagnostic;
}

export type Binder = Loop | Repetition;

/** The variables of one `for`. Several `for` nodes may share one. */
export interface Loop {
  readonly kind: 'loop';
  readonly collection: Expr;
  /** `collection[*]`, which also takes a single value or a null, and gives a list for a list or a set. */
  readonly isSplat: boolean;
  /** What HCL calls its variables. */
  readonly names?: LoopNames | undefined;
}

export interface LoopNames {
  readonly key?: string | undefined;
  readonly value: string;
}

/** A `count`, `forEach` or `when`, as expressions see it. */
export interface Repetition {
  readonly kind: 'count' | 'forEach' | 'when';
  readonly parent: Repetition | undefined;
  /** The enclosing repeats from the outermost, then this one. */
  readonly chain: readonly Repetition[];
  /**
   * For `count` and `when`, the number of instances. For `forEach`, a map or an object, or a list or a set whose items
   * are their own keys. It may read the current instance of any enclosing repeat.
   */
  readonly source: Expr;
}

/**
 * What a reference points at. `self` is the block that a provisioner or a postcondition belongs to. `address` is made
 * by the emitter alone: the reference's `attribute` is then the whole address, such as `local.zones`.
 */
export interface Referent {
  readonly kind:
    | 'resource'
    | 'data'
    | 'variable'
    | 'project'
    | 'self'
    | 'address'
    | 'unbound'
    | 'local'
    | 'environment'
    | 'undeclared';
  readonly repeat: Repetition | undefined;
}

/** What the parser points a name at, such as `var` or `aws_vpc`. The name is the reference's `attribute`. */
export const UNBOUND: Referent = { kind: 'unbound', repeat: undefined };

/** The nested blocks of a block, by the provider's name. */
export interface BlockLayout extends ReadonlyMap<string, BlockLayout> {
  /** Known where it comes from a provider's schema. Without it, this is a block whose fields are those that are given. */
  readonly shape?: { readonly as: 'block' | 'object' | 'list' | 'map'; readonly fields: readonly string[] };
}

export const has = (expr: Expr, trait: number): boolean => (expr.traits & trait) !== 0;

const NO_CHILDREN: readonly Expr[] = [];

/** The nodes written inside this one. A repeat's source is not among them: it is written once, with the repeat. */
export function childrenOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case 'template':
      return expr.parts;
    case 'tuple':
      return expr.items;
    case 'object':
      return expr.keys.every(isText) ? expr.values : [...expr.keys.filter(isNode), ...expr.values];
    case 'index':
      return [expr.collection, expr.key];
    case 'operation':
      return expr.operands;
    case 'conditional':
      return [expr.condition, expr.whenTrue, expr.whenFalse];
    case 'call':
      return expr.args;
    case 'for':
      return [expr.loop.collection, expr.condition, expr.key, expr.value].filter(isNode);
    case 'instances':
      return [expr.body];
    case 'assume':
      return [expr.subject];
    case 'raw':
      return expr.parts.filter(isNode);
    case 'literal':
    case 'bound':
    case 'reference':
    case 'instanceCount':
    case 'invalid':
      return NO_CHILDREN;
  }
}

/** The text of a string literal. */
export const textIn = (expr: Expr | undefined): string | undefined =>
  expr?.kind === 'literal' && typeof expr.value === 'string' ? expr.value : undefined;

export const isNull = (expr: Expr | undefined): boolean => expr?.kind === 'literal' && expr.value === null;

/** Whether it is an object that is written out, with no key that must be computed. */
export const hasPlainKeys = (expr: Expr): expr is ObjectExpr & { readonly keys: readonly string[] } =>
  expr.kind === 'object' && expr.keys.every(isText);

const isText = (part: string | Expr): part is string => typeof part === 'string';
const isNode = (part: string | Expr | undefined): part is Expr => typeof part === 'object';
