const REGISTRY_SOURCE = /^(?:[^/:]+\.[^/]+\/)?([\w-]+\/[\w-]+\/[a-z\d]+(?:\/\/.*)?)$/;
const VCS_HOST = /^(?:github\.com|bitbucket\.org)\//;
const CONSTRAINT = /^(=|!=|>=?|<=?|~>)?\s*v?(\d+(?:\.\d+)*)$/;

/**
 * Whether a call has surely been changed since the engine installed its module. The engine spells a source in its own
 * way, so only a registry's address, a Git ref and a version are compared.
 */
export function isOutdated(
  { Source, Version }: { readonly Source?: string; readonly Version?: string },
  source: string,
  constraints: string | undefined,
): boolean {
  // OpenTofu lets a source be made from variables. It is then given as it is written.
  if (Source === undefined || /["$]|^(?:var|local)\./.test(source)) return false;
  if (identityOf(Source) !== identityOf(source)) return true;
  return Version !== undefined && (constraints ?? '').split(',').some((one) => excludes(one.trim(), Version));
}

function identityOf(source: string): string | undefined {
  const inRegistry = VCS_HOST.test(source) ? undefined : REGISTRY_SOURCE.exec(source)?.[1];
  return inRegistry?.toLowerCase() ?? new URLSearchParams(source.split('?')[1]).get('ref') ?? undefined;
}

function excludes(constraint: string, version: string): boolean {
  const [, operator = '=', bound] = CONSTRAINT.exec(constraint) ?? [];
  if (bound === undefined || !/^[\d.]+$/.test(version)) return false;
  const [wanted = [], own = []] = [bound, version].map((text) => text.split('.').map(Number));
  const order = [0, 1, 2].map((at) => (own[at] ?? 0) - (wanted[at] ?? 0)).find((difference) => difference !== 0) ?? 0;
  if (operator === '~>') return order < 0 || wanted.slice(0, -1).some((part, at) => part !== own[at]);
  if (operator === '!=') return order === 0;
  return !operator.includes(order === 0 ? '=' : order > 0 ? '>' : '<');
}
