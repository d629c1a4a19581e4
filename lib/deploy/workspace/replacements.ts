import { select } from './order';
import type { Unit } from './unit';

interface Request {
  /** `address`, or `stack:address`. */
  readonly replace: readonly string[];
  readonly units: readonly Unit[];
}

/** One use of `--replace`. */
interface Replacement {
  readonly typed: string;
  readonly address: string;
  /** Those that `stack:address` names, or else all. */
  readonly stacks: readonly Unit[];
}

export function replacementsIn({ replace, units }: Request): Replacement[] {
  return replace.map((typed) => {
    const [, stack, address = typed] = /^([^:[]+):(.*)$/s.exec(typed) ?? [];
    const usage = ' --replace takes the stack before the colon, and the address after it.';
    return {
      typed,
      address,
      stacks: select(units, stack === undefined ? [] : [stack.trim()], usage),
    };
  });
}

export function refuseUnknownStacks(request: Request): void {
  replacementsIn(request);
}
