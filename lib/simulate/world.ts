import type { Key } from '../address/address';
import { toProviderName } from '../address/names';
import { HIDDEN } from '../diagnostics/hidden';
import { isFileSite } from '../diagnostics/site';
import { Evaluator, type Scope, type World } from '../expr/eval/evaluate';
import type { Files } from '../expr/eval/files';
import { fromPlain, toPlain } from '../expr/eval/plain';
import { isEngineFunction } from '../expr/eval/call';
import {
  has,
  hasPlainKeys,
  Trait,
  type BlockLayout,
  type Call,
  type Expr,
  type Reference,
  type Repetition,
} from '../expr/syntax/node';
import {
  boolValue,
  familyOf,
  isKnown,
  isMapping,
  isSequence,
  nullValue,
  objectValue,
  stringValue,
  tupleValue,
  unknown,
} from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import { BOOL, DYNAMIC } from '../expr/values/type';
import type { Unknown, Value } from '../expr/values/value';
import { ephemeralFinder, isEphemeral } from '../program/ephemeral';
import type { Environment, VariableRecord } from '../program/program';
import { declarationOf, isConstruct, localOf } from '../program/records';
import { addressIn, callerOf, isCall, keyedBy, keyIn, pathTo, type Addressed } from './addresses';
import { BlockValues } from './blocks';
import type { Context, WorldSetup } from './context';
import { typed } from './failures';
import type { Declared } from './given';
import { Mark, Marks, withMembers } from './marks';
import { NamedValues } from './named-values';
import { Placeholders, type Placeholder } from './placeholders';
import type { Instance } from './types';
import { arranged, mergedAttribute } from './whole-instances';

/** Answers the evaluator from what a test has given, and with a named unknown for the rest. */
export class SimulatedWorld implements World, Context {
  readonly evaluator = new Evaluator(this);
  readonly placeholders = new Placeholders((value) => this.marks.within(value) !== Mark.none);
  readonly marks = new Marks((original, copy) => {
    this.placeholders.alias(original, copy);
    if (this.blocks.untyped.has(original)) this.blocks.untyped.add(copy);
  });
  readonly blocks = new BlockValues(this);
  readonly names = new NamedValues(this, this.blocks);
  readonly unused: Set<Expr>;
  readonly files: Files | undefined;
  readonly isApplied: boolean;
  private readonly followsMarks: boolean;
  private readonly ephemeralIn = ephemeralFinder();

  constructor(readonly setup: WorldSetup) {
    this.unused = new Set(setup.given.computed.keys());
    this.files = setup.hcl?.files;
    this.isApplied = setup.hcl !== undefined;
    this.followsMarks = this.isApplied || setup.hidesSensitive;
  }

  reference(node: Reference, scope: Scope): Value {
    const value = this.valueOf(node, scope);
    if (!this.followsMarks) return value;
    if (has(node, Trait.sensitive)) return this.marks.mark(value, Mark.sensitive);
    return isEphemeral(node) ? this.marks.mark(value, Mark.hidden) : value;
  }

  review(node: Expr, scope: Scope, value: Value, operands: readonly Value[]): Value {
    const result = this.standInFor(node, operands) ?? this.named(node, scope, value, operands);
    if (node.kind === 'call' && node.name === 'ephemeralasnull' && node.args[0])
      return this.withoutEphemeral(node.args[0], operands[0] ?? result);
    if (!this.followsMarks) return result;
    const [first] = operands;
    const keyed =
      node.kind === 'instances' ? node.repeat : node.kind === 'bound' && node.part === 'key' ? node.binder : undefined;
    if (keyed && keyed.kind !== 'loop' && this.hasSecretKeys(keyed, scope)) return this.marks.mark(result, Mark.hidden);
    if (this.isApplied && node.kind === 'call' && node.name === 'can' && this.mayLack(node.args[0], first))
      return this.placeholders.review(node, unknown(BOOL), operands);
    if (node.kind === 'call' && node.name === 'issensitive' && first && isKnown(first))
      return boolValue(this.marks.of(first) === Mark.sensitive);
    const isConverted = node.kind === 'conditional' && first?.kind === 'bool' && operands[1] !== undefined;
    return this.marks.review(node, isConverted ? this.marks.carry(operands[1] as Value, result) : result, operands);
  }

  reviewFailure(failure: EvaluationError, operands: readonly Value[]): EvaluationError {
    return operands.some((operand) => this.marks.within(operand) !== Mark.none) ? failure.withoutValues() : failure;
  }

  /** A resource has every attribute that is read from it, and a step that only arranges unknowns does not look into them. */
  cannotFail(node: Expr, result: Value, operands: readonly Value[]): boolean {
    if (!this.isApplied) return false;
    const [first, second] = operands;
    if (node.kind === 'index' && first && this.blocks.instanceAt(first)) return second?.kind === 'string';
    if (node.kind === 'index' && first?.kind === 'unknown' && this.placeholders.of(first)?.source)
      return result.kind !== 'unknown' || this.blocks.isThere(this.placeholders.of(result));
    if (node.kind === 'conditional') return first?.kind === 'bool';
    if (node.kind === 'for' || node.kind === 'instances') return result.kind !== 'unknown';
    if (node.kind === 'call' && node.name === 'try') return result === first;
    const isNew = result.kind === 'unknown' && this.placeholders.of(result)?.node === node;
    return !isNew && operands.every(({ kind }) => kind !== 'unknown');
  }

  hasStandIn(call: Call): boolean {
    const { given, options } = this.setup;
    return given.computed.has(call) || Object.hasOwn(options.functions ?? {}, call.name);
  }

  /** A made-up item is no CIDR range or number, which is no fault of the program. Gives the name of that item. */
  isInvented(failure: unknown): string | undefined {
    return this.setup.invent && failure instanceof EvaluationError
      ? /"<([^">]+)/.exec(failure.message)?.[1]
      : undefined;
  }

  /** As in the state, but with no key that is made from a secret. */
  shownAddress(record: Addressed, scope: Scope): string {
    return addressIn(record, scope, this.evaluator, (one) => this.shownKey(one, scope));
  }

  shownKey(record: Addressed, scope: Scope): Key | undefined {
    const key = keyIn(record, scope, this.evaluator);
    const repeat = typeof key === 'string' ? keyedBy(record) : undefined;
    const levels = repeat && (isConstruct(repeat) ? repeat.chain : [repeat]);
    return levels?.some((level) => this.hasSecretKeys(level, scope)) ? HIDDEN : key;
  }

  placeholderOf(declared: Declared, node: Reference, scope: Scope): Placeholder {
    const { home } = this.setup;
    const stack = home === undefined || declared.stack === home ? '' : `${declared.stack.name}:`;
    const text = `${stack}${this.shownAddress(declared, scope)}${node.attribute && `.${node.attribute}`}`;
    return { text, node, operands: [], source: { node, scope, steps: [] } };
  }

  missing(placeholder: Placeholder, value: Unknown): Value {
    return this.invented(this.placeholders.name(value, placeholder));
  }

  givenFor({ source }: Placeholder): Value | undefined {
    const declared = source && declarationOf(source.node.target);
    if (!declared || !this.setup.given.hasAny(declared)) return undefined;
    const { node, scope, steps } = source;
    const path = pathTo(declared);
    const keys = path.map((record) => keyIn(record, scope, this.evaluator));
    let plain = this.setup.given.get({ declared, attribute: node.attribute, steps, keys });
    if (typeof plain === 'function') {
      if (declared.kind === 'variable' || path.some((record, at) => keyedBy(record) && keys[at] === undefined))
        return undefined;
      plain = (plain as (instance: Instance) => unknown)(this.setup.instanceOf(declared, scope));
    }
    const layout = steps.reduce((outer, step) => (typeof step === 'string' ? outer?.get(step) : outer), node.block);
    if (plain === undefined) return undefined;
    const value = renamed(fromPlain(plain), layout);
    return declared.kind === 'variable' || isConstruct(declared) ? value : this.blocks.withNoType(value);
  }

  private hasSecretKeys({ kind, source }: Repetition, scope: Scope): boolean {
    if (!this.setup.hidesSensitive || kind !== 'forEach') return false;
    const { result } = this.evaluator.attempt(source, scope);
    if (result instanceof EvaluationError) return false;
    return (isMapping(result) ? this.marks.of(result) : this.marks.within(result)) !== Mark.none;
  }

  /** A whole resource that came through a variable may be of any type, so only its provider knows what it has. */
  private mayLack(expr: Expr | undefined, value: Value | undefined): boolean {
    const { source } = (value && this.placeholders.of(value)) ?? {};
    if (expr?.kind !== 'index' || !source || source.node.attribute === 'id') return false;
    let start: Expr = expr;
    while (start.kind === 'index') start = start.collection;
    return (
      start.kind === 'bound' ||
      (start.kind === 'reference' && (start.target.kind === 'variable' || start.target.kind === 'local'))
    );
  }

  /** The value of an expression, with null for each part that is made from something ephemeral. */
  private withoutEphemeral(expr: Expr, value: Value): Value {
    const isWrittenOut = expr.kind === 'tuple' || hasPlainKeys(expr);
    if (!isWrittenOut) return this.ephemeralIn(expr) ? nullValue() : value;
    const partAt = (at: string | number): Expr | undefined =>
      expr.kind === 'tuple' ? expr.items[at as number] : expr.values[expr.keys.lastIndexOf(at as string)];
    return withMembers(value, (member, at) => this.withoutEphemeral(partAt(at) ?? expr, member));
  }

  private valueOf(node: Reference, scope: Scope): Value {
    const local = localOf(node.target);
    if (local) return this.names.valueOf(local, scope);
    const declared = declarationOf(node.target);
    if (!declared) return this.undeclared(node);
    if (declared.kind === 'variable') {
      const isHcl = callerOf(declared) !== undefined || isFileSite(declared.site);
      return isHcl ? this.names.valueOf(declared, scope) : this.variableOfStack(declared, node, scope);
    }
    if (isCall(declared) && this.isApplied && declared.call?.module) return this.names.outputsOf(declared, node, scope);
    return node.attribute === ''
      ? this.blocks.instance(declared, node, scope)
      : this.blocks.attribute(declared, node, scope);
  }

  private undeclared(node: Reference): Value {
    const { target, attribute } = node;
    if (target.kind === 'project') return stringValue('.');
    const { given, hcl } = this.setup;
    const known =
      target.kind === 'environment'
        ? (given.environment.get(attribute) ?? hcl?.valueOf(attribute, target as Environment))
        : undefined;
    if (known !== undefined) return stringValue(known);
    const text = target.kind === 'self' ? `self.${attribute}` : attribute;
    return this.placeholders.name(unknown(target.kind === 'self' ? undefined : node.type), {
      text,
      node,
      operands: [],
    });
  }

  private variableOfStack(variable: VariableRecord, node: Reference, scope: Scope): Value {
    const placeholder = this.placeholderOf(variable, node, scope);
    const given = this.givenFor(placeholder) ?? this.setup.variables.get(variable.name);
    const value = !given || (given.kind === 'null' && variable.nullable === false) ? variable.default : given;
    return value ? typed(value, node, placeholder.text) : this.missing(placeholder, unknown(node.type));
  }

  private standInFor(node: Expr, operands: readonly Value[]): Value | undefined {
    const { given, options } = this.setup;
    if (given.computed.size > 0 && given.computed.has(node)) {
      this.unused.delete(node);
      return fromPlain(given.computed.get(node));
    }
    if (node.kind !== 'call') return undefined;
    if (options.functions && Object.hasOwn(options.functions, node.name))
      return operands.every(isKnown)
        ? fromPlain(options.functions[node.name]?.(...(operands.map(toPlain) as never[])))
        : undefined;
    if (!isFileSite(node.site) || node.name.includes('::') || isEngineFunction(node.name)) return undefined;
    throw new EvaluationError(`There is no function ${node.name}().`, {
      fix: `Check the spelling. If the function is newer than this version of Stagecraft, give it a stand-in under "functions".`,
    });
  }

  private named(node: Expr, scope: Scope, value: Value, operands: readonly Value[]): Value {
    if (isKnown(value)) return value;
    const [first, second] = operands;
    // The other branch's type, which is not known, could change only the type of the value.
    if (node.kind === 'conditional' && first?.kind === 'bool') {
      const chosen = this.evaluator.evaluate(first.value ? node.whenTrue : node.whenFalse, scope);
      const isSet = operands.some((operand) => operand !== chosen && familyOf(operand) === 'set');
      const asSet =
        isSet && isSequence(chosen) ? recover(() => convert(chosen, { kind: 'set', element: DYNAMIC })) : chosen;
      return asSet instanceof EvaluationError ? chosen : asSet;
    }
    const rearranged = node.kind === 'call' && arranged(node, operands, this.blocks, this.placeholders);
    if (rearranged) return rearranged;
    const readsAttribute = node.kind === 'index' || (node.kind === 'call' && node.name === 'lookup');
    const attribute =
      readsAttribute &&
      first &&
      second?.kind === 'string' &&
      (this.blocks.attributeOf(first, second.value) ??
        (node.kind === 'index' && mergedAttribute(first, second.value, this.blocks, this.placeholders)));
    if (attribute) return attribute;
    const readsRepeat = value.kind === 'unknown' && (node.kind === 'instances' || node.kind === 'instanceCount');
    const named = this.placeholders.review(
      node,
      value,
      readsRepeat ? [this.evaluator.evaluate(node.repeat.source, scope)] : operands,
    );
    return node.kind === 'index' && named.kind === 'unknown' && first?.kind === 'unknown'
      ? this.filledIn(named)
      : named;
  }

  private filledIn(part: Unknown): Value {
    const placeholder = this.placeholders.of(part);
    return (
      (placeholder && (this.givenFor(placeholder) ?? this.blocks.configuredPart(placeholder))) ?? this.invented(part)
    );
  }

  private invented(value: Unknown): Value {
    const placeholder = this.placeholders.of(value);
    if (!placeholder?.source) return value;
    const part = (step: string | number): Value => this.filledIn(this.placeholders.part(unknown(), placeholder, step));
    return this.setup.invent?.(placeholder, part) ?? value;
  }
}

/** A nested block's fields are camelCase in the test, as in the class, and the provider's in the engine. */
function renamed(value: Value, layout: BlockLayout | undefined, isMap = layout?.shape?.as === 'map'): Value {
  if (!layout) return value;
  if (isSequence(value)) return tupleValue(value.items.map((item) => renamed(item, layout)));
  if (!isMapping(value)) return value;
  if (isMap) return objectValue([...value.entries].map(([key, item]) => [key, renamed(item, layout, false)]));
  return objectValue(
    [...value.entries].map(([name, field]) => [toProviderName(name), renamed(field, layout.get(toProviderName(name)))]),
  );
}
