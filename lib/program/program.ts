import type { Address, Key } from '../address/address';
import type { Diagnostic } from '../diagnostics/diagnostic';
import type { Site } from '../diagnostics/site';
import type { BlockLayout, Expr, Loop, Referent, Repetition } from '../expr/syntax/node';
import type { Type } from '../expr/values/type';
import type { Value } from '../expr/values/value';

/**
 * What a construct tree or a folder of HCL is lowered to: plain data, which no later pass changes. An expression's
 * references point straight at the records that they read.
 */
export interface Program {
  readonly stacks: readonly StackProgram[];
  /** Repeats whose source was reported as wrong. Later passes leave them, and what reads them, alone. */
  readonly broken: ReadonlySet<RepeatRecord>;
  readonly diagnostics: readonly Diagnostic[];
}

/** One root of the engine, with one state. */
export interface StackProgram extends Module {
  readonly record: StackRecord;
  /** The other stacks that `dependsOn` or `waitFor` names. */
  readonly after: ReadonlyMap<StackRecord, StackEdge>;
  // The rest is of constructs alone. HCL reaches the engine as it is written.
  /** Where each block may be in a state: by its `movedFrom`, and by `moved` on the constructs around it. */
  readonly moves?: ReadonlyMap<BlockRecord, readonly MoveRecord[]>;
  /** Of the repeats in a construct that was moved. */
  readonly formerNames?: ReadonlyMap<RepeatRecord, readonly string[]>;
  readonly overrides?: readonly StackOverride[];
  readonly encryption?: EncryptionRecord | undefined;
  /** The providers whose functions it calls. */
  readonly functionProviders?: readonly ProviderRequirement[];
  /** Its checks, overrides and keys, which read values and which nothing waits for. */
  readonly readers?: readonly Reader[];
}

export interface Reader {
  readonly path: string;
  readonly site: Site;
  readonly repeat?: RepeatRecord | undefined;
  readonly exprs: readonly Expr[];
}

export interface StackOverride extends Override {
  readonly site: Site;
}

export interface EncryptionRecord {
  readonly key: KeyRecord;
  readonly fallback: KeyRecord | 'unencrypted' | undefined;
  readonly enforced: boolean | undefined;
  readonly path: string;
  readonly site: Site;
}

export interface KeyRecord {
  readonly type: string;
  readonly name: string;
  readonly config: ReadonlyMap<string, Expr>;
}

export interface StackRecord {
  readonly name: string;
  /** Its construct path. */
  readonly path: string;
  readonly backend: BackendRecord;
  readonly requiredVersion?: string | undefined;
  /** From the folder of `cdk.json`. */
  readonly varFiles?: readonly string[];
  readonly site: Site;
}

export interface BackendRecord {
  readonly type: string;
  readonly config: ReadonlyMap<string, Expr>;
}

/** Why one stack is deployed after another. */
export interface StackEdge {
  readonly site: Site;
  readonly reason: string;
}

/** What a root declares, or a module in one call of it. Each list is in the order in which it was written. */
export interface Module {
  readonly kind: 'module';
  readonly language: 'constructs' | 'hcl';
  /** Undefined for a root. */
  readonly caller: BlockRecord | undefined;
  /** The value of `path.module`, where that can be told before the engine has installed the module. */
  readonly folder: string | undefined;
  /** Of HCL: where its files are, with links resolved. */
  readonly directory?: string;
  /** Resources, data sources and module calls. */
  readonly blocks: readonly BlockRecord[];
  readonly repeats: readonly RepeatRecord[];
  readonly providers: readonly ProviderRecord[];
  readonly variables: readonly VariableRecord[];
  readonly locals: readonly LocalRecord[];
  readonly outputs: readonly OutputRecord[];
  readonly imports: readonly ImportRecord[];
  readonly removed: readonly RemovedRecord[];
  readonly checks?: readonly CheckRecord[];
  /** The `moved` blocks of HCL, or of the construct `Moved`. */
  readonly moved?: readonly MovedRecord[];
  /** What `depends_on`, or a provider's `waitFor`, names in this stack. */
  readonly dependencies: ReadonlyMap<Dependent, readonly Dependency[]>;
  readonly triggers: ReadonlyMap<BlockRecord, readonly Trigger[]>;
  /** How to emit what has nested blocks. Any other body is just its arguments. */
  readonly bodies: ReadonlyMap<BlockRecord | ProviderRecord, Body>;
}

export type Dependent = BlockRecord | OutputRecord | ProviderRecord;
export type Dependency = BlockRecord | NamedValue;
export type NamedValue = VariableRecord | LocalRecord | OutputRecord;

interface Declaration {
  readonly stack: StackRecord;
  /** What messages call it: its construct path, or in HCL its address, after the path of a `Module` that it is in. */
  readonly path: string;
  readonly site: Site;
}

interface Addressed extends Declaration {
  readonly name: string;
  /** Such as `module.network.aws_vpc.main` or `var.zones`, with no keys. */
  readonly address: string;
  /** Its own repeat, or else the nearest one around it, which may be that of a module call. */
  readonly repeat: RepeatRecord | undefined;
}

/** A resource or a data source. A module call is a resource of the type `module`, whose arguments are its inputs. */
export interface BlockRecord extends Addressed, Referent {
  readonly kind: 'resource' | 'data';
  /** These two have the kind `data`: the engine evaluates them in each run, and manages no object for them. */
  readonly mode?: 'ephemeral' | 'action' | undefined;
  readonly type: string;
  readonly repeat: RepeatRecord | undefined;
  /** Of a construct: how many its stack had before it. */
  readonly serial: number | undefined;
  readonly naming: Naming;
  /** By the provider's names. Nested blocks of one type are a list of objects. */
  readonly args: ReadonlyMap<string, Expr>;
  /** In HCL, where each argument is. Those of a construct are all on its own line. */
  readonly argumentSites?: ReadonlyMap<string, Site>;
  readonly options: OptionsRecord;
  readonly overrides: readonly Override[];
  readonly requires: ProviderRequirement | undefined;
  readonly call: ModuleCall | undefined;
}

/** How the names that users write become the provider's. */
export interface Naming {
  /** Whether camelCase names are mapped, at the top and in nested blocks. */
  readonly camelCase: boolean;
  readonly blocks: BlockLayout;
  /** The arguments that the engine does not store, as paths such as `auth.password_wo`. Undefined if no schema has said. */
  readonly writeOnly?: ReadonlySet<string>;
}

export interface ProviderRequirement {
  readonly name: string;
  readonly source: string;
  readonly version?: string;
}

export interface Override {
  readonly path: readonly Key[];
  readonly value: Expr | undefined;
}

export interface OptionsRecord {
  readonly provider?: ProviderRecord | undefined;
  /** Which instance of a provider that has a `for_each`. */
  readonly providerKey?: Expr | undefined;
  readonly createBeforeDestroy?: boolean | undefined;
  readonly preventDestroy?: boolean | undefined;
  readonly ignoreChanges?: 'all' | readonly string[] | undefined;
  readonly preconditions: readonly ConditionRecord[];
  readonly postconditions: readonly ConditionRecord[];
  readonly provisioners: readonly ProvisionerRecord[];
  /** The id, or with `importsByIdentity` the object of the identity's attributes. */
  readonly importId?: Expr | undefined;
  readonly importsByIdentity?: boolean;
  readonly moves: readonly MoveRecord[];
  readonly actionTriggers?: readonly ActionTriggerRecord[];
}

export interface ActionTriggerRecord {
  /** Such as `after_create`. */
  readonly events: readonly string[];
  readonly actions: readonly BlockRecord[];
  readonly condition: Expr | undefined;
}

export interface ConditionRecord {
  readonly condition: Expr;
  readonly message: Expr;
  /** In HCL, the line of the condition. */
  readonly site?: Site;
}

export interface ProvisionerRecord {
  readonly type: string;
  readonly atDestroy: boolean;
  readonly continuesOnFailure: boolean;
  readonly args: ReadonlyMap<string, Expr>;
  readonly connection: ReadonlyMap<string, Expr> | undefined;
}

export interface MoveRecord {
  readonly from: Address;
  readonly key: Key | undefined;
  /** Set if `from` is in the state of another stack. */
  readonly stack?: string | undefined;
  /** What `from` is if the text before its colon names no stack. */
  readonly asPath?: Address | undefined;
  /** Of the `moved` that it comes from. */
  readonly site?: Site | undefined;
}

/** One entry of `replace_triggered_by`. */
export interface Trigger {
  readonly block: BlockRecord;
  /** The attribute and the steps into it, or none for any change. */
  readonly path: readonly Key[];
  /** One instance, rather than any. */
  readonly matching: boolean;
}

export interface ModuleCall {
  readonly source: string;
  readonly version: string | undefined;
  /** By the name that the module uses. */
  readonly providers: ReadonlyMap<string, ProviderRecord>;
  /** By the same names: which instance of a provider that has a `for_each`. */
  readonly providerKeys?: ReadonlyMap<string, Expr>;
  /** Each call has a program of its own, whose variables are bound to the call's arguments. */
  readonly module: Module | undefined;
  /** Why there is no `module`. */
  readonly unread: Diagnostic | undefined;
}

/** A `count`, a `for_each` or a `when`, which in HCL is `lifecycle.enabled`. */
export interface RepeatRecord extends Declaration, Repetition {
  readonly name: string;
  readonly parent: RepeatRecord | undefined;
  readonly chain: readonly RepeatRecord[];
  readonly max: number | undefined;
  /** Of a `when` among constructs: its blocks have `lifecycle.enabled`, and so no key. */
  readonly isEnabled?: boolean;
  /** In HCL, the one block that it is written on. The repeat of a construct has none: it may hold many. */
  readonly owner: BlockRecord | ImportRecord | undefined;
}

export interface ProviderRecord extends Addressed {
  readonly kind: 'provider';
  readonly alias: string | undefined;
  readonly source: string | undefined;
  readonly version: string | undefined;
  readonly naming: Naming;
  readonly args: ReadonlyMap<string, Expr>;
  /** Of a construct with a `forEach`: the loop whose entry its arguments read. */
  readonly each?: Loop | undefined;
}

export interface VariableRecord extends Addressed, Referent {
  readonly kind: 'variable';
  readonly repeat: RepeatRecord | undefined;
  /** Undefined if it declares none. */
  readonly typeText: string | undefined;
  readonly type: Type;
  /** As it was written: the engine converts it. */
  readonly default: Value | undefined;
  readonly sensitive: boolean | undefined;
  readonly description: string | undefined;
  readonly nullable: boolean | undefined;
  readonly ephemeral?: boolean | undefined;
  readonly deprecated?: string | undefined;
  readonly validations: readonly ConditionRecord[];
  /** The call that gives it its value. Undefined in a root, whose values come with each run. */
  readonly caller: BlockRecord | undefined;
  /** What that call gives, if anything. */
  readonly given: { readonly value: Expr; readonly site: Site } | undefined;
}

export interface LocalRecord extends Addressed, Referent {
  readonly kind: 'local';
  readonly repeat: RepeatRecord | undefined;
  readonly value: Expr;
}

export interface OutputRecord extends Addressed {
  readonly kind: 'output';
  readonly value: Expr;
  /** In HCL, Terraform 1.15 lets it declare one, to which the value is converted. */
  readonly type?: Type;
  readonly description: string | undefined;
  readonly sensitive: boolean | undefined;
  /** Only a module's output can be. */
  readonly ephemeral?: boolean | undefined;
  readonly deprecated?: string | undefined;
  readonly preconditions: readonly ConditionRecord[];
}

/** An `import` block of HCL. A construct has an `importId` instead. */
export interface ImportRecord extends Addressed {
  readonly kind: 'import';
  /** Its `id` or its `identity`, which the engine must know while planning. */
  readonly id: Expr;
  readonly isByIdentity: boolean;
  /** The steps of its `to`, such as `aws_vpc`, `main` and the expression `each.key`. */
  readonly to: readonly (Key | Expr)[];
}

export interface CheckRecord {
  readonly name: string;
  readonly site: Site;
  /** Of a construct: its path, and the repeat for each of whose instances it must hold. */
  readonly path?: string;
  readonly repeat?: RepeatRecord | undefined;
  /** A data source that only this check can read. In HCL it is not among the module's blocks. */
  readonly data: BlockRecord | undefined;
  readonly asserts: readonly ConditionRecord[];
}

/** Two addresses within the module, with any keys. */
export interface MovedRecord {
  readonly from: string;
  readonly to: string;
}

export interface RemovedRecord {
  /** The resource or the module call, with no keys. */
  readonly address: string;
  /** Undefined if it does not say, which OpenTofu takes as false. */
  readonly destroy: boolean | undefined;
  readonly site?: Site;
}

/** What the engine gives: `path.module`, `terraform.workspace` and the like. The reference's `attribute` says which. */
export interface Environment extends Referent {
  readonly kind: 'environment';
  /** Undefined among constructs. */
  readonly module?: Module;
}

/** Arguments and nested blocks, by the provider's names. */
export type Body = ReadonlyMap<string, Expr | NestedBlocks>;

export type NestedBlocks =
  | { readonly kind: 'static'; readonly bodies: readonly Body[] }
  | { readonly kind: 'dynamic'; readonly loop: Loop; readonly body: Body };
