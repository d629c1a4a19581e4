import type { Construct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import type { Expr } from '../../expr/syntax/node';
import type { ProviderRecord } from '../../program/program';
import { AS_WRITTEN } from '../../program/records';
import type { AttributeOptions } from './attributes';
import { blockRecordOf } from './block-record';
import type { BlockSpec } from './class-metadata';
import type { ResourceOptions } from './options';
import { checkOptions, fixedText, reporterFor } from './problems';
import { readProvider, type Provider, type ProviderInstance } from './provider';
import { BlockConstruct } from './resource';
import type { Token } from './tokens/types';

export interface ModuleProps {
  /** Anything that the engine takes. One that starts with `./` or `../` is relative to the folder of `cdk.json`. */
  readonly source: string;
  readonly version?: string;
  /** By the module's own names for its variables. */
  readonly inputs?: Readonly<Record<string, unknown>>;
}

export interface ModuleOptions extends Pick<ResourceOptions, 'dependsOn' | 'logicalId' | 'movedFrom'> {
  /** By the name that the module uses, such as `aws` or `aws.west`. @default the stack's providers that have no alias */
  readonly providers?: Readonly<Record<string, Provider | ProviderInstance>>;
}

const SPEC: BlockSpec = { kind: 'resource', type: 'module', naming: AS_WRITTEN };
const RESERVED = ['source', 'version', 'providers'];
const OPTIONS = ['providers', 'dependsOn', 'logicalId', 'movedFrom'];

/** A call of an existing module. Synthesis reads the module, for its counts and for what its outputs reveal. */
export class Module extends BlockConstruct {
  constructor(scope: Construct, id: string, props: ModuleProps, options: ModuleOptions = {}) {
    const { providers = {}, ...rest } = options;
    const known = Object.fromEntries(Object.entries(rest).filter(([name]) => OPTIONS.includes(name)));
    const site = new CallSite(new.target);
    super(scope, id, SPEC, (props as ModuleProps | undefined)?.inputs ?? {}, known, site);

    const call = {
      source: '',
      version: undefined as string | undefined,
      providers: new Map<string, ProviderRecord>(),
      providerKeys: new Map<string, Expr>(),
      module: undefined,
      unread: undefined,
    };
    const block = blockRecordOf(this);
    if (block) block.call = call;
    const report = reporterFor(this, site);
    checkOptions(options, OPTIONS, 'the options of a Module', report);
    if (!checkOptions(props, ['source', 'version', 'inputs'], "a Module's props (its variables go in inputs)", report))
      return;
    call.source = fixedText(props.source, "A module's source", report) ?? '';
    call.version = fixedText(props.version, "A module's version", report);
    if (!(props as Partial<ModuleProps>).source)
      report('This Module has no source.', "Give one, such as { source: './modules/network' }.");
    if (call.version !== undefined && /^\.\.?[/\\]/.test(call.source))
      report('A local module has no version.', 'Remove the version.');
    for (const name of RESERVED.filter((reserved) => Object.hasOwn(props.inputs ?? {}, reserved))) {
      report(`No module can have an input named "${name}".`, 'Move it out of inputs.');
    }
    for (const [name, provider] of Object.entries(providers)) {
      const { record, key } = readProvider(provider, `providers.${name}`, report) ?? {};
      if (record) call.providers.set(name, record);
      if (key) call.providerKeys.set(name, key);
    }
  }

  /** By the module's own name for it. */
  output<T = unknown>(name: string, options?: AttributeOptions): Token<T> {
    return this.attr(name, options);
  }
}
