import type { IConstruct } from 'constructs';
import type { Diagnostic } from '../diagnostics/diagnostic';
import type { Repeated } from '../frontend/constructs/repeat';
import type { Declared } from '../frontend/constructs/tokens/conversions';
import type { Late, Resolved } from '../frontend/constructs/tokens/types';

/** An index or a key. For nested repeats: the key as in the address, or each level's index or key in a list. */
export type InstanceKey = string | number | readonly (string | number)[];

/**
 * A value for a token, or for an address such as `'aws_subnet.a["x"].id'`, `'var.zones'` or `'network:aws_vpc.a.id'`.
 * In a repeat it is for every instance, unless `instance` names one. A function gives each instance its own.
 */
export type Given<T = unknown> = readonly [
  target: Late<T> | string,
  value: NoInfer<GivenValue<T> | ((instance: Instance) => GivenValue<T> | undefined)>,
  options?: { readonly instance?: InstanceKey },
];

/** A set may be given as an array, and an object in part. */
export type GivenValue<T> = unknown extends T
  ? string | number | bigint | boolean | null | object
  : T extends ReadonlySet<infer Item>
    ? readonly GivenValue<Item>[] | ReadonlySet<GivenValue<Item>>
    : T extends readonly (infer Item)[]
      ? readonly GivenValue<Item>[]
      : T extends object
        ? { readonly [Key in keyof T]?: GivenValue<T[Key]> }
        : T;

export interface SimulateOptions<Values extends readonly unknown[] = readonly unknown[]> {
  /** Attributes, variables, data sources and remote state. One instance's value beats that for all. */
  readonly given?: { readonly [At in keyof Values]: Given<Values[At]> };
  /** By name, for every stack that declares one. A variable that is not given has its default. */
  readonly variables?: Readonly<Record<string, unknown>>;
  /** Stand-ins for the functions that only the engine can run, such as `file` or `timestamp`. */
  readonly functions?: Readonly<Record<string, (...args: never[]) => unknown>>;
  /** Makes the `output` of each `TerraformData` its `input`, as a real apply does. */
  readonly echo?: boolean;
  /** Also the instances inside modules. Their outputs are then computed, unless they are given. */
  readonly modules?: boolean;
  /** `.tfvars` and `.tfvars.json` files. A later one beats an earlier one, and `variables` beats them all. */
  readonly varFiles?: readonly string[];
  /**
   * The path of a state file, from which late values are taken where `given` has none. For several stacks, a path for
   * each by its name. The file is only read, and the result shows no sensitive value.
   */
  readonly state?: string | Readonly<Record<string, string>>;
}

/** One resource or data source as the engine would create or read it. */
export interface Instance<Args = Record<string, unknown>> {
  readonly stack: string;
  /** As in the engine's state: `aws_subnet.zone_subnet["a"]`. */
  readonly address: string;
  readonly type: string;
  /** The index or key in the address, if it is repeated. */
  readonly key: string | number | undefined;
  /** From 1. */
  readonly stage: number;
  /** Named as in the class. What was not given is a placeholder, such as `'<aws_vpc.main.id>'`. */
  readonly args: Args;
  /** Present only if it has any. */
  readonly provisioners?: readonly Record<string, unknown>[];
}

/** A subclass of `Resource` or `DataSource`. */
export type BlockClass = abstract new (...args: never[]) => IConstruct;

/** A class (with its subclasses), a provider's type such as `'aws_subnet'` or `'data.aws_ami'`, an address, or all that is in a construct, a repeat or a module. */
export type Selector = BlockClass | string | IConstruct | Repeated;

/** The arguments of the instances that a selector finds. */
export type ArgsOf<Chosen> = Chosen extends abstract new (
  scope: never,
  id: never,
  args: infer Args,
  ...rest: never[]
) => unknown
  ? NonNullable<Args> extends string
    ? Record<string, unknown>
    : Resolved<Declared<NonNullable<Args>>>
  : Record<string, unknown>;

export interface Simulation {
  /** The stack or the app that was simulated. For a plain root, a construct that stands for it. */
  readonly scope: IConstruct;
  /** In the order of the construct tree, then of the keys. With no selector, every resource and data source. */
  instances<Chosen extends Selector = string>(selector?: Chosen): Instance<ArgsOf<Chosen>>[];
  /** By name. For an app, by the name of the stack first. */
  readonly outputs: Record<string, unknown>;
  /** Of HCL: each `check` that fails, and each postcondition or `check` that needs a value which was not given. */
  readonly warnings: readonly Diagnostic[];
  /** What any token or input came to. */
  valueOf<Given>(input: Given): Resolved<Given>;
  /** One stack of a simulated app. */
  stack(stack: string | IConstruct): Simulation;
}
