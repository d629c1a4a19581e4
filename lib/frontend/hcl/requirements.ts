import { textIn } from '../../expr/syntax/node';
import type { ProviderRequirement } from '../../program/program';
import { entriesOf, stepsOf } from './lower/settings';
import type { Declarations } from './read/declarations';
import { nested, type SyntaxBlock } from './read/syntax';

/** The `required_providers` of a module, by local name. An override file comes last, and so wins. */
export function readRequirements({ blocks }: Declarations): Map<string, ProviderRequirement> {
  const entries = blocks
    .filter(({ type }) => type === 'terraform')
    .flatMap((block) => [
      ...nested(block, 'required_providers').flatMap(({ attributes }) =>
        [...attributes].map(([name, { expr }]) => [name, expr] as const),
      ),
      // JSON does not tell this block from an argument.
      ...entriesOf(block.attributes.get('required_providers')?.expr),
    ]);
  return new Map(
    entries.map(([name, expr]) => {
      const settings = new Map(entriesOf(expr));
      // A string alone is a version, as Terraform 0.12 had it.
      const version = textIn(settings.get('version') ?? expr);
      return [name, { name, source: textIn(settings.get('source')) ?? impliedSource(name), version }];
    }),
  );
}

type Requirements = ReadonlyMap<string, ProviderRequirement>;

/** The provider of a resource or a data source: the one that it names, or else the first word of its type. */
export function providerNameOf(block: SyntaxBlock): string {
  const [named] = stepsOf(block.attributes.get('provider')?.expr);
  return typeof named === 'string' ? named : (block.labels[0] ?? '').replace(/_.*/, '');
}

export const requirementFor = (name: string, requirements: Requirements): ProviderRequirement =>
  requirements.get(name) ?? { name, source: impliedSource(name) };

export const providerSourceOf = (block: SyntaxBlock, requirements: Requirements): string =>
  requirementFor(providerNameOf(block), requirements).source;

const impliedSource = (name: string): string =>
  name === 'terraform' ? 'terraform.io/builtin/terraform' : `hashicorp/${name}`;
