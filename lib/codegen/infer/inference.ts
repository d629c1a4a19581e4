import type { Bound, Expr, ObjectExpr, Operator, Reference } from '../../expr/syntax/node';
import { typeOf as typeOfValue } from '../../expr/values';
import { DYNAMIC, hasDynamic } from '../../expr/values/type';
import type { BlockRecord, OutputRecord, VariableRecord } from '../../program/program';
import { declarationOf, localOf, outputOf } from '../../program/records';
import { memberOf, typeOfCall, unifiedChoice } from './functions';
import { attributeOf, convertedTo, elementOf, join } from './join';
import { ANY, BOOL, fromEngineType, isSequence, listOf, mapOf, NEVER, NUMBER, STRING, type StaticType } from './types';

const ARITHMETIC = new Set<Operator>(['+', '-', '*', '/', '%', 'negate']);
/** Well within the call stack. What lies deeper is `any`. */
const DEEPEST = 400;

/** Types the expressions of a module and of all that it calls. What cannot be told is `any`. */
export class Inference {
  private readonly types = new Map<Expr, StaticType>();
  private depth = 0;

  /** `ofInstance` types one instance of a resource or a data source, which a `Program` cannot. */
  constructor(private readonly ofInstance: (block: BlockRecord) => StaticType) {}

  ofOutput({ type = DYNAMIC, value }: OutputRecord): StaticType {
    return convertedTo(type, this.typeOf(value));
  }

  readonly typeOf = (expr: Expr): StaticType => {
    const known = this.types.get(expr);
    if (known || this.depth >= DEEPEST) return known ?? ANY;
    // What a cycle finds when it comes back here.
    this.types.set(expr, ANY);
    this.depth++;
    const type = this.infer(expr);
    this.depth--;
    this.types.set(expr, type);
    return type;
  };

  private infer(expr: Expr): StaticType {
    switch (expr.kind) {
      case 'literal':
        if (expr.value === null) return NEVER;
        return typeof expr.value === 'string' ? STRING : typeof expr.value === 'boolean' ? BOOL : NUMBER;
      case 'template':
        return STRING;
      case 'operation':
        return ARITHMETIC.has(expr.operator) ? NUMBER : BOOL;
      case 'tuple':
        return { kind: 'tuple', elements: expr.items.map(this.typeOf) };
      case 'object':
        return this.ofObject(expr);
      case 'index':
        return memberOf(this.typeOf(expr.collection), expr.key);
      case 'conditional': {
        const choices = [expr.whenTrue, expr.whenFalse];
        return unifiedChoice(choices.map(this.typeOf), choices);
      }
      case 'call':
        return typeOfCall(expr, this.typeOf);
      case 'for': {
        const value = this.typeOf(expr.value);
        return expr.key ? mapOf(expr.grouped ? listOf(value) : value) : listOf(value);
      }
      case 'bound':
        return this.ofBound(expr);
      case 'reference':
        return this.ofReference(expr);
      case 'instances':
        return (expr.repeat.kind === 'forEach' ? mapOf : listOf)(this.typeOf(expr.body));
      case 'instanceCount':
        return NUMBER;
      case 'assume':
        return this.typeOf(expr.subject);
      case 'raw':
      case 'invalid':
        return ANY;
    }
  }

  private ofObject({ keys, values }: ObjectExpr): StaticType {
    const types = values.map(this.typeOf);
    if (!keys.every((key) => typeof key === 'string')) return mapOf(join(types));
    const attributes = new Map(keys.map((key, at) => [key, { type: types[at] ?? ANY }]));
    return { kind: 'object', attributes, notNull: true };
  }

  private ofBound({ binder, part }: Bound): StaticType {
    if (binder.kind !== 'loop') {
      if (binder.kind !== 'forEach') return NUMBER;
      return part === 'key' ? STRING : elementOf(this.typeOf(binder.source));
    }
    const collection = this.typeOf(binder.collection);
    if (binder.isSplat && part === 'key') return NUMBER;
    if (binder.isSplat && !isSequence(collection)) return collection;
    if (part === 'value' || collection.kind === 'set' || collection.kind === 'any') return elementOf(collection);
    return isSequence(collection) ? NUMBER : STRING;
  }

  private ofReference({ target, attribute, type }: Reference): StaticType {
    const local = localOf(target);
    if (local) return this.typeOf(local.value);
    const declared = declarationOf(target);
    if (!declared) return fromEngineType(type);
    if (declared.kind === 'variable') return this.ofVariable(declared);
    const output = outputOf(declared, attribute);
    if (output) return this.ofOutput(output);
    if (declared.call) return attribute === '' ? this.ofModule(declared) : ANY;
    const instance = this.ofInstance(declared);
    return attribute === '' ? instance : attributeOf(instance, attribute);
  }

  /** Where a nested module takes `any`, its one caller decides. */
  private ofVariable({ type, caller, given, default: fallback, nullable }: VariableRecord): StaticType {
    if (!caller || !hasDynamic(type)) return fromEngineType(type);
    const values = given ? [this.typeOf(given.value)] : [];
    if (fallback && (!given || nullable === false))
      values.push(fallback.kind === 'null' ? NEVER : fromEngineType(typeOfValue(fallback)));
    return convertedTo(type, join(values));
  }

  private ofModule({ name, call }: BlockRecord): StaticType {
    if (!call?.module) return ANY;
    const attributes = call.module.outputs.map((output) => {
      const { description, sensitive: isSensitive } = output;
      return [output.name, { type: this.ofOutput(output), description, isSensitive }] as const;
    });
    const origin = { name: `${name}_module`, description: `The outputs of \`module.${name}\`.` };
    return { kind: 'object', attributes: new Map(attributes), origin, notNull: true };
  }
}
