import { isWithin } from '../../address/address';
import { resolve } from '../../analysis/resolve/resolve';
import type { PlanDetail } from '../../engine/plan-json';
import { variablesOf, type Configuration } from '../policy/configuration';
import { BlockGraph } from '../policy/graph';
import type { Waiting } from '../policy/round';

/** What the root's files say of a block that waits. The manifest says this of constructs only. */
export interface HclBlock {
  readonly source: string | undefined;
  /** The names of the failed blocks that it depends on. The engine skips it because of them, without a word. */
  readonly behind: readonly string[];
  readonly min: number;
  readonly max: number | undefined;
}

/** By address: the blocks on which a plan failed, and all that depend on those. */
export function waitingInHcl(
  configuration: Configuration,
  waiting: readonly Waiting[],
  detail: PlanDetail,
): Map<string, HclBlock> {
  const { program, files } = configuration;
  const graph = new BlockGraph(configuration);
  const { counts } = resolve(program, { variables: variablesOf(detail), files });
  const failures = waiting.map(({ name, blocks }) => {
    const failed = graph.blocks.flatMap(({ address }) => (blocks.some((one) => isWithin(address, one)) ? address : []));
    return { name, failed: new Set(failed), dependents: graph.after(failed) };
  });
  return new Map(
    graph.blocks.flatMap(({ address, site, repeat, call, mode }): [string, HclBlock][] => {
      const isFailed = failures.some(({ failed }) => failed.has(address));
      // A module that was read is listed as the blocks in it.
      const isListed = mode === undefined && !call?.module;
      const behind = failures.flatMap(({ name, dependents }) => (dependents.has(address) ? name : []));
      if (!isFailed && !(isListed && behind.length > 0)) return [];
      const { min = 0, max } = repeat ? (counts.get(repeat)?.size.total ?? {}) : { min: 1, max: 1 };
      return [[address, { source: site.source, behind, min, max: max === Infinity ? undefined : max }]];
    }),
  );
}
