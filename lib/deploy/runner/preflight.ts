import groupBy from 'lodash/groupBy';
import { error, StagecraftError, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { DEFAULT_WORKSPACE, describeLocation } from '../state/backend';
import { refuseTruncated } from '../state/local-state';
import { isEmpty } from '../state/state';
import { refuseMissingFeatures } from '../workspace/features';
import { refuseUnknownStacks } from '../workspace/replacements';
import type { Unit } from '../workspace/unit';
import { checkVariables, secretsOf } from '../workspace/variables';
import type { AppliedRound } from './deployment';
import { refuseFailedWrites } from './failed-writes';
import { refuseRemoteExecution } from './hosted';
import { readIfPossible, refuseChangedBackend, reportDeparted } from './left-behind';
import type { Session } from './session';

/** `creates` is a deploy, `changes` any other command that writes the state, and `plans` one that only shows. */
export type Intent = 'plans' | 'changes' | 'creates';

/** Before any stack is touched: stops a run that lacks a variable, or that would use a wrong or an outdated state. */
export function prepare(session: Session, units: readonly Unit[], intent: Intent): Promise<void> {
  refuseMissingFeatures(units, session.setup.engine);
  refuseUnknownStacks(session.setup);
  refuseSharedState(session);
  checkVariables(units, session.setup.units, session.setup);
  return prepareStates(session, units, intent);
}

/** The part that holds for a saved round too, which has its own variables. */
export async function prepareStates(session: Session, units: readonly Unit[], intent: Intent): Promise<void> {
  await refuseFailedWrites(session);
  await refuseWrongStates(session, units);
  await reportDeparted(session, intent === 'creates' ? units : []);
  for (const unit of units) await refuseRemoteExecution(unit, session);
  for (const unit of units) remember(unit, session, intent);
}

/** The part that holds for a command which only reads, too. */
export async function refuseWrongStates(session: Session, units: readonly Unit[]): Promise<void> {
  for (const unit of units) session.setup.secrets.add(secretsOf(unit, session.setup));
  refuseSharedState(session);
  for (const unit of units) {
    refuseTruncated(session.connectionOf(unit).location, session.inventory().ownOf(unit)?.status === 'deployed');
    await refuseChangedBackend(unit, session);
  }
}

/** After a full round, the state reads what the app says, and nothing else. */
export async function rememberDeployed(unit: Unit, session: Session, applied: readonly AppliedRound[]): Promise<void> {
  const inventory = session.inventory();
  const known = inventory.ownOf(unit);
  const last = applied.at(-1);
  // With no apply, the state keeps its record of a stack that it no longer needs.
  const reads = new Set([...(last ? [] : (known?.reads ?? [])), ...upstreamOf(unit, session)]);
  // Only a state that has had something in it can vanish. It is read only if the run leaves that in doubt.
  const isFilled = last
    ? last.changes.some(({ action }) => !['delete', 'forget', 'read'].includes(action))
    : known?.status === 'deployed';
  const isInDoubt = !isFilled && session.connectionOf(unit).isDeclared;
  const state = isInDoubt ? await readIfPossible(() => session.storeOf(unit).read()) : undefined;
  inventory.remember(unit, { status: state && isEmpty(state) ? 'planned' : 'deployed', reads: [...reads] });
}

function remember(unit: Unit, session: Session, intent: Intent): void {
  const inventory = session.inventory();
  const known = inventory.ownOf(unit);
  const { location } = session.connectionOf(unit);
  const isRenamed = unit.manifest !== undefined && known !== undefined && known.stack !== unit.name;
  if (isRenamed) session.warnOnce(renamed(unit, known.stack, describeLocation(location)));
  if (unit.outdir !== undefined && location.workspace !== DEFAULT_WORKSPACE && !process.env.TF_WORKSPACE)
    session.warnOnce(selectedInOutput(unit, location.workspace));
  inventory.remember(unit, {
    ...(isRenamed &&
      intent !== 'plans' && { stack: unit.name, formerNames: [...(known.formerNames ?? []), known.stack] }),
    // A deploy that stops halfway may leave it reading from both.
    ...(known?.reads &&
      intent === 'creates' && { reads: [...new Set([...known.reads, ...upstreamOf(unit, session)])] }),
  });
}

function upstreamOf({ dependsOn }: Unit, session: Session): string[] {
  const upstream = session.setup.units.filter(({ name }) => dependsOn.includes(name));
  return upstream.map((unit) => describeLocation(session.connectionOf(unit).location));
}

/** Synthesis refuses the same settings. Here flags count too, and credentials do not. */
function refuseSharedState(session: Session): void {
  if (session.setup.units.length < 2) return;
  const comparable = session.setup.units.filter((unit) => {
    const { location, chosen } = session.connectionOf(unit);
    // With other backends, other credentials may lead to another state of the same name.
    return chosen.length > 0 || location.type === 'local' || (location.type === 's3' && 'key' in location.settings);
  });
  const byState = groupBy(comparable, (unit) => describeLocation(session.connectionOf(unit).location));
  for (const [location, units] of Object.entries(byState)) {
    if (units.length < 2) continue;
    const message = `The stacks ${units.map(({ name }) => name).join(', ')} would share one state: ${location}.`;
    const fix =
      'Give each its own key, schema or path in its backend. --backend-config goes to every stack, so leave that setting out of it.';
    throw new StagecraftError([error(undefined, message, fix)]);
  }
}

const renamed = ({ name }: Unit, former: string, location: string): Diagnostic =>
  warning(
    undefined,
    `"${name}" uses the state that "${former}" was deployed to: ${location}.`,
    `If the stack was renamed, there is nothing to do. If they are two stacks, do not deploy: give "${name}" a state of its own.`,
  );

const selectedInOutput = ({ name }: Unit, workspace: string): Diagnostic =>
  warning(
    undefined,
    `"${name}" uses the workspace ${workspace} only because the engine selected it in the stack's data folder. Once that is deleted, the stack uses the default workspace.`,
    `Set TF_WORKSPACE=${workspace} for every command.`,
  );
