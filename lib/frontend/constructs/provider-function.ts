import { isIdentifier } from '../../address/names';
import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import { call } from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import type { ProviderRequirement } from '../../program/program';
import { providerRecordOf, type Provider } from './provider';
import { toExpr } from './tokens/input';
import { withSpread } from './tokens/spread';
import { tokenOf } from './tokens/token';
import type { Token } from './tokens/types';

/** What a stack must list in `required_providers` for a call. With no source, it is the stack's provider of that name. */
export type Needed = Pick<ProviderRequirement, 'name'> & Partial<ProviderRequirement>;

const needs = new WeakMap<Expr, Needed>();

export const providerNeededBy = (expr: Expr): Needed | undefined => needs.get(expr);

/**
 * Calls a function of a provider, such as `provider::local::direxists(path)`. `T` is not checked.
 * `provider` is a `Provider`, a name such as `'local'`, or a source such as `'hashicorp/local'`.
 */
export function providerFunction<T = unknown>(
  provider: Provider | ProviderRequirement | string,
  name: string,
  ...args: unknown[]
): Token<T> {
  const site = new CallSite(providerFunction);
  const needed = neededFor(provider);
  if (!isIdentifier(needed.name) || !isIdentifier(name))
    refuse(
      'providerFunction needs a provider and the name of one of its functions.',
      "Write it as providerFunction('local', 'direxists', path).",
    );
  const fullName = `provider::${needed.name}::${name}`;
  const given = withSpread(args.map((arg, at) => toExpr(arg, site, `${fullName}(argument ${at + 1})`)));
  const node = call(fullName, given.args, site, given.isSpread);
  needs.set(node, needed);
  return tokenOf(node);
}

function neededFor(provider: Provider | ProviderRequirement | string): Needed {
  if (typeof provider === 'string')
    return provider.includes('/')
      ? { name: provider.slice(provider.lastIndexOf('/') + 1).toLowerCase(), source: provider }
      : { name: provider };
  const {
    name = '',
    source,
    version,
  } = providerRecordOf(provider as Provider) ?? { ...(provider as Partial<ProviderRequirement>) };
  return { name, ...(source !== undefined && { source }), ...(version !== undefined && { version }) };
}
