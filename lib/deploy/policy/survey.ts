import { isWithin } from '../../address/address';
import { resourcesBehind, type LinkedProgram } from '../../analysis/link';

/** What a root's files say of its objects, and neither a plan nor the state does. No address has keys. */
export interface Survey {
  /** The blocks and the module calls whose objects a `removed` block leaves standing. */
  readonly forgotten: readonly string[];
  /** The module calls in which no instance can use another. */
  readonly isolated: readonly string[];
}

/** With no word on it, OpenTofu keeps what a `removed` block names, and Terraform destroys it. */
export function surveyOf({ stacks }: LinkedProgram, destroysByDefault: boolean): Survey {
  const removed = stacks.flatMap(({ modules }) => modules.flatMap((module) => module.removed));
  const isolated = stacks.flatMap((stack) =>
    stack.modules.flatMap(({ caller, variables }) => {
      if (!caller || caller.repeat?.owner !== caller) return [];
      // A hub and its spokes may share a call, whose arguments then lead back into it.
      return resourcesBehind(variables, stack).some(({ address }) => isWithin(address, caller.address))
        ? []
        : caller.address;
    }),
  );
  return {
    forgotten: removed.filter(({ destroy = destroysByDefault }) => !destroy).map(({ address }) => address),
    isolated,
  };
}
