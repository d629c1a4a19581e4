import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import uniqBy from 'lodash/uniqBy';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import type { EngineProblem } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import { checkGiven } from '../../frontend/hcl/variable-values';
import { notesOn, some } from '../policy/messages';
import { isLast, type Round, type Waiting } from '../policy/round';
import { NOTHING, planEach, type Planned } from '../preview/preview';
import { inOrder } from '../workspace/order';
import { withoutEchoes } from '../workspace/secrets';
import type { Unit } from '../workspace/unit';
import { givenEphemerals, secretsOf } from '../workspace/variables';
import { checkAgainstMoves } from './check-moves';
import type { Result } from './commands';
import type { AppliedRound } from './deployment';
import { refreshRound } from './drift';
import { originOf, refuseOtherOrigin } from './origin';
import { ownOutputs, type UnitOutputs } from './outputs';
import { prepareStates, rememberDeployed } from './preflight';
import { rekeyingRound } from './rekey';
import {
  PLAN_AGAIN,
  readSavedRounds,
  restoreAssets,
  savedAssetsOf,
  writeSavedRounds,
  type SavedRound,
} from './saved-rounds-file';
import { applySavedTransfers, saveTransfers } from './saved-transfers';
import type { Session } from './session';

export interface Saving extends Planned {
  readonly saved: boolean;
  /** Whether work is left once the saved rounds are applied. */
  readonly more: boolean;
}

/** Saves the next round of each unit whose upstream has no work left. If any unit fails, it saves nothing. */
export async function saveRounds(
  session: Session,
  units: readonly Unit[],
  file: string,
  refreshOnly = false,
): Promise<Saving> {
  const { engine, secrets } = session.setup;
  const rounds = new Map<string, SavedRound>();
  const keptFor = new Map<string, readonly string[]>();
  const moving = refreshOnly ? undefined : await saveTransfers(session, units, file);
  if (moving) return { ...moving, saved: true, more: true };

  const planned = await planEach(session, units, async (unit, planFull, pendingUpstream) => {
    const stack = unit.name;
    if (pendingUpstream.length > 0) {
      const notes = [`Not in this round: it is planned once ${pendingUpstream.join(', ')} is deployed.`];
      return { stack, ...NOTHING, pending: true, notes };
    }
    const fullPlan = refreshOnly ? undefined : await planFull();
    keptFor.set(stack, fullPlan?.keptFor ?? []);
    const round = fullPlan
      ? ((await (await session.loopOf(unit)).next(fullPlan)) ?? (await rekeyingRound(unit, fullPlan, session)))
      : (await refreshRound(unit, session)).round;
    if (!round) return { stack, ...NOTHING };
    const { kind, stage, stages, plan, warnings } = round;
    if (!isLast(round)) await checkAgainstMoves(unit, { changes: plan.changes }, session);
    rounds.set(stack, {
      stack,
      round: {
        ...round,
        firstShown: undefined,
        plan: { ...plan, file: '', text: stripVTControlCharacters(plan.text) },
      },
      data: fs.readFileSync(plan.file, 'base64'),
      origin: originOf(unit, session),
      ephemeral: givenEphemerals(unit, session.setup),
    });
    return {
      stack,
      ...NOTHING,
      pending: true,
      round: { kind, stage, stages },
      changes: plan.changes,
      text: secrets.hideIn(withoutEchoes(plan.text)),
      notes: [...notesOn(round), ...round.waiting.map(leftForLater)],
      warnings,
    };
  });
  if (planned.failures.length > 0) return { ...planned, saved: false, more: true };

  // An output that was kept for a reader is dropped in the round after that reader's.
  const more =
    planned.plans.some(({ pending, round }) => pending && !(round && isLast(round))) ||
    [...keptFor.values()].flat().some((reader) => rounds.has(reader));
  if (rounds.size > 0) {
    const included = units.filter(({ name }) => rounds.has(name));
    const content = {
      engine: { name: engine.name, version: engine.version },
      rounds: units.flatMap(({ name }) => rounds.get(name) ?? []),
      more,
      secrets: units.flatMap((unit) => secretsOf(unit, session.setup, false)),
      assets: savedAssetsOf(included, session.setup.units),
    };
    writeSavedRounds(file, content, included[0]?.outdir);
  }
  return { ...planned, saved: rounds.size > 0, more };
}

function leftForLater({ name, source, waitsFor }: Waiting): string {
  const what = waitsFor.length > 0 ? ` for ${some(waitsFor)}` : '';
  return `Left for a later round: ${name}${source ? ` (${source})` : ''}, which waits${what}.`;
}

/** Applies what was saved and plans nothing. The file is removed as soon as the engine is given any of it. */
export async function applySavedRounds(
  session: Session,
  file: string,
  show: (stack: string, round: Round) => void,
): Promise<Result & { readonly more: boolean }> {
  const { engine, units, secrets, operator, lock, concurrency } = session.setup;
  const saved = readSavedRounds(file, engine);
  secrets.add(saved.secrets);
  if (saved.transfers) {
    const needed = saved.transfers.flatMap(({ ephemeral = {} }) => Object.entries(ephemeral));
    const problems = units.flatMap((unit) =>
      missingEphemerals(
        unit,
        needed.flatMap(([stack, names]) => (stack === unit.name ? names : [])),
        session,
      ),
    );
    if (problems.length > 0) throw new StagecraftError(uniqBy(problems, 'message'));
    const moved = await applySavedTransfers(session, file, saved.transfers, show);
    return { failures: [], skipped: [], rounds: moved, outputs: new Map(), more: true };
  }
  const rounds: AppliedRound[] = [];
  const outputs = new Map<string, UnitOutputs>();

  async function applyOne(unit: Unit, { stack, round, data }: SavedRound): Promise<void> {
    const loop = await session.loopOf(unit);
    const plan = { ...round.plan, file: path.join(fs.mkdtempSync(path.join(lock.scratch, 'saved-')), 'round.tfplan') };
    fs.writeFileSync(plan.file, data, { encoding: 'base64', mode: 0o600 });
    fs.rmSync(file, { force: true });
    show(stack, round);
    const applied = { stack, kind: round.kind, stage: round.stage, changes: plan.changes };
    rounds.push(applied);
    const report = await loop
      .apply({ ...round, plan }, (progress) => operator.progress(stack, progress))
      .catch((thrown: unknown) => {
        if (thrown instanceof EngineFailure && thrown.problems.some(isOfAnotherState)) return undefined;
        throw thrown;
      });
    if (!report?.succeeded) {
      rounds.splice(rounds.indexOf(applied), 1);
      const message = `The saved plan of "${stack}" is stale: the state has changed since it was made. It was not applied, and ${file} was removed.`;
      throw new StagecraftError([error(undefined, message, PLAN_AGAIN)]);
    }
    operator.applied(stack, round, report.problems);
    if (round.kind === 'full') await rememberDeployed(unit, session, [applied]);
    if (isLast(round)) outputs.set(stack, ownOutputs(report.outputs ?? (await loop.root.outputs()), unit, session));
  }

  const chosen = saved.rounds.map(({ stack, origin }) => {
    const unit = units.find(({ name }) => name === stack);
    if (!unit) {
      const message = `${file} was saved for "${stack}", which is not among ${units.map(({ name }) => name).join(', ')}. Nothing was applied.`;
      throw new StagecraftError([error(undefined, message, 'Give deploy the same --dir, --app and context as plan.')]);
    }
    if (origin) refuseOtherOrigin(origin, originOf(unit, session), `The round of "${stack}" in ${file}`);
    return unit;
  });
  checkVariablesOf(saved.rounds, chosen, session);
  restoreAssets(file, saved, chosen[0]?.outdir);
  await prepareStates(session, chosen, 'creates');
  const outcome = await inOrder(
    chosen,
    () => false,
    concurrency,
    async (unit) => {
      for (const one of saved.rounds) if (one.stack === unit.name) await applyOne(unit, one);
    },
  );
  return { ...outcome, rounds, outputs, more: saved.more || outcome.failures.length > 0 };
}

/** A saved plan has its own variables, all but the ephemeral ones. */
function checkVariablesOf(rounds: readonly SavedRound[], chosen: readonly Unit[], session: Session): void {
  const { setup } = session;
  const ephemeral = setup.units.flatMap((unit) => unit.variables().filter((variable) => variable.ephemeral));
  const fixed = Object.keys(setup.vars).filter((name) => !ephemeral.some((variable) => variable.name === name));
  if (fixed.length > 0 || (setup.varFiles.length > 0 && ephemeral.length === 0)) {
    const message = `${fixed.length > 0 ? `--var ${fixed.join(', ')}` : '--var-file'} cannot be used with --plan: a saved plan has its own variables.`;
    throw new StagecraftError([
      error(undefined, message, 'Give it to synth plan instead. Only an ephemeral variable is given again here.'),
    ]);
  }
  const problems = chosen.flatMap((unit, at) => missingEphemerals(unit, rounds[at]?.ephemeral ?? [], session));
  const all = [...checkGiven(setup, ephemeral), ...problems];
  if (all.length > 0) throw new StagecraftError(all);
}

function missingEphemerals(unit: Unit, planned: readonly string[], { setup }: Session): Diagnostic[] {
  const given = givenEphemerals(unit, setup);
  return unit
    .variables()
    .filter(({ name }) => planned.includes(name) && !given.includes(name))
    .map(({ name, site }) =>
      error(
        site,
        `The variable "${name}" is ephemeral, so the saved plan does not have its value. Nothing was applied.`,
        `Give it again, with TF_VAR_${name} or --var ${name}=<value>.`,
      ),
    );
}

/** As when the plan was made before there was any state, and another run has since created one. */
const isOfAnotherState = ({ summary }: EngineProblem): boolean => summary.startsWith('Saved plan does not match');
