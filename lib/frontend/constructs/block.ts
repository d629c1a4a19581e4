import type { IConstruct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import { reference } from '../../expr/syntax/build';
import type { Expr, Reference, Referent } from '../../expr/syntax/node';
import type { Type } from '../../expr/values/type';
import { providerNameOf, readArguments, type Naming } from './arguments';
import { isMetaArgument, isRepeatArgument, reportMetaArgument } from './meta-arguments';
import type { ModuleCall } from './module';
import { isIdentifier } from './names';
import type { ResourceOptions } from './options';
import { resolvedIfPath } from './paths';
import { nameIn, place } from './placement';
import { reporterFor } from './problems';
import { NO_OPTIONS, readDependencies, readOptions, type OptionsRecord } from './read-options';
import type { RepeatRecord } from './repeat';
import type { StackRecord } from './stack';
import { toExpr } from './tokens/input';
import { tokenOf } from './tokens/token';
import type { Token } from './tokens/types';

/** A resource or a data source as aspects see it. Kept apart so that its members never clash with an attribute. */
export interface Block {
  readonly kind: 'resource' | 'data';
  /** The provider's name for it, such as `aws_vpc`. */
  readonly type: string;
  /** `aws_vpc.network_vpc`, without an instance key. */
  readonly address: string;
  /** An argument, named as in the constructor, or undefined if it was not given. */
  get<T = unknown>(argument: string): Token<T> | undefined;
  /** Replaces an argument, named as in the constructor. `undefined` removes it. */
  set(argument: string, value: unknown): void;
  /**
   * The escape hatch for what has no API: writes `value` at a path of the block's JSON, names exactly as given, after
   * all else. `undefined` removes what is there.
   */
  override(path: string | readonly (string | number)[], value: unknown): void;
}

/** What a class, or a raw resource, says about its type. */
export interface BlockSpec {
  readonly kind: 'resource' | 'data';
  readonly type: string;
  readonly naming: Naming;
  readonly requires?: ProviderRequirement | undefined;
  /** Set for a module, which the passes otherwise treat as a resource of the type `module`. */
  readonly call?: ModuleCall;
}

export interface ProviderRequirement {
  readonly name: string;
  readonly source: string;
  readonly version?: string;
}

export interface Override {
  readonly path: readonly (string | number)[];
  readonly value: Expr | undefined;
}

export interface AttributeFacts {
  readonly type?: Type | undefined;
  readonly sensitive?: boolean | undefined;
}

/** A key on the construct, since a WeakMap of 100,000 entries slows every garbage collection. */
const RECORD = Symbol('block');
type WithRecord = IConstruct & { [RECORD]?: BlockRecord };

const NO_OVERRIDES: readonly Override[] = [];

/** The block that a construct stands for, or undefined if it is not a resource or a data source. */
export function blockOf(construct: IConstruct): Block | undefined {
  return blockRecordOf(construct);
}

export function blockRecordOf(construct: IConstruct): BlockRecord | undefined {
  // Plain JavaScript may pass anything.
  return (construct as WithRecord | undefined)?.[RECORD];
}

export class BlockRecord implements Block, Referent {
  readonly kind: 'resource' | 'data';
  readonly type: string;
  readonly naming: Naming;
  readonly name: string;
  readonly address: string;
  readonly stack: StackRecord;
  /** How many blocks its stack had before it. */
  readonly serial: number;
  readonly repeat: RepeatRecord | undefined;
  /** By the provider's names. */
  readonly args: Map<string, Expr>;
  readonly options: OptionsRecord;
  overrides = NO_OVERRIDES;

  constructor(
    readonly construct: IConstruct,
    readonly spec: BlockSpec,
    args: unknown,
    options: ResourceOptions | undefined,
    readonly site: CallSite,
  ) {
    const report = reporterFor(construct, site);
    ({ kind: this.kind, type: this.type, naming: this.naming } = spec);
    ({ stack: this.stack, repeat: this.repeat } = place(construct, report));
    this.serial = this.stack.blocksMade++;
    this.name = nameIn(this.stack, construct, options?.logicalId, report);
    this.address = `${this.kind === 'data' ? 'data.' : ''}${this.type}.${this.name}`;
    this.args = readArguments(args, this.naming, site, report);
    this.args.forEach((value, name) => {
      if (isMetaArgument(name)) this.rejectMeta(name, (args as Record<string, unknown>)[name], site);
      else this.args.set(name, resolvedIfPath(this.type, name, value));
    });
    this.options = options ? this.readOptions(options) : NO_OPTIONS;
    (construct as WithRecord)[RECORD] = this;
  }

  get<T>(argument: string): Token<T> | undefined {
    const expr = this.args.get(providerNameOf(argument, this.naming));
    return expr && tokenOf<T>(expr);
  }

  set(argument: string, value: unknown): void {
    const site = new CallSite();
    const name = providerNameOf(argument, this.naming);
    if (isMetaArgument(name)) this.rejectMeta(name, value, site);
    else if (value === undefined) this.args.delete(name);
    else this.args.set(name, resolvedIfPath(this.type, name, toExpr(value, site, argument)));
  }

  override(path: string | readonly (string | number)[], value: unknown): void {
    const site = new CallSite();
    const steps = typeof path === 'string' ? path.split('.') : [...path];
    const [first] = steps;
    if (typeof first !== 'string' || first === '') {
      refuse('An override needs a path that starts with a name.', "Write it as override('timeouts.create', '10m').");
    }
    const expr = value === undefined ? undefined : toExpr(value, site, steps.join('.'));
    if (isRepeatArgument(first)) this.rejectMeta(first, value, site);
    else this.overrides = [...this.overrides, { path: steps, value: expr }];
  }

  /** `name` is the provider's. */
  attribute(name: string, { type, sensitive }: AttributeFacts = {}): Reference {
    if (!isIdentifier(name)) {
      refuse(
        `${JSON.stringify(name)} is not the name of an attribute.`,
        "Name one attribute, then step into it: attr('tags').get('Name'), or attr('rules').at(0).",
      );
    }
    const block = this.naming.camelCase ? this.naming.blocks.get(name) : undefined;
    return reference(this, name, { type, sensitive, block });
  }

  private readOptions(given: ResourceOptions): OptionsRecord {
    const { kind, type, naming, site, construct } = this;
    const report = reporterFor(construct, site);
    const entries = Object.entries(given);
    for (const [name, value] of entries) if (isRepeatArgument(name)) this.rejectMeta(name, value, site);
    construct.node.addDependency(...readDependencies(given.dependsOn, 'dependsOn', report));
    const options = Object.fromEntries(entries.filter(([name]) => !isRepeatArgument(name)));
    return readOptions(options, { kind, type, naming, site, report });
  }

  private rejectMeta(name: string, value: unknown, site: CallSite): void {
    const { construct, naming, type } = this;
    const call = { className: construct.constructor.name, id: construct.node.id, ...(!naming.camelCase && { type }) };
    reportMetaArgument(name, value, call, reporterFor(construct, site));
    this.args.delete(name);
  }
}
