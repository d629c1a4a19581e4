import { Construct, type IConstruct, type IDependable } from 'constructs';
import { isIdentifier } from '../../address/names';
import { CallSite } from '../../diagnostics/call-site';
import type { ProviderRecord } from '../../program/program';
import { classNaming, readArguments, type NestedShapes } from './arguments';
import { checkedScope, placeOnce } from './placement';
import { checkOptions, fixedList, fixedText, reporterFor } from './problems';
import { readDependencies } from './read-dependencies';

export interface ProviderProps {
  /** Where the engine finds it, such as `hashicorp/aws`. @default the engine's choice for the name */
  readonly source?: string;
  /** A constraint, such as `~> 6.0`. */
  readonly version?: string;
  /** The prefix of its resource types. @default the last part of `source`, else the id */
  readonly name?: string;
  /** With an alias, it serves only the blocks that are given it as their `provider`. */
  readonly alias?: string;
  /** Its arguments. Names may be camelCase, at the top and inside `blocks`. */
  readonly config?: Readonly<Record<string, unknown>>;
  /** The parts of `config` that are nested blocks, such as `['assumeRole']`. */
  readonly blocks?: readonly string[];
  /** In place of `blocks`: all that the schema says of them. */
  readonly nested?: NestedShapes;
  /** What must exist before the provider can even plan, such as its cluster. Its blocks go in a later stage. */
  readonly waitFor?: readonly IDependable[];
}

const PROPS = ['source', 'version', 'name', 'alias', 'config', 'blocks', 'nested', 'waitFor'];
const LOCAL_NAME = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;
const providers = new WeakMap<IConstruct, ProviderRecord>();
const awaited = new WeakMap<IConstruct, readonly IDependable[]>();

export const waitForOf = (provider: IConstruct): readonly IDependable[] => awaited.get(provider) ?? [];

export function providerRecordOf(construct: IConstruct): ProviderRecord | undefined {
  return providers.get(construct);
}

/** One configuration of a provider, in one stack. */
export class Provider extends Construct {
  constructor(scope: Construct, id: string, given: ProviderProps = {}) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    const stack = placeOnce(this, 'The Provider', 'Create it before the repeat, one for each alias.', report);
    const props = checkOptions(given, PROPS, "a Provider's props (its own arguments go in config)", report)
      ? given
      : {};
    const source = fixedText(props.source, "A provider's source", report);
    const name = fixedText(props.name, "A provider's name", report) ?? source?.split('/').at(-1)?.toLowerCase() ?? id;
    if (!LOCAL_NAME.test(name)) {
      report(`"${name}" is not the name of a provider.`, "Give its source, such as { source: 'hashicorp/aws' }.");
    }
    const alias = fixedText(props.alias, "A provider's alias", report);
    if (alias !== undefined && !isIdentifier(alias)) {
      report('This alias is not a name that the engine accepts.', 'Use letters, digits, "_" and "-".');
    }
    const naming = classNaming({ blocks: fixedList(props.blocks, 'blocks', report), nested: props.nested });
    const args = readArguments(props.config ?? {}, naming, site, report);
    for (const misplaced of ['alias', 'version', 'source'].filter((argument) => args.has(argument))) {
      report(`"${misplaced}" is not an argument of the provider.`, 'Move it out of config, to stand beside it.');
    }
    providers.set(this, {
      kind: 'provider',
      path: this.node.path,
      repeat: undefined,
      stack,
      name,
      alias,
      address: alias === undefined ? name : `${name}.${alias}`,
      source,
      version: fixedText(props.version, "A provider's version", report),
      naming,
      args,
      site,
    });
    awaited.set(this, readDependencies(props.waitFor, 'waitFor', report));
  }
}
