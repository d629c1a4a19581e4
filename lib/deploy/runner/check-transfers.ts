import memoize from 'lodash/memoize';
import { isWithin, respell, rootBlockOf } from '../../address/address';
import { error, StagecraftError, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import type { PlannedChange } from '../../engine/plan-json';
import type { MoveManifest } from '../../manifest/manifest';
import { afterMove } from '../../program/moves';
import { blockAt, GIVE_KEYS, isOfTypeOf, isRemoved, keyMisfit, type Declarations } from '../moves/declarations';
import { missedBy, stillDeclared } from '../moves/in-plan';
import { StackUnit } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';
import { addressAfterMoves, type OpenRoute } from './routes';
import type { Session } from './session';
import { plannedIn } from './side-plan';

// These are refused before any state is written, since correcting the move afterwards would no longer find the object.

type Planner = (unit: Unit) => Promise<readonly PlannedChange[]>;

const declarationsOf = (unit: Unit): Declarations => (unit instanceof StackUnit ? unit.configuration : {});
const takes = (move: MoveManifest, address: string): boolean => afterMove(move, address) !== undefined;

/** Refuses the moves between stacks that would end with an object destroyed or duplicated. */
export async function checkTransfers(routes: readonly OpenRoute[], session: Session): Promise<void> {
  const plan: Planner = memoize((unit: Unit) => plannedIn(unit, session));
  const problems: Diagnostic[] = [];
  for (const route of routes)
    problems.push(
      ...misfitsOn(route, session),
      ...(await duplicatesOn(route, plan)),
      ...(await missesOn(route, routes, plan, session)),
    );
  if (problems.length > 0) throw new StagecraftError(problems);
}

/** The objects that the destination would destroy on arrival. */
function misfitsOn({ source, destination, moves, from }: OpenRoute, session: Session): Diagnostic[] {
  const settle = addressAfterMoves(destination, session);
  return moves.flatMap((move) => {
    for (const { address } of from.objects) {
      const arrival = afterMove(move, address);
      const isTakenFirst = (other: MoveManifest): boolean =>
        other.from.length > move.from.length && takes(other, address);
      if (arrival === undefined || moves.some(isTakenFirst)) continue;
      const misfit = keyMisfit(declarationsOf(destination), settle(arrival));
      if (misfit === undefined) continue;
      const message = `${source.name}:${address} would be destroyed after its move to "${destination.name}": ${misfit}. Nothing was moved.`;
      return error(move.source, message, GIVE_KEYS);
    }
    return [];
  });
}

/** The source's plan on its present state deletes each object that it no longer declares. */
async function duplicatesOn({ source, moves, from }: OpenRoute, plan: Planner): Promise<Diagnostic[]> {
  const doubtful = moves.filter(
    (move) => blockAt(declarationsOf(source), move.from) && from.objects.some(({ address }) => takes(move, address)),
  );
  const planned = doubtful.length > 0 ? await plan(source) : [];
  const kept = planned.filter(({ action, isManaged }) => isManaged && action !== 'delete' && action !== 'forget');
  return doubtful.flatMap((move) => {
    const twin = kept.find(({ address }) => takes(move, address));
    return twin ? stillDeclared(move, twin.address) : [];
  });
}

/** With a misspelt address, the source would destroy the object and the destination create another. */
async function missesOn(
  { source, destination, moves, from, to }: OpenRoute,
  routes: readonly OpenRoute[],
  plan: Planner,
  session: Session,
): Promise<Diagnostic[]> {
  const outgoing = session.setup.units
    .flatMap(({ manifest }) => manifest?.moves ?? [])
    .filter(({ stack }) => stack === source.name);
  const staying = from.objects
    .map(({ address }) => address)
    .filter((address) => !outgoing.some((move) => takes(move, address)));
  const [settleThere, settleHere] = [addressAfterMoves(source, session), addressAfterMoves(destination, session)];
  const filled = routes
    .filter((route) => route.destination === destination)
    .flatMap((route) => route.moves.filter((move) => route.from.objects.some(({ address }) => takes(move, address))));
  const isMatched = ({ to: target }: MoveManifest): boolean =>
    filled.some((move) => move.to === target) ||
    to.objects.some(({ address }) => isWithin(address, target) || isWithin(settleHere(address), target));
  // One `moved()` stands for a move of each block below its construct, and some of those may be new.
  const isOfNewBlock = (move: MoveManifest): boolean =>
    move.source !== blockAt(declarationsOf(destination), move.to)?.['//'] &&
    moves.some((other) => other.source === move.source && isMatched(other));

  async function destroyedAmong(addresses: readonly string[]): Promise<string | undefined> {
    const declarations = declarationsOf(source);
    const open = addresses.filter((address) => !isRemoved(declarations, settleThere(address)));
    const orphan = open.find((address) => !blockAt(declarations, settleThere(address)));
    if (orphan !== undefined || open.length === 0) return orphan;
    const deleted = (await plan(source)).filter(({ action, isDeposed }) => action === 'delete' && !isDeposed);
    return open.find((address) => deleted.some((change) => respell(change.address) === settleThere(address)));
  }

  const problems = new Map<string, Diagnostic>();
  for (const move of moves) {
    const alike = staying.filter((address) => isOfTypeOf(move.from, address));
    if (alike.length === 0 || problems.has(move.source) || isMatched(move)) continue;
    const block = rootBlockOf(move.from);
    const siblings = outgoing.filter((other) => rootBlockOf(other.from) === block);
    const inner = alike.filter((address) => rootBlockOf(address) === block && missedBy(siblings, address));
    const suspects = inner.length > 0 ? inner : isOfNewBlock(move) ? [] : alike;
    const lost = await destroyedAmong(suspects);
    const cause = `The state of "${source.name}" has no ${move.from}, so nothing moves to ${move.to}.`;
    if (lost === undefined) {
      const fix = `If it was deployed, use the address that it has in that state, which includes ${alike[0] ?? ''}.`;
      session.warnOnce(warning(move.source, cause, fix));
      continue;
    }
    const message = `${cause} "${destination.name}" would create a new object, and "${source.name}" would destroy ${lost}. Nothing was changed.`;
    const correction =
      inner.length > 0
        ? `Give that block a move for each instance, such as movedFrom: { from: '${source.name}:${lost}', key: <its new key> }.`
        : 'If that is the object to move, put its address in the move.';
    const fix = `${correction} If it is meant to be destroyed, deploy "${source.name}" once without this move.`;
    problems.set(move.source, error(move.source, message, fix));
  }
  return [...problems.values()];
}
