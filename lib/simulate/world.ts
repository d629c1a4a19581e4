import { toProviderName } from '../address/names';
import { isFileSite } from '../diagnostics/site';
import { Evaluator, type Scope, type World } from '../expr/eval/evaluate';
import type { Files } from '../expr/eval/files';
import { fromPlain, toPlain } from '../expr/eval/plain';
import { isEngineFunction } from '../expr/eval/call';
import { has, Trait, type BlockLayout, type Call, type Expr, type Reference } from '../expr/syntax/node';
import {
  boolValue,
  isKnown,
  isMapping,
  isSequence,
  nullValue,
  objectValue,
  stringValue,
  tupleValue,
  unknown,
} from '../expr/values';
import { EvaluationError } from '../expr/values/evaluation-error';
import type { Unknown, Value } from '../expr/values/value';
import { ephemeralFinder, isEphemeral } from '../program/ephemeral';
import type { Environment, VariableRecord } from '../program/program';
import { declarationOf, isConstruct, localOf } from '../program/records';
import { addressIn, callerOf, isCall, keyedBy, keyIn, pathTo } from './addresses';
import { BlockValues } from './blocks';
import type { Context, WorldSetup } from './context';
import { typed } from './failures';
import type { Declared } from './given';
import { Mark, Marks, withMembers } from './marks';
import { NamedValues } from './named-values';
import { Placeholders, type Placeholder } from './placeholders';
import type { Instance } from './types';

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

  placeholderOf(declared: Declared, node: Reference, scope: Scope): Placeholder {
    const { home } = this.setup;
    const stack = home === undefined || declared.stack === home ? '' : `${declared.stack.name}:`;
    const text = `${stack}${addressIn(declared, scope, this.evaluator)}${node.attribute && `.${node.attribute}`}`;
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

  /** The value of an expression, with null for each part that is made from something ephemeral. */
  private withoutEphemeral(expr: Expr, value: Value): Value {
    const isWrittenOut =
      expr.kind === 'tuple' || (expr.kind === 'object' && expr.keys.every((key) => typeof key === 'string'));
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
      fix: `Correct its name. If it is newer than this version of Stagecraft, give it a stand-in under "functions".`,
    });
  }

  private named(node: Expr, scope: Scope, value: Value, operands: readonly Value[]): Value {
    if (isKnown(value)) return value;
    const [first, second] = operands;
    // The other branch's type, which is not known, could change only the type of the value.
    if (node.kind === 'conditional' && first?.kind === 'bool')
      return this.evaluator.evaluate(first.value ? node.whenTrue : node.whenFalse, scope);
    const readsAttribute = node.kind === 'index' || (node.kind === 'call' && node.name === 'lookup');
    const attribute =
      readsAttribute && first && second?.kind === 'string' && this.blocks.attributeOf(first, second.value);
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
