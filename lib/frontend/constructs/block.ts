import type { IConstruct } from 'constructs';
import { isIdentifier } from '../../address/names';
import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import { reference } from '../../expr/syntax/build';
import type { Reference } from '../../expr/syntax/node';
import type { Type } from '../../expr/values/type';
import type { BlockRecord, ModuleCall, OptionsRecord, Override } from '../../program/program';
import { NO_OPTIONS } from '../../program/records';
import { providerNameOf, readArguments, readOverride } from './arguments';
import { blockRecordOf, setBlockRecord, type BlockDraft } from './block-record';
import type { BlockSpec } from './class-metadata';
import { isMetaArgument, isRepeatArgument, reportMetaArgument } from './meta-arguments';
import type { ResourceOptions } from './options';
import { resolvedIfPath } from './paths';
import { nameIn, place } from './placement';
import { reporterFor } from './problems';
import { readDependencies } from './read-dependencies';
import { readOptions, type Owner } from './read-options';
import { toExpr } from './tokens/input';
import { tokenOf } from './tokens/token';
import type { Token } from './tokens/types';

/** A resource or a data source as aspects see it. Kept apart so that its members never clash with an attribute. */
export interface Block {
  /** An ephemeral resource and an action count as `data`. Their addresses tell them apart. */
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

export interface AttributeFacts {
  readonly type?: Type | undefined;
  readonly sensitive?: boolean | undefined;
}

const NO_OVERRIDES: readonly Override[] = [];
const handles = new WeakMap<IConstruct, Block>();

/** The block that a construct stands for, or undefined if it is not a resource or a data source. */
export function blockOf(construct: IConstruct): Block | undefined {
  const record = blockRecordOf(construct);
  if (record && !handles.has(construct)) handles.set(construct, new BlockHandle(construct, record));
  return record && handles.get(construct);
}

export function declareBlock(
  construct: IConstruct,
  spec: BlockSpec,
  given: unknown,
  options: ResourceOptions | undefined,
  site: CallSite,
): void {
  setBlockRecord(construct, new DeclaredBlock(construct, spec, given, options, site));
}

/** Only data. It is no object literal, since V8 recompiles the code around a literal whose objects turn out to live long. */
class DeclaredBlock implements BlockDraft {
  readonly kind;
  readonly mode;
  readonly type;
  readonly name;
  readonly address;
  readonly path;
  readonly stack;
  readonly repeat;
  readonly serial;
  readonly naming;
  readonly args;
  readonly options;
  readonly requires;
  overrides = NO_OVERRIDES;
  call: ModuleCall | undefined;

  constructor(
    construct: IConstruct,
    spec: BlockSpec,
    given: unknown,
    options: ResourceOptions | undefined,
    readonly site: CallSite,
  ) {
    const { kind, mode, type, naming } = spec;
    const report = reporterFor(construct, site);
    const { stack, repeat, made } = place(construct, report);
    this.kind = kind;
    this.mode = mode;
    this.type = type;
    this.name = nameIn(stack, construct, options?.logicalId, report);
    this.address = `${kind === 'data' ? `${mode ?? kind}.` : ''}${type}.${this.name}`;
    this.path = construct.node.path;
    this.stack = stack;
    this.repeat = repeat;
    this.serial = made.blocks++;
    this.naming = naming;
    this.args = readArguments(given, naming, site, report);
    this.args.forEach((value, argument, args) => {
      if (!isMetaArgument(argument)) return args.set(argument, resolvedIfPath(type, argument, value));
      rejectMeta(construct, spec, argument, (given as Record<string, unknown>)[argument], site);
      return args.delete(argument);
    });
    this.options = options
      ? readBlockOptions(construct, options, { kind: mode ?? kind, type, naming, site, report })
      : NO_OPTIONS;
    this.requires = spec.requires;
  }
}

/** `name` is the provider's. */
export function referenceTo(block: BlockRecord, name: string, { type, sensitive }: AttributeFacts = {}): Reference {
  if (!isIdentifier(name)) {
    refuse(
      `${JSON.stringify(name)} is not the name of an attribute.`,
      "Name one attribute, then step into it: attr('tags').get('Name'), or attr('rules').at(0).",
    );
  }
  const layout = block.naming.camelCase ? block.naming.blocks.get(name) : undefined;
  return reference(block, name, { type, sensitive, block: layout });
}

class BlockHandle implements Block {
  readonly kind: 'resource' | 'data';
  readonly type: string;
  readonly address: string;
  readonly #construct: IConstruct;
  readonly #record: BlockDraft;

  constructor(construct: IConstruct, record: BlockDraft) {
    ({ kind: this.kind, type: this.type, address: this.address } = record);
    this.#construct = construct;
    this.#record = record;
  }

  get<T>(argument: string): Token<T> | undefined {
    const { args, naming } = this.#record;
    const expr = args.get(providerNameOf(argument, naming));
    return expr && tokenOf<T>(expr);
  }

  set(argument: string, value: unknown): void {
    const site = new CallSite();
    const { args, naming, type } = this.#record;
    const name = providerNameOf(argument, naming);
    if (isMetaArgument(name)) rejectMeta(this.#construct, this.#record, name, value, site);
    else if (value === undefined) args.delete(name);
    else args.set(name, resolvedIfPath(type, name, toExpr(value, site, argument)));
  }

  override(path: string | readonly (string | number)[], value: unknown): void {
    const site = new CallSite();
    const override = readOverride(path, value, site, "'timeouts.create', '10m'");
    const first = String(override.path[0]);
    if (isRepeatArgument(first)) rejectMeta(this.#construct, this.#record, first, value, site);
    else this.#record.overrides = [...this.#record.overrides, override];
  }
}

function readBlockOptions(construct: IConstruct, given: ResourceOptions, owner: Owner): OptionsRecord {
  const entries = Object.entries(given);
  for (const [name, value] of entries)
    if (isRepeatArgument(name)) rejectMeta(construct, owner, name, value, owner.site);
  construct.node.addDependency(...readDependencies(given.dependsOn, 'dependsOn', owner.report));
  return readOptions(Object.fromEntries(entries.filter(([name]) => !isRepeatArgument(name))), owner);
}

function rejectMeta(
  construct: IConstruct,
  { type, naming }: Pick<BlockRecord, 'type' | 'naming'>,
  name: string,
  value: unknown,
  site: CallSite,
): void {
  const call = { className: construct.constructor.name, id: construct.node.id, ...(!naming.camelCase && { type }) };
  reportMetaArgument(name, value, call, reporterFor(construct, site));
}
