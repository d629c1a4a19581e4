import type { CallSite } from '../diagnostics/call-site';
import type { Diagnostic } from '../diagnostics/diagnostic';
import type { Expr, Loop, Referent, Repetition } from '../expr/syntax/node';
import type { BlockRecord } from '../frontend/constructs/block';
import type { OutputRecord } from '../frontend/constructs/output';
import type { ProviderRecord } from '../frontend/constructs/provider';
import { NO_OPTIONS } from '../frontend/constructs/read-options';
import type { RepeatRecord } from '../frontend/constructs/repeat';
import type { StackRecord } from '../frontend/constructs/stack';
import type { VariableRecord } from '../frontend/constructs/variable';

/** What `collect` reads from the construct tree. Everything is in tree order. */
export interface Program {
  readonly stacks: readonly StackProgram[];
  /** Repeats whose source was reported as wrong. Later passes leave them, and what reads them, alone. */
  readonly broken: ReadonlySet<RepeatRecord>;
  readonly diagnostics: readonly Diagnostic[];
}

export interface StackProgram {
  readonly record: StackRecord;
  readonly blocks: readonly BlockRecord[];
  readonly repeats: readonly RepeatRecord[];
  readonly providers: readonly ProviderRecord[];
  readonly variables: readonly VariableRecord[];
  readonly outputs: readonly OutputRecord[];
  /** The blocks of this stack that `dependsOn`, or a provider's `waitFor`, names. */
  readonly dependencies: ReadonlyMap<Dependent, readonly BlockRecord[]>;
  /** The other stacks that those name. */
  readonly after: ReadonlyMap<StackRecord, StackEdge>;
  readonly triggers: ReadonlyMap<BlockRecord, readonly Trigger[]>;
  /** Only for what has nested blocks. Any other body is just its arguments. */
  readonly bodies: ReadonlyMap<BlockRecord | ProviderRecord, Body>;
}

export type Dependent = BlockRecord | OutputRecord | ProviderRecord;

/** Why one stack is deployed after another. */
export interface StackEdge {
  readonly site: CallSite;
  readonly reason: string;
}

/** One entry of `replaceTriggeredBy`. */
export interface Trigger {
  readonly block: BlockRecord;
  /** The attribute and the steps into it, or none for any change. */
  readonly path: readonly (string | number)[];
  /** The matching instance, rather than any. */
  readonly matching: boolean;
}

/** Arguments and nested blocks, by the provider's names. */
export type Body = ReadonlyMap<string, Expr | NestedBlocks>;

export type NestedBlocks =
  | { readonly kind: 'static'; readonly bodies: readonly Body[] }
  | { readonly kind: 'dynamic'; readonly loop: Loop; readonly body: Body };

/** Expressions know repeats and blocks only by interface, but the model makes every one. */
export const recordOf = (repeat: Repetition): RepeatRecord => repeat as RepeatRecord;

export function declarationOf(target: Referent): BlockRecord | VariableRecord | undefined {
  const isDeclared = target.kind === 'resource' || target.kind === 'data' || target.kind === 'variable';
  return isDeclared ? (target as BlockRecord | VariableRecord) : undefined;
}

/** The repeat whose index, key, value or instances a node reads. */
export function repeatReadBy(expr: Expr): RepeatRecord | undefined {
  if (expr.kind === 'instances' || expr.kind === 'instanceCount') return recordOf(expr.repeat);
  return expr.kind === 'bound' && expr.binder.kind !== 'loop' ? recordOf(expr.binder) : undefined;
}

export const pathOf = (record: { readonly construct: { readonly node: { readonly path: string } } }): string =>
  record.construct.node.path;

/** The expressions that are evaluated with a block, a provider or an output, and in which `self` has no meaning. */
export function inputsOf(owner: Dependent): Expr[] {
  if (owner.kind === 'provider') return [...owner.args.values()];
  const { preconditions } = owner.kind === 'output' ? owner : owner.options;
  const inputs = owner.kind === 'output' ? [owner.value] : [...owner.args.values()];
  for (const { condition, message } of preconditions) inputs.push(condition, message);
  if (owner.kind !== 'output' && owner.options.importId) inputs.push(owner.options.importId);
  return inputs;
}

const NONE: readonly Expr[] = [];

/** The rest of a block's expressions, which may read `self`. */
export function afterthoughtsOf({ options, overrides }: BlockRecord): readonly Expr[] {
  if (options === NO_OPTIONS && overrides.length === 0) return NONE;
  const inputs: Expr[] = [];
  for (const { condition, message } of options.postconditions) inputs.push(condition, message);
  for (const { args, connection = [] } of options.provisioners) inputs.push(...args.values(), ...connection.values());
  for (const { value } of overrides) if (value) inputs.push(value);
  return inputs;
}
