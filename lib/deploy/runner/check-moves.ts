import { StagecraftError } from '../../diagnostics/diagnostic';
import type { Plan } from '../policy/steps';
import { undoneMoves, unmatchedLines } from '../moves/in-plan';
import { StackUnit } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';
import { refuseDestroyingImported } from './imported-elsewhere';
import type { Session } from './session';

/** Before a plan is shown: refuses one that would lose or duplicate an object which the app means to keep. */
export async function checkAgainstMoves(
  unit: Unit,
  { changes, detail }: Pick<Plan, 'changes'> & Partial<Pick<Plan, 'detail'>>,
  session: Session,
): Promise<void> {
  await refuseDestroyingImported(unit, changes, session);
  if (!(unit instanceof StackUnit) || changes.length === 0) return;
  const stack = {
    name: unit.name,
    declarations: unit.configuration,
    incoming: unit.manifest.moves ?? [],
    outgoing: session.setup.units
      .flatMap(({ manifest }) => manifest?.moves ?? [])
      .filter((move) => move.stack === unit.name),
  };
  const problems = undoneMoves(stack, changes);
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new StagecraftError(errors);
  const state = detail?.state.map(({ address }) => address);
  for (const problem of [...problems, ...(state ? unmatchedLines(stack, changes, state) : [])])
    session.warnOnce(problem);
}
