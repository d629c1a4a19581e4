import { joinKeys, keysIn, withoutKeys } from '../../../address/address';
import { expand } from '../../../analysis/expansion';
import { ProgramValues } from '../../../analysis/values';
import type { PlanDetail, StateInstance } from '../../../engine/plan-json';
import type { Evaluator, Scope } from '../../../expr/eval/evaluate';
import { fromPlain } from '../../../expr/eval/plain';
import type { Expr, Reference } from '../../../expr/syntax/node';
import { objectValue, unknown } from '../../../expr/values';
import { EvaluationError } from '../../../expr/values/evaluation-error';
import type { Value } from '../../../expr/values/value';
import type { BlockRecord, RepeatRecord } from '../../../program/program';
import { variablesOf, type Configuration } from '../configuration';

/** Gives an attribute another value than the state has. `evaluate` works in the instance's own scope. */
export type Supposition = (
  instance: StateInstance,
  attribute: string,
  block: BlockRecord,
  evaluate: (expr: Expr) => Value,
) => Value | undefined;

/** Evaluates today's configuration with the attributes that are in the state. A secret is unknown. */
export class PastValues {
  private readonly evaluator: Evaluator;
  private readonly instances: ReadonlyMap<string, StateInstance>;

  constructor(
    { program, files }: Configuration,
    detail: PlanDetail,
    private readonly suppose?: Supposition,
  ) {
    const present = detail.state.filter(({ isDeposed }) => !isDeposed);
    const idOf = (address: string): string =>
      identity(
        withoutKeys(address),
        keysIn(address).map(({ key }) => String(key)),
      );
    this.instances = new Map(present.map((instance) => [idOf(instance.address), instance]));
    this.evaluator = new ProgramValues(program, {
      files,
      variables: variablesOf(detail),
      attribute: (block, node, scope) => this.attribute(block, node, scope),
    }).evaluator;
  }

  /** Unknown if it fails. */
  valueOf(expr: Expr, scope?: Scope): Value {
    try {
      return this.evaluator.evaluate(expr, scope);
    } catch (failure) {
      if (failure instanceof EvaluationError) return unknown();
      throw failure;
    }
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

  private attribute(block: BlockRecord, { attribute }: Reference, scope: Scope): Value | undefined {
    const keys = keysOf(block.repeat?.chain ?? [], scope);
    const instance = keys && this.instances.get(identity(block.address, keys));
    if (!instance) return undefined;
    const valueOf = (name: string): Value =>
      this.suppose?.(instance, name, block, (expr) => this.valueOf(expr, scope)) ??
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
