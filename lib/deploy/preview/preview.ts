import { withoutKeys } from '../../address/address';
import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { deletes, errorsOf, type Change, type EngineProblem } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import type { BlockPreview, Previews } from '../../manifest/assembly';
import { chooseRound } from '../policy/choose';
import type { Configuration } from '../policy/configuration';
import { stuck } from '../policy/messages';
import type { FullPlan } from '../policy/next';
import { isLast, type Round, type Waiting } from '../policy/round';
import type { Plan } from '../policy/steps';
import { checkAgainstMoves } from '../runner/check-moves';
import { refreshRound } from '../runner/drift';
import { planFullKeepingOutputs, type FullPlanWithKeptOutputs } from '../runner/kept-outputs';
import type { Loop } from '../runner/loop';
import { rekeyingRound } from '../runner/rekey';
import type { Session } from '../runner/session';
import { checkedTransfers, roundOf, type PendingTransfer } from '../runner/transfers';
import { warnOfUnusedReplacements } from '../runner/unused-replacements';
import { inOrder, type Outcome } from '../workspace/order';
import { withoutEchoes } from '../workspace/secrets';
import { StackUnit } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';
import { waitingInHcl } from './hcl-blocks';
import { withoutSchemaSecrets } from './secrets';
import { partialPlanText } from './text';
import { waitingBlocks, type Evidence, type WaitingBlock } from './waiting';

/** What a deploy would do to one unit, fit to be shown. */
export interface StackPlan {
  readonly stack: string;
  /** Whether it has changes or waiting work. */
  readonly pending: boolean;
  /** Set if this is one saved round, rather than all that can be planned. */
  readonly round?: Pick<Round, 'kind' | 'stage' | 'stages'>;
  /** Set if the plan only looked for drift, which its `changes` then are. */
  readonly drift?: 'found' | 'none' | 'not deployed';
  readonly changes: readonly Change[];
  /** The engine's rendering of `changes`. */
  readonly text: string;
  readonly waiting: readonly WaitingBlock[];
  readonly notes: readonly string[];
  readonly warnings: readonly Diagnostic[];
  /** Why a deploy would stop at its next round. */
  readonly stuck: readonly Diagnostic[];
}

export interface Planned extends Outcome {
  readonly plans: readonly StackPlan[];
  /** The engine's own warnings. */
  readonly problems: readonly EngineProblem[];
}

export const NOTHING = {
  pending: false,
  changes: [],
  text: '',
  waiting: [],
  notes: [],
  warnings: [],
  stuck: [],
} as const;

/** Plans one unit. `pendingUpstream` are those that it depends on which have work left. */
type Planner = (
  unit: Unit,
  planFull: () => Promise<FullPlanWithKeptOutputs>,
  pendingUpstream: string[],
) => Promise<StackPlan>;

/** Goes through the units as a deploy does, and applies nothing. */
export async function planEach(session: Session, units: readonly Unit[], planner: Planner): Promise<Planned> {
  const { operator, concurrency } = session.setup;
  const plans = new Map<string, StackPlan>();
  const fullPlans = new Map<Unit, FullPlanWithKeptOutputs>();
  const settled = new Set<string>();

  async function planOne(unit: Unit): Promise<void> {
    const planFull = async (): Promise<FullPlanWithKeptOutputs> => {
      await session.loopOf(unit);
      operator.busy(unit.name, 'planning');
      const fullPlan = await planFullKeepingOutputs(unit, session, settled);
      await checkAgainstMoves(unit, fullPlan.plan, session);
      fullPlans.set(unit, fullPlan);
      return fullPlan;
    };
    const plan = await planner(
      unit,
      planFull,
      unit.dependsOn.filter((name) => plans.get(name)?.pending),
    );
    const readers = fullPlans.get(unit)?.keptFor.join(', ');
    const kept = readers
      ? [`Outputs that are no longer needed are kept until ${readers} is deployed or destroyed.`]
      : [];
    plans.set(unit.name, { ...plan, notes: [...plan.notes, ...kept] });
    if (!plan.pending) settled.add(unit.name);
    operator.notice(unit.name, 'Planned.');
  }

  const first = await inOrder(units, (unit, other) => unit.dependsOn.includes(other.name), concurrency, planOne);
  const releasable = units.filter((unit) => fullPlans.get(unit)?.keptFor.some((name) => settled.has(name)));
  const second = await inOrder(releasable, () => false, concurrency, planOne);
  const failures = [...first.failures, ...second.failures];
  if (failures.length === 0) warnOfUnusedReplacements(session, units, (stack) => allChangesIn(plans.get(stack)));
  return {
    failures,
    skipped: first.skipped,
    plans: units.flatMap(({ name }) => plans.get(name) ?? []),
    problems: [...fullPlans.values()].flatMap(({ plan }) =>
      plan.problems.filter(({ severity }) => severity === 'warning'),
    ),
  };
}

/** Undefined if a later round may have more. */
function allChangesIn(plan: StackPlan | undefined): readonly Change[] | undefined {
  if (!plan?.pending) return [];
  const isWhole = plan.round ? isLast(plan.round) : plan.text !== '' && plan.waiting.length === 0;
  return isWhole ? plan.changes : undefined;
}

/** All that can be planned now, and all that must wait. */
export async function preview(
  session: Session,
  units: readonly Unit[],
  previews: Previews | undefined,
): Promise<Planned> {
  const { transfers, after } = await checkedTransfers(session, units);
  for (const [unit, state] of after) if (units.includes(unit)) await session.rehearse(unit, state);
  const planned = await planEach(session, units, async (unit, planFull, pendingUpstream) => {
    const fullPlan = await planFull();
    // A move between stacks writes the state anyway.
    const rekeying = after.has(unit) ? undefined : await rekeyingRound(unit, fullPlan, session);
    const plan: StackPlan = rekeying
      ? { stack: unit.name, ...NOTHING, pending: true, text: rekeying.plan.text }
      : await previewUnit(unit, await session.loopOf(unit), fullPlan, previews?.[unit.name]);
    const notes = pendingUpstream.map(
      (name) => `The stack ${name} has pending changes. This plan may differ once they are deployed.`,
    );
    return { ...plan, text: session.setup.secrets.hideIn(withoutEchoes(plan.text)), notes: [...plan.notes, ...notes] };
  });
  return { ...planned, plans: planned.plans.map((plan) => withTransfers(plan, transfers)) };
}

/** The moves into or out of a stack come first in its plan. */
export function withTransfers(plan: StackPlan, transfers: readonly PendingTransfer[]): StackPlan {
  const own = transfers.filter(({ source, destination }) => [source.name, destination.name].includes(plan.stack));
  if (own.length === 0) return plan;
  const moves = own.flatMap(({ source, objects }) =>
    objects.map(({ from, to }): Change => ({ address: source.name === plan.stack ? from : to, action: 'move' })),
  );
  const text = [...own.map((transfer) => roundOf(transfer).plan.text), plan.text].filter(Boolean).join('\n\n');
  return { ...plan, pending: true, changes: [...moves, ...plan.changes], text };
}

/** What has changed outside the engine, in each unit by itself. */
export async function previewDrift(session: Session, units: readonly Unit[]): Promise<Planned> {
  const { operator, concurrency, secrets } = session.setup;
  const plans = new Map<Unit, StackPlan>();
  const problems: EngineProblem[] = [];
  const outcome = await inOrder(
    units,
    () => false,
    concurrency,
    async (unit) => {
      operator.busy(unit.name, 'looking for drift');
      const { round, isDeployed } = await refreshRound(unit, session);
      const { changes, text } = round?.plan ?? NOTHING;
      const drift = !isDeployed ? 'not deployed' : round ? 'found' : 'none';
      problems.push(...(round?.plan.problems ?? []));
      plans.set(unit, {
        stack: unit.name,
        ...NOTHING,
        pending: !!round,
        drift,
        changes,
        text: secrets.hideIn(withoutEchoes(text)),
      });
      operator.notice(unit.name, 'Checked.');
    },
  );
  return { ...outcome, plans: units.flatMap((unit) => plans.get(unit) ?? []), problems };
}

async function previewUnit(
  unit: Unit,
  loop: Loop,
  fullPlan: FullPlan,
  previews: readonly BlockPreview[] | undefined,
): Promise<StackPlan> {
  const stack = unit.name;
  if (fullPlan.choice.kind === 'done') return { stack, ...NOTHING };
  const isBlocked = errorsOf(fullPlan.plan).some((problem) => unreadableUpstream(problem, unit));
  const plan = isBlocked && fullPlan.plan.isSaved ? await loop.inDetail(fullPlan.plan) : fullPlan.plan;
  if (fullPlan.choice.kind === 'full') {
    const warnings = await loop.warningsOn(plan);
    return { stack, ...NOTHING, pending: true, changes: plan.changes, text: plan.text, warnings };
  }

  const missingUpstream = [...new Set(errorsOf(plan).flatMap((problem) => unreadableUpstream(problem, unit) ?? []))];
  const rest = { ...plan, problems: plan.problems.filter((problem) => !unreadableUpstream(problem, unit)) };
  const choice =
    missingUpstream.length > 0 ? chooseRound(rest, unit.manifest ?? { counts: [] }, [], []) : fullPlan.choice;
  if (!('waiting' in choice)) throw new EngineFailure(errorsOf(rest));

  const evidence = {
    ...(await coverageOf(unit, plan, choice.waiting, loop)),
    manifest: unit.manifest,
    previews,
    missingUpstream,
  };
  const waiting = await withoutSchemaSecrets(waitingBlocks({ ...evidence, waiting: choice.waiting }), loop.root);
  const addresses = new Set(waiting.map(({ address }) => address));
  const next = missingUpstream.length > 0 ? UNEVENTFUL : await previewNextRound(loop, fullPlan);
  const warnings = [...(await loop.warningsOn(plan)), ...next.warnings];
  return {
    stack,
    pending: true,
    changes: plan.changes.filter(({ address }) => !addresses.has(withoutKeys(address))),
    text: partialPlanText(plan.text, addresses),
    waiting,
    notes: [
      ...missingUpstream.map((name) => `It reads outputs of the stack ${name} that are not deployed yet.`),
      ...next.notes,
    ],
    warnings: [...new Map(warnings.map((one) => [one.message, one])).values()],
    stuck: next.stuck,
  };
}

const REMOTE_STATE = /data\.terraform_remote_state\.([\p{ID_Continue}-]+)/u;

/** The engine fails at the remote state if there is none, or else at the local that reads a missing output. */
function unreadableUpstream({ summary, text, context }: EngineProblem, unit: Unit): string | undefined {
  const isMissing =
    summary === 'Unable to find remote state' ||
    // OpenTofu adds this to the error that gives the reason. Any other reason still fails the plan.
    summary.endsWith(': Unable to read remote state') ||
    (summary === 'Invalid index' && context?.startsWith('locals'));
  if (!isMissing) return undefined;
  // CDKTF says which stacks this one follows, but not which of them a remote state is.
  if (!(unit instanceof StackUnit))
    return summary.includes('remote state') ? unit.dependsOn.join(' or ') || undefined : undefined;
  const [, name = ''] = REMOTE_STATE.exec(text) ?? [];
  return unit.upstreamStates().get(name)?.stack;
}

async function coverageOf(
  unit: Unit,
  plan: Plan,
  waiting: readonly Waiting[],
  loop: Loop,
): Promise<Pick<Evidence, 'planned' | 'existing' | 'inHcl'>> {
  // Without the state, waiting instances would pass for absent ones.
  if (!plan.isSaved) throw new EngineFailure(errorsOf(plan));
  const { detail } = await loop.inDetail(plan);
  const { planned, state } = detail;
  const configuration = configurationWithHcl(unit, loop);
  return {
    planned: new Set(planned.map(({ address }) => withoutKeys(address))),
    existing: state.map(({ address }) => address),
    inHcl: configuration && waitingInHcl(configuration, waiting, detail),
  };
}

/** Undefined for a stack that has only constructs. One that calls no module is not even read. */
function configurationWithHcl(unit: Unit, loop: Loop): Configuration | undefined {
  if (!(unit instanceof StackUnit)) return loop.configuration();
  const configuration = unit.configuration.module && loop.configuration();
  return configuration?.program.stacks.some(({ modules }) => modules.length > 1) ? configuration : undefined;
}

const UNEVENTFUL = { notes: [], warnings: [], stuck: [] } as const;

/** Plans the next round only if it may be refused or come with a warning, since each plan may take minutes. */
async function previewNextRound(
  loop: Loop,
  fullPlan: FullPlan,
): Promise<Pick<StackPlan, 'notes' | 'warnings' | 'stuck'>> {
  const { plan, choice } = fullPlan;
  if (choice.kind === 'stuck') return { ...UNEVENTFUL, stuck: stuck(choice) };
  const targets = new Set(choice.kind === 'targeted' ? choice.targets.map(withoutKeys) : []);
  const advances = plan.changes.some(({ address }) => targets.has(withoutKeys(address)));
  const isEmpty = plan.detail?.state.every(({ isManaged }) => !isManaged) ?? true;
  if (advances && isEmpty) return UNEVENTFUL;
  try {
    const round = await loop.next(fullPlan);
    const shown = new Set(plan.changes.map(({ address }) => address));
    const replaced = [
      ...(round?.plan.changes.filter(deletes).map(({ address }) => address) ?? []),
      ...(round?.taints ?? []).flatMap(({ addresses }) => addresses),
    ];
    const more = replaced.filter((address) => !shown.has(address)).map((address) => `  ${address}`);
    const notes =
      more.length > 0
        ? ['These waiting instances will be deleted, or replaced if their count still includes them:', ...more]
        : [];
    return { notes, warnings: round?.warnings ?? [], stuck: [] };
  } catch (thrown) {
    if (StagecraftError.is(thrown)) return { ...UNEVENTFUL, stuck: thrown.diagnostics };
    throw thrown;
  }
}
