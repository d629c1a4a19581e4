import type { IConstruct, IDependable } from 'constructs';
import type { Provider, ProviderInstance } from './provider';
import type { Input, Late } from './tokens/types';

/** A check that the engine makes, and the message with which it stops if the check fails. */
export interface Condition {
  readonly condition: Input<boolean>;
  readonly message: Input<string>;
}

export interface DataSourceLifecycle {
  readonly preconditions?: readonly Condition[];
  /** These may read the block's own attributes with `self('name')`. */
  readonly postconditions?: readonly Condition[];
}

export interface Lifecycle extends DataSourceLifecycle {
  readonly createBeforeDestroy?: boolean;
  readonly preventDestroy?: boolean;
  /** Arguments, or parts of them such as `tags.Name` or `tags["my key"]`. */
  readonly ignoreChanges?: 'all' | readonly string[];
  /** Resources, or attributes of them. Inside a repeat, a sibling's matching instance. */
  readonly replaceTriggeredBy?: readonly (IDependable | Late<unknown>)[];
  /** The actions that Terraform invokes when an instance is created or updated. */
  readonly actionTriggers?: readonly ActionTrigger[];
}

export interface ActionTrigger {
  readonly events: readonly ('beforeCreate' | 'afterCreate' | 'beforeUpdate' | 'afterUpdate')[];
  /** In the order in which they run. Inside a repeat, a sibling's matching instance. */
  readonly actions: readonly IConstruct[];
  /** It must be known while planning. */
  readonly condition?: Input<boolean>;
}

/** Runs once for each instance. It may read the instance's own attributes with `self('name')`. */
export interface Provisioner {
  readonly type: 'local-exec' | 'remote-exec' | 'file' | (string & {});
  /** At `destroy` it may read only `self`, and the index or key of a single repeat. @default 'create' */
  readonly when?: 'create' | 'destroy';
  /** @default 'fail' */
  readonly onFailure?: 'fail' | 'continue';
  readonly connection?: Readonly<Record<string, unknown>>;
  /** The provisioner's own arguments, such as `command` or `workingDir`. */
  readonly [argument: string]: unknown;
}

/**
 * Where the resource was in state. A string is its former construct path below the stack (`'network/subnet'`) or its
 * former address (`'aws_subnet.old'`), and moves every instance, keys unchanged. `{ from, key }` moves the one instance
 * at `from` (`'aws_subnet.old[0]'`) to this resource's instance `key`. With `stack:` in front, as in
 * `'network:aws_s3_bucket.logs'`, the objects come from the state of that stack.
 */
export type Move = string | { readonly from: string; readonly key: string | number };

export interface DataSourceOptions {
  /** Resources, constructs, or what a repeat returned: every block in them, and every instance of those. */
  readonly dependsOn?: readonly IDependable[];
  /** @default the stack's provider of that name that has no alias */
  readonly provider?: Provider | ProviderInstance;
  readonly lifecycle?: DataSourceLifecycle;
  /** The block's name in the configuration and in state. @default its construct path, joined with `_` */
  readonly logicalId?: string;
}

export type ActionOptions = Pick<DataSourceOptions, 'provider' | 'logicalId'>;

export interface ResourceOptions extends DataSourceOptions {
  readonly lifecycle?: Lifecycle;
  readonly provisioners?: readonly Provisioner[];
  /** Adopts an existing object. Inside a repeat it is evaluated for each instance, and null means "create it". */
  readonly importId?: Input<string | null>;
  /** The same by the object's identity, whose attributes have the provider's own names. */
  readonly importIdentity?: Input<Readonly<Record<string, string | number | boolean | null>> | null>;
  readonly movedFrom?: Move | readonly Move[];
}
