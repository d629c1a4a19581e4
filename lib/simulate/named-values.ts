import { listed } from '../diagnostics/phrases';
import type { Site } from '../diagnostics/site';
import type { Scope } from '../expr/eval/evaluate';
import { reference } from '../expr/syntax/build';
import type { Reference } from '../expr/syntax/node';
import { isKnown, isMapping, membersOf, objectValue, tupleValue, unknown } from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import { DYNAMIC, isCollectionType, type Type } from '../expr/values/type';
import type { Value } from '../expr/values/value';
import type { BlockRecord, NamedValue, OutputRecord, VariableRecord } from '../program/program';
import { outputOf } from '../program/records';
import { callerOf } from './addresses';
import type { BlockValues } from './blocks';
import type { Context } from './context';
import { failingAt, fatally, typed } from './failures';
import { withGivenParts } from './given-parts';
import { Mark, partReader, withMembers } from './marks';

/** The variables, locals and outputs of HCL, each computed once in each instance of its module. */
export class NamedValues {
  private readonly values = new Map<NamedValue, Map<Scope, Value>>();
  private readonly lastConverted = new Map<VariableRecord, { from: Value; to: Value }>();

  constructor(
    private readonly world: Context,
    private readonly blocks: BlockValues,
  ) {}

  valueOf(named: NamedValue, within: Scope): Value {
    const scope = within.innermost(named.repeat?.chain ?? []);
    let byScope = this.values.get(named);
    if (!byScope) this.values.set(named, (byScope = new Map<Scope, Value>()));
    let value = byScope.get(scope);
    if (!value) byScope.set(scope, (value = fatally(() => this.compute(named, scope))));
    return value;
  }

  /** One output of a module call, or with no attribute all of them. */
  outputsOf(call: BlockRecord, node: Reference, scope: Scope): Value {
    const outputs = call.call?.module?.outputs ?? [];
    if (node.attribute === '') return objectValue(outputs.map((output) => [output.name, this.valueOf(output, scope)]));
    const output = outputOf(call, node.attribute);
    if (output) return this.valueOf(output, scope);
    const placeholder = this.world.placeholderOf(call, node, scope);
    const given = this.world.givenFor(placeholder);
    if (given) return typed(given, node, placeholder.text);
    const names = outputs.map(({ name }) => name);
    throw new EvaluationError(`${call.address} has no output "${node.attribute}".`, {
      fix: names.length > 0 ? `Use one of: ${listed(names, 10)}.` : 'Declare it in the module.',
    });
  }

  private compute(named: NamedValue, scope: Scope): Value {
    if (named.kind === 'local') return this.world.evaluator.evaluate(named.value, scope);
    const value = named.kind === 'variable' ? this.variable(named, scope) : this.output(named, scope);
    // A root's output is checked for the marks that it has without this one.
    const isMarked = named.sensitive && (named.kind === 'variable' || callerOf(named));
    return isMarked ? this.world.marks.mark(value, Mark.sensitive) : value;
  }

  private output(output: OutputRecord, scope: Scope): Value {
    const { world } = this;
    const call = callerOf(output);
    const placeholder =
      call && world.setup.given.hasAny(call) && world.placeholderOf(call, reference(call, output.name), scope);
    const given = placeholder && world.givenFor(placeholder);
    if (given) return given;
    const value = this.conformed(
      world.evaluator.evaluate(output.value, scope),
      output.type ?? DYNAMIC,
      output,
      output.site,
    );
    return placeholder ? (withGivenParts(value, placeholder, world) ?? world.missing(placeholder, unknown())) : value;
  }

  private variable(variable: VariableRecord, scope: Scope): Value {
    const { world } = this;
    const { name, type, caller, given: passed, nullable, default: fallback } = variable;
    const placeholder = (): ReturnType<typeof world.placeholderOf> =>
      world.placeholderOf(variable, reference(variable, ''), scope);
    const given =
      (world.setup.given.hasAny(variable) ? world.givenFor(placeholder()) : undefined) ??
      (caller ? passed && world.evaluator.evaluate(passed.value, scope) : world.setup.variables.get(name));
    const site = passed?.site ?? variable.site;
    const isRefusedNull = given?.kind === 'null' && nullable === false;
    const value = isRefusedNull ? fallback : (given ?? fallback);
    if (isRefusedNull && !value)
      throw failingAt(
        site,
        new EvaluationError('It is null, and has nullable = false and no default.', { fix: 'Give it a value.' }),
      );
    const whole = world.setup.given.hasAny(variable) ? withGivenParts(value, placeholder(), world) : value;
    if (!whole) return this.conformed(world.missing(placeholder(), unknown(type)), type, variable, site);
    // Every instance of a module may be given the same large collection.
    const earlier = this.lastConverted.get(variable);
    const converted = earlier?.from === whole ? earlier.to : this.conformed(whole, type, variable, site);
    this.lastConverted.set(variable, { from: whole, to: converted });
    return converted;
  }

  /** Converted to a declared type, with its marks and the names of its unknowns. */
  private conformed(given: Value, type: Type, owner: VariableRecord | OutputRecord, site: Site): Value {
    const { marks, placeholders } = this.world;
    const value = marks.carry(given, this.opened(given, type));
    // To find one type for items that hold unknowns, the conversion would give up their known parts too.
    const isOfAny =
      (type.kind === 'list' && value.kind === 'tuple') || (type.kind === 'map' && value.kind === 'object');
    if (
      isOfAny &&
      type.element.kind === 'dynamic' &&
      !isKnown(value) &&
      membersOf(value).every((one) => isMapping(one) || this.blocks.instanceAt(one))
    )
      return value;
    const converted = recover(() => convert(value, type));
    if (converted instanceof EvaluationError) {
      const failure =
        owner.sensitive === true || marks.within(value) !== Mark.none ? converted.withoutValues() : converted;
      const fix = `Give a value of the type that ${owner.site.source ?? owner.address} declares.`;
      throw failingAt(site, failure.within(`The value does not fit the type of ${owner.address}. `, { fix }));
    }
    const named = (from: Value | undefined, to: Value): Value => {
      if (from === to || isKnown(to)) return to;
      const partOf = from && partReader(from, to);
      if (to.kind !== 'unknown') return withMembers(to, (member, at) => named(partOf ? partOf(at) : from, member));
      const own = from && placeholders.of(from);
      const node = reference(
        owner.kind === 'variable' ? owner : (callerOf(owner) ?? { kind: 'undeclared', repeat: undefined }),
        '',
      );
      return placeholders.name(to, own ?? { text: owner.address, node, operands: [from ?? value] });
    };
    return marks.carry(value, named(value, converted));
  }

  /** A whole resource that is given where an object is wanted becomes the object of those attributes. */
  private opened(value: Value, type: Type): Value {
    if (isKnown(value) || type.kind === 'dynamic') return value;
    const { blocks } = this;
    const typeAt = (name: string): Type =>
      (isCollectionType(type) ? type.element : type.kind === 'object' ? type.attributes.get(name) : undefined) ??
      DYNAMIC;
    if (type.kind === 'object' && blocks.instanceAt(value))
      return objectValue([...type.attributes.keys()].map((name) => [name, blocks.attributeOf(value, name) ?? value]));
    if (value.kind === 'tuple') return tupleValue(value.items.map((item) => this.opened(item, typeAt(''))));
    if (value.kind !== 'object') return value;
    return objectValue([...value.entries].map(([name, member]) => [name, this.opened(member, typeAt(name))]));
  }
}
