import type { Site } from '../../diagnostics/site';
import type { BlockRecord, ProviderRecord } from '../../program/program';
import type { PathHazard } from '../source/path-hazards';
import type { TypedSource } from '../source/source';
import { describeStack, type Synthesized } from './construct-side';
import { describeHcl } from './hcl-side';
import { Digests } from './terms';

/** One way in which the stack is not the root. */
export interface Difference {
  readonly message: string;
  /** Such as `../infra/main.tf:12`. Absent for what only the other side has. */
  readonly hcl?: string | undefined;
  readonly typescript?: string | undefined;
}

export interface Comparison {
  /** How many top-level blocks were compared. */
  readonly blocks: number;
  readonly differences: readonly Difference[];
}

/** Compares the root with the stack that its conversion synthesizes, block by block and argument by argument. */
export function compare(
  source: TypedSource,
  synthesized: Synthesized,
  hazards: readonly PathHazard[] = [],
): Comparison {
  const { catalogue, inlining, paths } = source;
  const converted = inlining.modules();
  const owners = new Map<string, BlockRecord | ProviderRecord>([
    ...converted
      .flatMap(({ blocks, checks = [] }) => [...blocks, ...checks.flatMap(({ data }) => data ?? [])])
      .map((one) => [paths.addressOf(one), one] as const),
    ...source.root.providers.map((one) => [one.address, one] as const),
  ]);
  const before = describeHcl(source);
  const after = describeStack(synthesized, ({ address }) => {
    const owner = owners.get(address);
    return owner && catalogue.classOf(owner)?.fields;
  });
  const digests = new Digests();
  const difference = (message: string, hcl: Site | undefined, typescript: Site | undefined): Difference => ({
    message,
    hcl: hcl?.source,
    typescript: typescript?.source,
  });

  const ofBlocks = [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    if (!was || !is) return difference(`${name} is only in the ${was ? 'HCL' : 'TypeScript'}.`, was?.site, is?.site);
    return [...new Set([...was.parts.keys(), ...is.parts.keys()])].flatMap((part) => {
      const [one, other] = [was.parts.get(part), is.parts.get(part)];
      if (one && other && digests.of(one.term) === digests.of(other.term)) return [];
      const how = one && other ? 'differs' : `is only in the ${one ? 'HCL' : 'TypeScript'}`;
      return difference(`In ${name}, the ${part} ${how}.`, one?.site ?? was.site, is.site);
    });
  });
  const ofPaths = hazards.map(({ site, message, fix, block }) =>
    difference(`${message} ${fix}`, site, block && after.get(paths.addressOf(block))?.site),
  );
  return { blocks: before.size - 1, differences: [...ofBlocks, ...ofPaths] };
}
