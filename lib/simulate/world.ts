import { formatAddress } from '../address/address';
import { toProviderName } from '../address/names';
import { Evaluator, type Scope, type World } from '../expr/eval/evaluate';
import { fromPlain, toPlain } from '../expr/eval/plain';
import type { BlockLayout, Call, Expr, Reference } from '../expr/syntax/node';
import { isKnown, isMapping, isSequence, nullValue, objectValue, stringValue, tupleValue } from '../expr/values';
import { unknown } from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import type { Unknown, Value } from '../expr/values/value';
import { keyOf } from '../program/addressing';
import type { BlockRecord, StackRecord, VariableRecord } from '../program/program';
import { declarationOf } from '../program/records';
import type { Declared, GivenValues } from './given';
import { Placeholders, type Placeholder } from './placeholders';
import type { Instance, SimulateOptions } from './types';

/** Makes up a value for an attribute that was not given, or leaves it unknown. */
export type Inventor = (placeholder: Placeholder, part: (step: string | number) => Value) => Value | undefined;

export interface WorldSetup {
  readonly given: GivenValues;
  readonly options: Pick<SimulateOptions, 'echo' | 'functions'>;
  /** Whose addresses are written with no stack in front. */
  readonly home: StackRecord | undefined;
  readonly instanceOf: (block: BlockRecord, scope: Scope) => Instance;
  readonly invent?: Inventor | undefined;
}

/** Answers the evaluator from what a test has given, and with a named unknown for the rest. */
export class SimulatedWorld implements World {
  readonly evaluator = new Evaluator(this);
  readonly placeholders = new Placeholders();

  readonly unused: Set<Expr>;

  constructor(private readonly setup: WorldSetup) {
    this.unused = new Set(setup.given.computed.keys());
  }

  reference(node: Reference, scope: Scope): Value {
    const declared = declarationOf(node.target);
    if (!declared) {
      if (node.target.kind === 'project') return stringValue('.');
      return this.placeholders.name(unknown(), { text: `self.${node.attribute}`, node, operands: [] });
    }
    const key = this.keyIn(declared, scope);
    const { home, options } = this.setup;
    const stack = home === undefined || declared.stack === home ? '' : `${declared.stack.name}:`;
    const address =
      formatAddress({ resource: declared.address, key }) + (declared.repeat && key === undefined ? '[*]' : '');
    const text = `${stack}${address}${node.attribute && `.${node.attribute}`}`;
    const placeholder = { text, node, operands: [], source: { node, scope, steps: [] } };

    const given = this.givenFor(placeholder);
    if (declared.kind === 'variable') {
      const value = variableValue(declared, given);
      if (value) return typed(value, node, text);
    } else if (given) {
      return typed(given, node, text);
    } else if (options.echo && declared.type === 'terraform_data' && node.attribute === 'output') {
      const input = declared.args.get('input');
      return input ? this.evaluator.evaluate(input, scope) : nullValue();
    }
    return this.invented(this.placeholders.name(unknown(node.type), placeholder));
  }

  review(node: Expr, scope: Scope, value: Value, operands: readonly Value[]): Value {
    const { given, options } = this.setup;
    if (given.computed.size > 0 && given.computed.has(node)) {
      this.unused.delete(node);
      return fromPlain(given.computed.get(node));
    }
    if (
      node.kind === 'call' &&
      options.functions &&
      Object.hasOwn(options.functions, node.name) &&
      operands.every(isKnown)
    ) {
      return fromPlain(options.functions[node.name]?.(...(operands.map(toPlain) as never[])));
    }
    if (isKnown(value)) return value;
    const [first] = operands;
    // The other branch's type, which is not known, could change the value. TypeScript has ruled that out.
    if (node.kind === 'conditional' && first?.kind === 'bool') {
      return this.evaluator.evaluate(first.value ? node.whenTrue : node.whenFalse, scope);
    }
    const readsRepeat = value.kind === 'unknown' && (node.kind === 'instances' || node.kind === 'instanceCount');
    const named = this.placeholders.review(
      node,
      value,
      readsRepeat ? [this.evaluator.evaluate(node.repeat.source, scope)] : operands,
    );
    return node.kind === 'index' && named.kind === 'unknown' ? this.filledIn(named) : named;
  }

  hasStandIn(call: Call): boolean {
    const { given, options } = this.setup;
    return given.computed.has(call) || Object.hasOwn(options.functions ?? {}, call.name);
  }

  private keyIn(declared: Declared, scope: Scope): string | number | undefined {
    if (declared.kind === 'variable' || !declared.repeat?.chain.every((level) => scope.find(level))) return undefined;
    return keyOf(declared.repeat, scope, this.evaluator);
  }

  private filledIn(part: Unknown): Value {
    const placeholder = this.placeholders.of(part);
    return (placeholder && this.givenFor(placeholder)) ?? this.invented(part);
  }

  private invented(value: Unknown): Value {
    const placeholder = this.placeholders.of(value);
    if (!placeholder?.source) return value;
    const part = (step: string | number): Value => this.filledIn(this.placeholders.part(unknown(), placeholder, step));
    return this.setup.invent?.(placeholder, part) ?? value;
  }

  private givenFor({ source }: Placeholder): Value | undefined {
    const declared = source && declarationOf(source.node.target);
    if (!declared) return undefined;
    const { node, scope, steps } = source;
    const key = this.keyIn(declared, scope);
    let plain = this.setup.given.get({ declared, attribute: node.attribute, steps, key });
    if (typeof plain === 'function') {
      if (declared.kind === 'variable' || (declared.repeat && key === undefined)) return undefined;
      plain = (plain as (instance: Instance) => unknown)(this.setup.instanceOf(declared, scope));
    }
    const layout = steps.reduce((outer, step) => (typeof step === 'string' ? outer?.get(step) : outer), node.block);
    return plain === undefined ? undefined : renamed(fromPlain(plain), layout);
  }
}

function variableValue(variable: VariableRecord, given: Value | undefined): Value | undefined {
  return !given || (given.kind === 'null' && variable.nullable === false) ? variable.default : given;
}

function typed(value: Value, { type }: Reference, text: string): Value {
  const converted = recover(() => convert(value, type));
  if (!(converted instanceof EvaluationError)) return converted;
  throw converted.within(`The value given for ${text} does not fit its type. `, {
    fatal: true,
    fix: 'Give one that does.',
  });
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
