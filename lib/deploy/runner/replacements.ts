import { asEngineWritesIt } from '../../address/address';
import { warning } from '../../diagnostics/diagnostic';
import { select } from '../workspace/order';
import type { Unit } from '../workspace/unit';
import type { Session, SessionSetup } from './session';

/** One use of `--replace`. */
interface Replacement {
  readonly typed: string;
  readonly address: string;
  /** Those that `stack:address` names, or else all. */
  readonly stacks: readonly Unit[];
}

export function replacementsIn({ replace, units }: Pick<SessionSetup, 'replace' | 'units'>): Replacement[] {
  return replace.map((typed) => {
    const [, stack, address = typed] = /^([^:[]+):(.*)$/s.exec(typed) ?? [];
    const usage = ' --replace takes the stack before the colon, and the address after it.';
    return {
      typed,
      address: asEngineWritesIt(address),
      stacks: select(units, stack === undefined ? [] : [stack.trim()], usage),
    };
  });
}

export function refuseUnknownStacks(setup: SessionSetup): void {
  replacementsIn(setup);
}

/** The engine passes over a `-replace` that matches nothing, so a typing mistake would look like success. */
export function warnOfUnusedReplacements(
  session: Session,
  chosen: readonly Unit[],
  isUsed: (stack: string, address: string) => boolean,
): void {
  for (const { typed, address, stacks } of replacementsIn(session.setup)) {
    const searched = stacks.filter((unit) => chosen.includes(unit)).map(({ name }) => name);
    if (searched.some((stack) => isUsed(stack, address))) continue;
    const [first] = searched;
    const lead = `--replace ${typed} replaces nothing, because`;
    if (first === undefined) {
      const fix = 'Name that stack to the command too.';
      session.warnOnce(warning(undefined, `${lead} its stack is not part of this run.`, fix));
      continue;
    }
    const listing = session.setup.commandLine(['engine', first], ['state', 'list']);
    const fix = `Give the address of one instance, with its key, as \`${listing}\` shows it.`;
    session.warnOnce(warning(undefined, `${lead} the plan has no such instance.`, fix));
  }
}
