import { Construct } from 'constructs';
import { isIdentifier } from '../../address/names';
import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import { namingOf, providerNameOf, withWriteOnly } from './arguments';
import { attributeOf, type AttributeOptions } from './attributes';
import { declareBlock } from './block';
import { blockRecordOf } from './block-record';
import { kindOf, SORTS, specOf, type BlockSort, type BlockSpec } from './class-metadata';
import type { ActionOptions, DataSourceOptions, ResourceOptions } from './options';
import { checkedScope } from './placement';
import type { Convertible } from './tokens/conversions';
import type { Token } from './tokens/types';

/** What resources and data sources have in common. */
export abstract class BlockConstruct extends Construct {
  /** @internal */
  protected constructor(
    scope: Construct,
    id: string,
    spec: BlockSpec,
    args: unknown,
    options: ResourceOptions | undefined,
    site: CallSite,
  ) {
    super(checkedScope(scope, id), id);
    declareBlock(this, spec, args, options, site);
  }

  /** Any attribute, declared or not. Inside a repeat it is that of the matching instance. */
  attr<T = unknown>(name: string, options?: AttributeOptions): Token<T> {
    const naming = blockRecordOf(this)?.naming;
    return attributeOf(this, naming ? providerNameOf(name, naming) : name, options);
  }
}

/** The arguments may be left out only if none is required. */
export type Rest<Args, Options> =
  Partial<Args> extends Args
    ? [args?: Convertible<Args>, options?: Options]
    : [args: Convertible<Args>, options?: Options];

/** Extend it, and decorate the class with `@resource(type)`. */
export abstract class Resource<Args extends object = Record<string, unknown>> extends BlockConstruct {
  constructor(scope: Construct, id: string, ...[args, options]: Rest<Args, ResourceOptions>);
  constructor(scope: Construct, id: string, args?: Convertible<Args>, options?: ResourceOptions) {
    super(scope, id, classSpec(new.target, 'resource'), args ?? {}, options, CallSite.shared(new.target));
  }
}

/** Extend it, and decorate the class with `@dataSource(type)`. */
export abstract class DataSource<Args extends object = Record<string, unknown>> extends BlockConstruct {
  constructor(scope: Construct, id: string, ...[args, options]: Rest<Args, DataSourceOptions>);
  constructor(scope: Construct, id: string, args?: Convertible<Args>, options?: DataSourceOptions) {
    super(scope, id, classSpec(new.target, 'data'), args ?? {}, options, CallSite.shared(new.target));
  }
}

/** A value that the engine fetches in each run and never stores. Extend it, and decorate the class with `@ephemeral(type)`. */
export abstract class EphemeralResource<Args extends object = Record<string, unknown>> extends BlockConstruct {
  constructor(scope: Construct, id: string, ...[args, options]: Rest<Args, DataSourceOptions>);
  constructor(scope: Construct, id: string, args?: Convertible<Args>, options?: DataSourceOptions) {
    super(scope, id, classSpec(new.target, 'ephemeral'), args ?? {}, options, CallSite.shared(new.target));
  }
}

/** Something that Terraform does when a resource's `actionTriggers` say so. Extend it, and decorate the class with `@action(type)`. */
export abstract class Action<Args extends object = Record<string, unknown>> extends BlockConstruct {
  constructor(scope: Construct, id: string, ...[args, options]: Rest<Args, ActionOptions>);
  constructor(scope: Construct, id: string, args?: Convertible<Args>, options?: ActionOptions) {
    super(scope, id, classSpec(new.target, 'action'), args ?? {}, options, CallSite.shared(new.target));
  }
}

export interface RawOptions {
  /** The arguments that are nested blocks, such as `['ingress']`. Needed only to give a token for one. */
  readonly blocks?: readonly string[];
  /** The arguments that the engine does not store. @default those whose names end in `_wo` */
  readonly writeOnly?: readonly string[];
}

export type RawArguments = Readonly<Record<string, unknown>>;

/** A resource of any type, with no class. Names pass as written. */
export class RawResource extends BlockConstruct {
  constructor(
    scope: Construct,
    id: string,
    type: string,
    args: RawArguments = {},
    options?: ResourceOptions & RawOptions,
  ) {
    super(scope, id, rawSpec('resource', type, options), args, withoutBlocks(options), CallSite.shared(new.target));
  }
}

/** A data source of any type, with no class. Names pass as written. */
export class RawDataSource extends BlockConstruct {
  constructor(
    scope: Construct,
    id: string,
    type: string,
    args: RawArguments = {},
    options?: DataSourceOptions & RawOptions,
  ) {
    super(scope, id, rawSpec('data', type, options), args, withoutBlocks(options), CallSite.shared(new.target));
  }
}

/** An ephemeral resource of any type, with no class. Names pass as written. */
export class RawEphemeralResource extends BlockConstruct {
  constructor(
    scope: Construct,
    id: string,
    type: string,
    args: RawArguments = {},
    options?: DataSourceOptions & RawOptions,
  ) {
    super(scope, id, rawSpec('ephemeral', type, options), args, withoutBlocks(options), CallSite.shared(new.target));
  }
}

/** An action of any type, with no class. Names pass as written. */
export class RawAction extends BlockConstruct {
  constructor(
    scope: Construct,
    id: string,
    type: string,
    args: RawArguments = {},
    options?: ActionOptions & RawOptions,
  ) {
    super(scope, id, rawSpec('action', type, options), args, withoutBlocks(options), CallSite.shared(new.target));
  }
}

function classSpec(type: { readonly name: string }, sort: BlockSort): BlockSpec {
  const spec = specOf(type);
  if (spec && (spec.mode ?? spec.kind) === sort) return spec;
  const { base, decorator } = SORTS[sort];
  return refuse(
    `The class ${type.name} extends ${base}, but has no @${decorator} to say which type it is.`,
    `Put @${decorator}('the_type') above the class. With no decorators, call ${decorator}('the_type')(${type.name}) after it.`,
  );
}

const RAW_NAMING = namingOf(false);

function rawSpec(sort: BlockSort, type: string, options: RawOptions | undefined): BlockSpec {
  if (!isIdentifier(type)) {
    refuse("The third argument must be the provider's name for the type.", "Pass it before the arguments: 'aws_vpc'.");
  }
  const naming = options?.blocks ? namingOf(false, options.blocks) : RAW_NAMING;
  return { ...kindOf(sort), type, naming: withWriteOnly(naming, options?.writeOnly) };
}

function withoutBlocks(options: (ResourceOptions & RawOptions) | undefined): ResourceOptions | undefined {
  return (
    options && Object.fromEntries(Object.entries(options).filter(([name]) => name !== 'blocks' && name !== 'writeOnly'))
  );
}
