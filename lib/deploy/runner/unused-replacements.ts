import { respell, respellTyped } from '../../address/address';
import { warning } from '../../diagnostics/diagnostic';
import type { Change } from '../../engine/report';
import { replacementsIn } from '../workspace/replacements';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

/**
 * The engine passes over a `-replace` that matches nothing, so a typing mistake would look like success. `changesOf`
 * gives all the changes of a stack, or undefined if some cannot be planned yet.
 */
export function warnOfUnusedReplacements(
  session: Session,
  chosen: readonly Unit[],
  changesOf: (stack: string) => readonly Change[] | undefined,
): void {
  for (const { typed, address, stacks } of replacementsIn(session.setup)) {
    const searched = stacks.filter((unit) => chosen.includes(unit)).map(({ name }) => name);
    const wanted = respellTyped(address);
    const isWanted = (change: Change): boolean => respell(change.address) === wanted;
    if (searched.some((stack) => changesOf(stack)?.some(isWanted) ?? true)) continue;
    const [first] = searched;
    const lead = `--replace ${typed} replaces nothing, because`;
    if (first === undefined) {
      const fix = `Add ${stacks.map(({ name }) => name).join(', ')} to the stacks that you name.`;
      session.warnOnce(warning(undefined, `${lead} its stack is not part of this run.`, fix));
      continue;
    }
    const listing = session.setup.commandLine(['engine', first], ['state', 'list']);
    const fix = `Check the address and its key. An instance that moves goes by its new address. \`${listing}\` lists the instances of "${first}".`;
    session.warnOnce(warning(undefined, `${lead} the plan has no such instance.`, fix));
  }
}
