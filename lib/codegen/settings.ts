import { error, type Diagnostic } from '../diagnostics/diagnostic';
import { isLocalSource } from '../frontend/hcl/read/folder';
import { isConstraint } from '../program/constraints';

export interface ProviderSetting {
  readonly name: string;
  readonly source: string;
  readonly version: string | undefined;
  /** Patterns such as `aws_s3_*`, `data.aws_ami` and `function.*`. Undefined for all. */
  readonly types: readonly string[] | undefined;
  /** Its line in `cdk.json`. */
  readonly place: string;
}

export type ModuleSetting = Omit<ProviderSetting, 'types'>;

/** One item of `providers` or `modules` in `cdk.json`. */
export interface Entry {
  readonly value: unknown;
  readonly place: string;
}

const PROVIDER_SOURCE = /^(?:[\w.:-]+\/)?(?:[\w-]+\/)?[A-Za-z0-9-]+$/;
/** A provider's name is also its local name in the configuration, for which the engine has narrower rules. */
const NAMES = { provider: /^(?!modules$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/, module: /^[A-Za-z][\w-]*$/ };
const EXAMPLES = {
  provider:
    '"hashicorp/random@~> 3.9", or { "source": "hashicorp/aws", "version": "~> 6.0", "types": ["aws_vpc", "data.aws_ami"] }',
  module: '"./modules/network", or { "name": "vpc", "source": "terraform-aws-modules/vpc/aws", "version": "~> 6.0" }',
};

export function readSettings(
  kind: keyof typeof EXAMPLES,
  entries: readonly Entry[],
  diagnostics: Diagnostic[],
): ProviderSetting[] {
  const settings: ProviderSetting[] = [];
  for (const { value, place } of entries) {
    // An "@" also stands in a git address, in its query and in a folder's name, where no version follows it.
    const [, text = value, constraint] =
      (typeof value === 'string' && /^([^.?][^?]*)@([^@:/]*)$/.exec(value.trim())) || [];
    const given = (
      typeof text === 'string' ? { source: text.trim(), version: constraint?.trim() } : (text ?? {})
    ) as Record<string, unknown>;
    const { source, version, types, name = typeof source === 'string' ? nameOf(kind, source) : '' } = given;
    const stray = Object.keys(given).find(
      (key) => !['source', 'version', 'name', ...(kind === 'provider' ? ['types'] : [])].includes(key),
    );
    const reject = (message: string, fix = `Write it as ${EXAMPLES[kind]}.`): number =>
      diagnostics.push(error(place, message, fix));

    if (typeof source !== 'string' || source === '') reject(`This ${kind} has no source.`);
    else if (stray !== undefined) reject(`"${stray}" is not a setting of a ${kind}.`);
    else if (kind === 'provider' && !PROVIDER_SOURCE.test(source))
      reject(`"${source}" is not the source of a provider.`);
    else if (version !== undefined && (typeof version !== 'string' || !isConstraint(version))) {
      reject(
        `${JSON.stringify(version)} is not a version constraint.`,
        'Write it as "~> 3.9", "3.9.0" or ">= 3.0, < 4.0".',
      );
    } else if (version !== undefined && isLocalSource(source))
      reject('A local module has no version.', 'Remove the version.');
    else if (types !== undefined && !(Array.isArray(types) && types.every((type) => typeof type === 'string')))
      reject('"types" must be a list of names.');
    else if (
      typeof name !== 'string' ||
      !NAMES[kind].test(name) ||
      settings.some((other) => other.name.toLowerCase() === name.toLowerCase())
    ) {
      reject(
        `This ${kind} needs a name of its own: ${JSON.stringify(name)} is already used or is not a valid name.`,
        `Write it as { "name": "other", "source": ${JSON.stringify(source)} }.`,
      );
    } else settings.push({ name, source, version, types, place });
  }
  return settings;
}

export function nameOf(kind: keyof typeof EXAMPLES, source: string): string {
  const parts = source
    .replace(/\?.*$/, '')
    .replace(/\.git\b/, '')
    .split(/[/\\]/)
    .filter(Boolean);
  // A registry's module ends in the name of its provider.
  const isRegistry =
    kind === 'module' &&
    /^([\w.-]+\/)?[\w-]+\/[\w-]+\/[\w-]+$/.test(source) &&
    !isLocalSource(source) &&
    !/^(github|bitbucket)\./.test(source);
  return (parts.at(isRegistry ? -2 : -1) ?? '').toLowerCase().replace(/[^\w-]/g, '-');
}

export function patternOf(type: string): RegExp {
  return new RegExp(`^${type.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^.]*')}$`);
}
