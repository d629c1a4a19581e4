import { joinKeys, keysIn, splitKey, withoutKeys } from '../../../address/address';
import { expand } from '../../../analysis/expansion';
import { ProgramValues } from '../../../analysis/values';
import type { PlanDetail, StateInstance } from '../../../engine/plan-json';
import type { Evaluator, Scope, World } from '../../../expr/eval/evaluate';
import { fromPlain } from '../../../expr/eval/plain';
import type { Expr, Reference } from '../../../expr/syntax/node';
import { entriesOf, integerValue, isMapping, isSequence, objectValue, tupleValue, unknown } from '../../../expr/values';
import { EvaluationError, resultOrFailure } from '../../../expr/values/evaluation-error';
import type { Value } from '../../../expr/values/value';
import type { BlockRecord, RepeatRecord } from '../../../program/program';
import { recordOf } from '../../../program/records';
import { variablesOf, type Configuration } from '../configuration';

/** Gives an attribute another value than the state has. `evaluate` works in the instance's own scope, if it has one. */
export type AttributeOverride = (
  instance: StateInstance,
  attribute: string,
  block: BlockRecord,
  evaluate: ((expr: Expr) => Value) | undefined,
) => Value | undefined;

/** Evaluates today's configuration with the instances and the attributes that are in the state. A secret is unknown. */
export class PastValues {
  private readonly evaluator: Evaluator;
  /** By a block and the keys of the calls around it, then by the instance's own key, which is empty if it has none. */
  private readonly instances = new Map<string, Map<string, StateInstance>>();
  private readonly rekeyed = new Set<RepeatRecord>();
  /** In a synthesized stack, a repeat is read through the local that its blocks are repeated by. */
  private readonly tables = new Map<object, RepeatRecord>();

  constructor(
    { program, files, isSynthesized }: Configuration,
    detail: PlanDetail,
    private readonly overrideAttribute?: AttributeOverride,
    /** With it, the deployed instances stand in only where they do there. So an override can change other keys. */
    private readonly model?: PastValues,
  ) {
    for (const instance of detail.state.filter(({ isDeposed }) => !isDeposed)) {
      const { resource, key = '' } = splitKey(instance.address);
      const id = identity(
        withoutKeys(resource),
        keysIn(resource).map((outer) => String(outer.key)),
      );
      this.instances.set(id, (this.instances.get(id) ?? new Map<string, StateInstance>()).set(String(key), instance));
    }
    for (const repeat of isSynthesized ? program.stacks.flatMap(({ repeats }) => repeats) : []) {
      const { source, owner } = repeat;
      if (source.kind === 'reference' && owner?.kind === 'resource' && !owner.call)
        this.tables.set(source.target, repeat);
    }
    const values = new ProgramValues(program, {
      files,
      variables: variablesOf(detail),
      attribute: (block, node, scope) => this.attribute(block, node, scope),
    });
    const review: World['review'] = (node, scope, value) => this.asDeployed(node, scope, value);
    this.evaluator = Object.assign(values, { review }).evaluator;
  }

  /** Unknown if it fails. */
  valueOf(expr: Expr, scope?: Scope): Value {
    const result = resultOrFailure(() => this.evaluator.evaluate(expr, scope));
    return result instanceof EvaluationError ? unknown() : result;
  }

  /** The instances that can be worked out of a repeat, or of the root if there is none, by their joined keys. */
  instancesOf(repeat: RepeatRecord | undefined): Map<string, Scope> {
    const chain = repeat?.chain ?? [];
    const scopes = chain.reduce(
      (outer, level) => expand(level, outer, this.evaluator).instances(),
      [this.evaluator.root],
    );
    return new Map(scopes.map((scope) => [joinKeys(keysOf(chain, scope) ?? []), scope]));
  }

  /** The edit may give a repeat other keys. Then the instances that it had stand in for those that it will have. */
  private asDeployed(node: Expr, scope: Scope, value: Value): Value {
    const repeat =
      node.kind === 'instances'
        ? recordOf(node.repeat)
        : node.kind === 'reference'
          ? this.tables.get(node.target)
          : undefined;
    const block = repeat?.owner;
    if (!repeat || repeat.kind === 'when' || !block || block.kind === 'import' || block.call) return value;
    const present = this.siblingsOf(block, scope);
    if (!present || this.model?.rekeyed.has(repeat) === false) return value;
    const keys = isMapping(value)
      ? [...value.entries.keys()]
      : isSequence(value)
        ? [...value.items.keys()].map(String)
        : undefined;
    if (keys?.length === present.size && keys.every((key) => present.has(key))) return value;
    this.rekeyed.add(repeat);
    if (node.kind === 'reference') {
      const itemOf = (key: string): Value => entriesOf(value)?.get(key) ?? unknown();
      return repeat.kind === 'count'
        ? integerValue(present.size)
        : objectValue([...present.keys()].map((key) => [key, itemOf(key)]));
    }
    const wholeOf = (instance: StateInstance | undefined): Value =>
      instance ? this.valueIn(instance, '', block, undefined) : unknown();
    return repeat.kind === 'forEach'
      ? objectValue([...present].map(([key, instance]) => [key, wholeOf(instance)]))
      : tupleValue(Array.from(present, (_, at) => wholeOf(present.get(String(at)))));
  }

  private siblingsOf(block: BlockRecord, scope: Scope): ReadonlyMap<string, StateInstance> | undefined {
    const keys = keysOf(
      (block.repeat?.chain ?? []).filter(({ owner }) => owner !== block),
      scope,
    );
    return keys && (this.instances.get(identity(block.address, keys)) ?? new Map());
  }

  private attribute(block: BlockRecord, { attribute }: Reference, scope: Scope): Value | undefined {
    const own = keysOf(block.repeat?.owner === block ? [block.repeat] : [], scope);
    const instance = own && this.siblingsOf(block, scope)?.get(own.join());
    return instance && this.valueIn(instance, attribute, block, scope);
  }

  private valueIn(instance: StateInstance, attribute: string, block: BlockRecord, scope: Scope | undefined): Value {
    const valueOf = (name: string): Value =>
      this.overrideAttribute?.(instance, name, block, scope && ((expr): Value => this.valueOf(expr, scope))) ??
      (instance.sensitive.includes(name) ? unknown() : fromPlain(instance.values[name]));
    return attribute === ''
      ? objectValue(Object.keys(instance.values).map((name) => [name, valueOf(name)]))
      : valueOf(attribute);
  }
}

const identity = (block: string, keys: readonly string[]): string => `${block} ${joinKeys(keys)}`;

function keysOf(chain: readonly RepeatRecord[], scope: Scope): string[] | undefined {
  const keys = chain.flatMap((level) => (level.kind === 'when' ? [] : [scope.find(level)?.key]));
  const texts = keys.flatMap((key) => (key?.kind === 'string' || key?.kind === 'number' ? String(key.value) : []));
  return texts.length === keys.length ? texts : undefined;
}
