import { object } from '../expr/syntax/build';
import type { Expr, ObjectExpr, Reference, Referent, Repetition } from '../expr/syntax/node';
import type { BackendRecord, BlockRecord, Dependent, LocalRecord, Module, NamedValue, Naming } from './program';
import type { EncryptionRecord, KeyRecord, OptionsRecord, OutputRecord, RepeatRecord, VariableRecord } from './program';

/** A record that a front end is still filling in. */
export type Draft<Record> = { -readonly [Field in keyof Record]: Record[Field] };

export const NO_OPTIONS: OptionsRecord = { preconditions: [], postconditions: [], provisioners: [], moves: [] };
export const AS_WRITTEN: Naming = { camelCase: false, blocks: new Map() };

/** Expressions know repeats and blocks only by interface, but a front end makes every one. */
export const recordOf = (repeat: Repetition): RepeatRecord => repeat as RepeatRecord;

export function declarationOf(target: Referent): BlockRecord | VariableRecord | undefined {
  const isDeclared = target.kind === 'resource' || target.kind === 'data' || target.kind === 'variable';
  return isDeclared ? (target as BlockRecord | VariableRecord) : undefined;
}

export const localOf = (target: Referent): LocalRecord | undefined =>
  target.kind === 'local' ? (target as LocalRecord) : undefined;

export const outputOf = ({ call }: BlockRecord, name: string): OutputRecord | undefined =>
  call?.module?.outputs.find((output) => output.name === name);

/** The variable, the local or the module's output that a reference reads, if it reads one. */
export function namedValueOf({ target, attribute }: Reference): NamedValue | undefined {
  const declared = declarationOf(target);
  return declared?.kind === 'resource'
    ? outputOf(declared, attribute)
    : declared?.kind === 'variable'
      ? declared
      : localOf(target);
}

/** Undefined for a variable that no call gives a value. */
export const definitionOf = (named: NamedValue): Expr | undefined =>
  named.kind === 'variable' ? named.given?.value : named.value;

export const labelOf = ({ address }: BlockRecord | VariableRecord, attribute: string): string =>
  attribute ? `${address}.${attribute}` : address;

/** The repeat whose index, key, value or instances a node reads. */
export function repeatReadBy(expr: Expr): RepeatRecord | undefined {
  if (expr.kind === 'instances' || expr.kind === 'instanceCount') return recordOf(expr.repeat);
  return expr.kind === 'bound' && expr.binder.kind !== 'loop' ? recordOf(expr.binder) : undefined;
}

/** Stagecraft writes the configuration of a construct, and so can put a proof in it. HCL reaches the engine as it is. */
export const isConstruct = (record: BlockRecord | RepeatRecord): boolean =>
  'owner' in record ? record.owner === undefined : record.serial !== undefined;

/** A module, and then every module below it that could be read. */
export function modulesIn(root: Module): Module[] {
  const modules = [root];
  for (const { blocks } of modules) blocks.forEach(({ call }) => call?.module && modules.push(call.module));
  return modules;
}

export function configOf({ config }: BackendRecord): ObjectExpr {
  return object([...config.keys()], [...config.values()]) as ObjectExpr;
}

/** The expressions that are evaluated with a block, a provider or an output, and in which `self` has no meaning. */
export function inputsOf(owner: Dependent): Expr[] {
  if (owner.kind === 'provider') return [...owner.args.values(), ...(owner.each ? [owner.each.collection] : [])];
  if (owner.kind !== 'output' && owner.options === NO_OPTIONS) return [...owner.args.values()];
  const { preconditions } = owner.kind === 'output' ? owner : owner.options;
  const inputs = owner.kind === 'output' ? [owner.value] : [...owner.args.values()];
  for (const { condition, message } of preconditions) inputs.push(condition, message);
  if (owner.kind === 'output') return inputs;
  const { importId, providerKey, actionTriggers = [] } = owner.options;
  const others = [importId, providerKey, ...actionTriggers.map(({ condition }) => condition)];
  return inputs.concat(
    others.filter((expr) => expr !== undefined),
    [...(owner.call?.providerKeys?.values() ?? [])],
  );
}

export const keysOf = ({ key, fallback }: EncryptionRecord): KeyRecord[] =>
  typeof fallback === 'object' ? [key, fallback] : [key];

const NONE: readonly Expr[] = [];

/** The rest of a block's expressions: postconditions, provisioners and overrides, which may read `self`. */
export function selfReadersOf({ options, overrides }: BlockRecord): readonly Expr[] {
  if (options === NO_OPTIONS && overrides.length === 0) return NONE;
  const inputs: Expr[] = [];
  for (const { condition, message } of options.postconditions) inputs.push(condition, message);
  for (const { args, connection = [] } of options.provisioners) inputs.push(...args.values(), ...connection.values());
  for (const { value } of overrides) if (value) inputs.push(value);
  return inputs;
}
