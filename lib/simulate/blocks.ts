import type { Scope } from '../expr/eval/evaluate';
import { reference } from '../expr/syntax/build';
import type { Reference } from '../expr/syntax/node';
import { isKnown, isMapping, isSequence, membersOf, nullValue, objectValue, unknown } from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import { DYNAMIC, STRING } from '../expr/values/type';
import type { Value } from '../expr/values/value';
import type { BlockRecord } from '../program/program';
import { declarationOf, isConstruct } from '../program/records';
import { addressIn } from './addresses';
import { agrees, asList, configuredPart, partAt } from './attributes';
import type { Context } from './context';
import { fatally, typed } from './failures';
import { withGivenParts } from './given-parts';
import { findMissing } from './missing';
import type { Placeholder } from './placeholders';
import type { Stored } from './state';

const OF_TERRAFORM_DATA = ['id', 'input', 'output', 'triggers_replace'];
/** A value of no known type blurs the known values beside it, and these are strings with every provider. */
const STRINGS = new Set(['id', 'arn']);

/** The instances of resources and data sources. An attribute is what was given, else its argument, else the state's. */
export class BlockValues {
  /** The lists that may really be sets, which only a provider's schema could tell. */
  readonly untyped = new WeakSet<Value>();

  constructor(private readonly world: Context) {}

  /** An object if all its attributes can be named. Else an unknown, from which `attributeOf` reads any. */
  instance(block: BlockRecord, node: Reference, scope: Scope): Value {
    const { setup, evaluator, placeholders } = this.world;
    const placeholder = this.world.placeholderOf(block, node, scope);
    if (isConstruct(block))
      return this.world.givenFor(placeholder) ?? this.world.missing(placeholder, unknown(node.type));
    const stored = setup.states.get(block.stack)?.attributeNames(addressIn(block, scope, evaluator));
    const names = stored ?? (block.type === 'terraform_data' ? OF_TERRAFORM_DATA : undefined);
    if (!names) return placeholders.name(unknown(DYNAMIC, { notNull: true, family: 'mapping' }), placeholder);
    const all = new Set([...names, ...block.args.keys(), ...setup.given.attributesOf(block)]);
    return objectValue([...all].map((name) => [name, this.attribute(block, reference(block, name), scope)]));
  }

  /** The block whose instance an unknown stands for. */
  instanceAt(value: Value): { block: BlockRecord; scope: Scope } | undefined {
    const source = value.kind === 'unknown' ? this.world.placeholders.of(value)?.source : undefined;
    const block = source?.node.attribute === '' && source.steps.length === 0 && declarationOf(source.node.target);
    return block && block.kind !== 'variable' && !isConstruct(block) ? { block, scope: source.scope } : undefined;
  }

  /** Undefined if the value is no such unknown. */
  attributeOf(instance: Value, name: string): Value | undefined {
    const { block, scope } = this.instanceAt(instance) ?? {};
    return block && scope && this.attribute(block, reference(block, name), scope);
  }

  attribute(block: BlockRecord, node: Reference, scope: Scope): Value {
    const { setup, marks } = this.world;
    const { attribute: name } = node;
    const placeholder = this.world.placeholderOf(block, node, scope);
    const given = this.world.givenFor(placeholder);
    if (given) return typed(given, node, placeholder.text);
    if (
      block.type === 'terraform_data' &&
      name === 'output' &&
      (setup.options.echo || this.hasChanged(block, 'input', scope))
    ) {
      return marks.asHidden(this.argument(block, 'input', scope) ?? nullValue());
    }
    const value = withGivenParts(this.configuredOrStored(block, node, scope), placeholder, this.world);
    return (
      value ?? this.world.missing(placeholder, unknown(!isConstruct(block) && STRINGS.has(name) ? STRING : node.type))
    );
  }

  /** Of an attribute that is left unknown as a whole: a part that its argument or the state has. */
  configuredPart({ source }: Placeholder): Value | undefined {
    const block = source && declarationOf(source.node.target);
    if (!block || block.kind === 'variable') return undefined;
    const { node, scope, steps } = source;
    if (this.world.setup.given.hasParts(block, node.attribute, steps)) return undefined;
    const wholes = [
      isConstruct(block) ? undefined : this.argument(block, node.attribute, scope),
      this.stored(block, node.attribute, scope)?.value,
    ];
    return wholes.map((whole) => whole && configuredPart(whole, steps)).find(Boolean);
  }

  /** Whether a part of an attribute is sure to exist, because something is given or configured inside it. */
  isThere(placeholder: Placeholder | undefined): boolean {
    const { node, scope, steps } = placeholder?.source ?? {};
    const declared = node && declarationOf(node.target);
    if (!declared || !scope || !steps) return false;
    if (this.world.setup.given.hasParts(declared, node.attribute, steps)) return true;
    const configured =
      declared.kind === 'variable' || isConstruct(declared)
        ? undefined
        : this.argument(declared, node.attribute, scope);
    return configured !== undefined && partAt(configured, steps) !== undefined;
  }

  withNoType(value: Value): Value {
    if (isSequence(value)) this.untyped.add(value);
    if (isSequence(value) || isMapping(value)) membersOf(value).forEach((member) => this.withNoType(member));
    return value;
  }

  private configuredOrStored(
    block: BlockRecord,
    { attribute: name, type }: Reference,
    scope: Scope,
  ): Value | undefined {
    const { marks } = this.world;
    const stored = this.stored(block, name, scope);
    // With no state, an attribute of a construct is a placeholder even if it is an argument too.
    if (!stored && isConstruct(block)) return undefined;
    const configured = this.argument(block, name, scope);
    const { ignoreChanges = [] } = block.options;
    const isIgnored = stored !== undefined && (ignoreChanges === 'all' || ignoreChanges.includes(name));
    // It takes any type, and computes nothing.
    if (block.type === 'terraform_data' && (name === 'input' || name === 'triggers_replace') && !isIgnored)
      return configured && !isKnown(configured) && stored && !this.hasChanged(block, name, scope)
        ? stored.value
        : (configured ?? nullValue());

    const isBlock = block.naming.blocks.has(name);
    if (stored && (isIgnored || !configured || agrees(configured, stored.value, isBlock, this.mayBeSame))) {
      const converted = recover(() => convert(stored.value, type));
      const value = converted instanceof EvaluationError ? stored.value : marks.carry(stored.value, converted);
      const marked = configured ? marks.carry(configured, value) : value;
      return stored.isTyped ? marked : this.withNoType(marked);
    }
    if (!configured || configured.kind === 'null' || isBlock) return undefined;
    if (!isSequence(configured)) return configured;
    // A copy, since the argument's own value may be read elsewhere too, where its type is certain.
    const list = marks.carry(configured, { ...asList(configured) });
    this.untyped.add(list);
    return list;
  }

  /** An unknown that is made from something which the state lacks is new. One such as `timestamp()` need not be. */
  private readonly mayBeSame = (unknown: Value): boolean =>
    findMissing(unknown, this.world.placeholders, []).every(({ placeholder }) => !placeholder.source);

  private hasChanged(block: BlockRecord, name: string, scope: Scope): boolean {
    const { ignoreChanges = [] } = block.options;
    const stored =
      ignoreChanges === 'all' || ignoreChanges.includes(name) ? undefined : this.inState(block, name, scope);
    const configured = stored && this.argument(block, name, scope);
    return (
      configured !== undefined &&
      !agrees(configured, stored?.value ?? configured, block.naming.blocks.has(name), this.mayBeSame)
    );
  }

  /** The engine reads a data source in every plan, so with other arguments it has another result. */
  private stored(block: BlockRecord, name: string, scope: Scope): Stored | undefined {
    const stored = this.inState(block, name, scope);
    const isStale =
      stored &&
      block.kind === 'data' &&
      [...block.args.keys()].some((argument) => this.hasChanged(block, argument, scope));
    return isStale ? undefined : stored;
  }

  private inState(block: BlockRecord, name: string, scope: Scope): Stored | undefined {
    const { setup, evaluator, marks } = this.world;
    return setup.states.get(block.stack)?.attribute(addressIn(block, scope, evaluator), name, marks);
  }

  private argument({ args }: BlockRecord, name: string, scope: Scope): Value | undefined {
    const expr = args.get(name);
    return expr && fatally(() => this.world.evaluator.evaluate(expr, scope));
  }
}
