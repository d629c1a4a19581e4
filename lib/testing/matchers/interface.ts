import type { Known } from '../../manifest/manifest';
import type { Repeated } from '../../frontend/constructs/repeat';
import type { KeepAddressesOptions, Version } from '../addresses';
import type { ArgsOf, Selector } from '../../simulate/types';

/** Such as `expect.any(String)`. */
export interface AsymmetricMatcher {
  asymmetricMatch(actual: unknown): boolean;
}

/** A `T` in which any field may be left out, and any part may be an asymmetric matcher. A set may be an array. */
export type Expected<T> = unknown extends T ? unknown : AsymmetricMatcher | ExpectedParts<T>;

type ExpectedParts<T> =
  T extends ReadonlySet<infer Item>
    ? readonly Expected<Item>[] | ReadonlySet<Expected<Item>>
    : T extends readonly (infer Item)[]
      ? readonly Expected<Item>[]
      : T extends object
        ? { readonly [Key in keyof T]?: Expected<T[Key]> }
        : T;

/** The fields of a count in the manifest. For a simulation, a late count has a `value` too. */
export interface ExpectedCount {
  readonly known?: Expected<Known>;
  readonly value?: Expected<number>;
  readonly min?: Expected<number>;
  readonly max?: Expected<number>;
  readonly waitsFor?: Expected<string[]>;
}

/** Each is for a `Simulation`, a `Stack` or an `App`. */
export interface StagecraftMatchers<Result = void> {
  /** The stack has this many stages, or exactly these addresses in each, in any order within a stage. */
  toHaveStages(expected: number | readonly Expected<Set<string>>[]): Result;
  /** Every block that the selector or the address finds is in this stage, from 1. */
  toDeployInStage(selector: Selector, stage: number): Result;
  /** The repeat, given as what it returned or by its path, is known then, or has that value or those bounds. */
  toHaveCount(repeat: Repeated | string, expected: Known | ExpectedCount): Result;
  /** At least one instance has these arguments. */
  toHaveInstance<Chosen extends Selector>(selector: Chosen, args?: NoInfer<Expected<ArgsOf<Chosen>>>): Result;
  /** Exactly `count` instances have these arguments. */
  toHaveInstances<Chosen extends Selector>(
    selector: Chosen,
    count: number,
    args?: NoInfer<Expected<ArgsOf<Chosen>>>,
  ): Result;
  /** The instances are these and no others, in the order of `instances()`. */
  toHaveInstances<Chosen extends Selector>(
    selector: Chosen,
    list: readonly NoInfer<Expected<ArgsOf<Chosen>>>[],
  ): Result;
  /** Each output that is named has this whole value. For an app, by the name of the stack first. */
  toHaveOutputs(expected: Readonly<Record<string, unknown>>): Result;
  /** Deploying this over `previous` destroys nothing for want of its address. */
  toKeepAddresses(previous: Version, options?: KeepAddressesOptions): Result;
}
