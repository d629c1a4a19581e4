import { error, type Diagnostic } from '../diagnostics/diagnostic';
import { listed } from '../diagnostics/phrases';
import type { BlockRecord } from './program';

const MOST_NAMED = 10;

/** The arguments of a module call that the module does not declare, and the required ones that the call lacks. */
export function wrongInputsOf({ call, address, site, args, argumentSites, overrides }: BlockRecord): Diagnostic[] {
  const variables = call?.module?.variables;
  if (!variables) return [];
  const names = variables.map(({ name }) => name);
  const removed = new Set(overrides.filter(({ value }) => !value).map(({ path }) => path.join('.')));
  return [
    ...[...args.keys()]
      .filter((name) => !names.includes(name) && !removed.has(name))
      .map((name) =>
        error(
          argumentSites?.get(name) ?? site,
          `${address} has no variable "${name}".`,
          names.length > 0 ? `Use one of: ${listed(names, MOST_NAMED)}.` : 'Remove the argument.',
        ),
      ),
    ...variables
      .filter(({ given, default: fallback }) => !given && !fallback)
      .map(({ name, site: declared }) =>
        error(
          site,
          `${address} is not given "${name}", which has no default at ${declared.source ?? '?'}.`,
          'Add that argument.',
        ),
      ),
  ];
}
