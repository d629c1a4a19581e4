import { Construct, type IConstruct, type IDependable } from 'constructs';
import { isIdentifier } from '../../address/names';
import { CallSite } from '../../diagnostics/call-site';
import { bound, call, loopOver } from '../../expr/syntax/build';
import type { Expr, Loop } from '../../expr/syntax/node';
import type { ProviderRecord } from '../../program/program';
import { classNaming, readArguments, type NestedShapes } from './arguments';
import { checkedScope, placeOnce } from './placement';
import { checkOptions, fixedList, fixedText, reporterFor, type Report } from './problems';
import { readDependencies } from './read-dependencies';
import { toExpr } from './tokens/input';
import { exprOf, isToken, tokenOf } from './tokens/token';
import type { Input, Token } from './tokens/types';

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
  /** On OpenTofu, one configuration for each entry. It needs an `alias`, and `instance(key)` picks one of them. */
  readonly forEach?: ProviderForEach;
  /** The parts of `config` that are nested blocks, such as `['assumeRole']`. */
  readonly blocks?: readonly string[];
  /** In place of `blocks`: all that the schema says of them. */
  readonly nested?: NestedShapes;
  /** What must exist before the provider can even plan, such as its cluster. Its blocks go in a later stage. */
  readonly waitFor?: readonly IDependable[];
}

export interface ProviderForEach<Config = Readonly<Record<string, unknown>>> {
  /** A map, or a list or a set of strings. It can read only the stack's variables. */
  readonly over: object;
  /** The arguments of one instance, which are added to `config`. It runs once, with tokens. */
  readonly config: (key: Token<string>, value: Token<unknown>) => Partial<Config>;
}

/** One configuration of a provider that has a `forEach`. */
export interface ProviderInstance {
  readonly provider: Provider;
  readonly key: Token<string>;
}

const PROPS = ['source', 'version', 'name', 'alias', 'config', 'forEach', 'blocks', 'nested', 'waitFor'];
const LOCAL_NAME = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;
const providers = new WeakMap<IConstruct, ProviderRecord>();
const awaited = new WeakMap<IConstruct, readonly IDependable[]>();

export const waitForOf = (provider: IConstruct): readonly IDependable[] => awaited.get(provider) ?? [];

export function providerRecordOf(construct: IConstruct): ProviderRecord | undefined {
  return providers.get(construct);
}

/** What a block or a module call is given as its provider. */
export function readProvider(
  given: Provider | ProviderInstance,
  what: string,
  report: Report,
): { record: ProviderRecord; key: Expr | undefined } | undefined {
  const instance = Construct.isConstruct(given) ? undefined : (given as Partial<ProviderInstance> | undefined);
  const record = providerRecordOf(instance?.provider ?? (given as Provider));
  const key = isToken(instance?.key) ? exprOf(instance.key) : undefined;
  if (!record) report(`${what} is not a Provider.`, 'Pass what new Provider() gave.');
  else if (record.each && !key)
    report(`${what} has a forEach, so it stands for several configurations.`, 'Pick one: provider.instance(key).');
  else if (key && !record.each) report(`${what} has no forEach, and so no instances.`, 'Pass the provider itself.');
  return record && { record, key };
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
    const { each, config } = readForEach(props.forEach, site, report);
    if (each && alias === undefined)
      report('A provider with a forEach needs an alias.', "Add one, such as alias: 'by_region'.");
    const args = new Map([
      ...readArguments(props.config ?? {}, naming, site, report),
      ...readArguments(config, naming, site, report),
    ]);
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
      each,
      site,
    });
    awaited.set(this, readDependencies(props.waitFor, 'waitFor', report));
  }

  /** The configuration for one key of its `forEach`, to give to a block as its `provider`. */
  instance(key: Input<string>): ProviderInstance {
    return { provider: this, key: tokenOf(toExpr(key, new CallSite(), 'the key')) };
  }
}

function readForEach(
  given: ProviderForEach | undefined,
  site: CallSite,
  report: Report,
): { each?: Loop; config: unknown } {
  if (given === undefined || !checkOptions(given, ['over', 'config'], "A provider's forEach", report))
    return { config: {} };
  if (typeof given.config !== 'function') {
    report(
      "A provider's forEach needs a function for its config.",
      'Write it as { over: regions, config: (region) => ({ region }) }.',
    );
    return { config: {} };
  }
  const items = toExpr(given.over, site, 'forEach.over');
  // The engine takes no list. `toset` fails for a map, which then stays as it is.
  const each = loopOver(items.kind === 'object' ? items : call('try', [call('toset', [items], site), items], site));
  return { each, config: given.config(tokenOf(bound(each, 'key')), tokenOf(bound(each, 'value'))) };
}
