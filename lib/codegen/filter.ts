import { closest } from 'fastest-levenshtein';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { FUNCTION_PREFIX, KINDS } from './kinds';
import type { ProviderJson } from './schema';
import { patternOf, type ProviderSetting } from './settings';

/** An engine leaves out of a schema what it cannot run itself. */
const ENGINES_THAT_REPORT = {
  'action.': 'Only Terraform 1.14 or later reports actions. Run `npx synth get --engine terraform`, or remove it.',
  'ephemeral.':
    'Only OpenTofu 1.11 and Terraform 1.10 or later report ephemeral resources. Use one of those, or remove it.',
};

/** Which of a provider's types and functions its `types` selects. A pattern that selects nothing is an error. */
export function filterOf({ types, source, place }: ProviderSetting, schema: ProviderJson): (type: string) => boolean {
  if (!types) return () => true;
  const all = [
    ...KINDS.flatMap(({ schemas, prefix }) => Object.keys(schema[schemas] ?? {}).map((type) => prefix + type)),
    ...Object.keys(schema.functions ?? {}).map((name) => FUNCTION_PREFIX + name),
  ];
  const unknown = types.filter((type) => !all.some((one) => patternOf(type).test(one)));
  if (unknown.length > 0)
    throw new StagecraftError(
      unknown.map((type) => error(place, `${source} has no type "${type}".`, fixFor(type, all))),
    );
  const patterns = types.map(patternOf);
  return (type) => patterns.some((pattern) => pattern.test(type));
}

function fixFor(type: string, all: readonly string[]): string {
  for (const [prefix, fix] of Object.entries(ENGINES_THAT_REPORT))
    if (type.startsWith(prefix) && !all.some((one) => one.startsWith(prefix))) return fix;
  return all.length > 0 ? `Did you mean "${closest(type, all)}"?` : 'Remove it.';
}
