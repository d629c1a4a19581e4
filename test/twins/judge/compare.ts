import type { Instance } from '../model/instances';
import type { Program } from '../model/program';
import type { Staged } from '../run/site';
import { currentAt, isHelper, parseState, withoutKeys, type State, type StoredObject } from '../run/state';
import type { Twin } from '../run/twin';
import { isAnnounced, type Kind } from './allowances';
import { LateDeletions } from './late-deletions';
import { requiredOrders, type Order } from './orders';
import { describeOperation, traceOf, type Trace, type TracedOperation } from './trace';

/** What a deploy starts from: the state file, and what the model says of the instances in it. */
export interface Start {
  state: string;
  instances: Instance[];
}

export interface Difference {
  kind: Kind;
  message: string;
  /** It is of a kind that is allowed, and a warning named it in time. */
  isAnnounced: boolean;
}

interface Finding {
  kind: Kind;
  message: string;
  /** What a warning would have to name: one of these. */
  addresses?: string[];
  /** The round before which it would have to be printed. The default is the last. */
  round?: number;
}

/** A deploy that stops, as it must if a creation fails, may leave out operations but is held to everything else. */
export function compare(program: Program, start: Start, twinRun: Twin, stagedRun: Staged): Difference[] {
  const before = parseState(start.state);
  const [twin, staged] = [traceOf(twinRun, before), traceOf(stagedRun, before)];
  const wanted = twinRun.instances.map((instance) => ({
    ...instance,
    address: twin.named(instance.address),
    uses: instance.uses.map(twin.named),
  }));
  const late = new LateDeletions(program, before, start.instances, twin);
  const orders = requiredOrders(twin, { before, old: start.instances, wanted }, late);
  const isFinished = stagedRun.exitCode === 0;

  const counts = [...surplus(staged, twin, 'extra operation'), ...(isFinished ? missing(twin, staged) : [])];
  return judged(stagedRun, [
    ...ending(stagedRun, program.failing && hasFailedCreation(staged) ? 'failure' : 'success'),
    ...counts,
    ...orders.flatMap((order) => broken(order, staged, before, isFinished)),
    ...wrongWrites(twin, staged),
    ...wrongInterimOutputs(twin, staged, traceOf({ ...stagedRun, applies: [], state: start.state }, before).final),
    // Other operations leave another state, which would only say the same again.
    ...(isFinished && counts.length === 0 ? wrongResult(twin.final, staged.final) : []),
  ]);
}

/** For a program whose twin the engine refuses because of `prevent_destroy`. */
export function compareRefusal(program: Program, start: Start, staged: Staged): Difference[] {
  const after = parseState(staged.state);
  const lost = parseState(start.state).objects.filter(
    ({ address, id }) =>
      withoutKeys(address).endsWith(`terraform_data.${program.protected}`) && currentAt(after, address)?.id !== id,
  );
  return judged(staged, [
    ...ending(staged, 'failure'),
    ...lost.map(({ address }): Finding => ({ kind: 'protected object deleted', message: address })),
  ]);
}

/** For a deploy that has no twin, and must succeed all the same. */
export function compareEnding(staged: Staged): Difference[] {
  return judged(staged, [...ending(staged, 'success')]);
}

function judged({ applies }: Staged, findings: Finding[]): Difference[] {
  return findings.map(({ kind, message, addresses = [], round = -1 }) => ({
    kind,
    message,
    isAnnounced: isAnnounced(kind, addresses, applies.at(round)?.saidBefore ?? ''),
  }));
}

const hasFailedCreation = ({ operations }: Trace) =>
  operations.some(({ action, end }) => action === 'create' && end === Infinity);

function* ending(staged: Staged, expected: 'success' | 'failure'): Generator<Finding> {
  const { exitCode, log, pending, changedFiles } = staged;
  if (expected === 'success' ? exitCode !== 0 : exitCode !== 1) {
    const error = log.match(/^(?:\S.*?: )?error: .*/gim)?.at(-1);
    yield { kind: 'exit code', message: `synth exited with ${exitCode}${error ? `: ${error}` : ''}` };
  }
  if (pending !== undefined) {
    const lines = pending.match(/(?<=^ {2}# )\w.*|^Error: .*|^Changes to Outputs/gm) ?? [];
    yield { kind: 'still pending', message: `the plan of the bare engine is not empty: ${lines.join('; ')}` };
  }
  for (const name of changedFiles) yield { kind: 'file changed', message: name };
  for (const { address } of parseState(staged.state).objects)
    if (isHelper(address)) yield { kind: 'helper in state', message: address };
}

function missing(twin: Trace, staged: Trace) {
  return surplus(twin, staged, 'missing operation').map(({ round: _, ...finding }) => finding);
}

/** The operations that one side has more often than the other. */
function surplus(side: Trace, other: Trace, kind: Kind): Finding[] {
  const unmatched = other.operations.map(({ key }) => key);
  return side.operations.flatMap((operation) => {
    const at = unmatched.indexOf(operation.key);
    if (at >= 0) unmatched.splice(at, 1);
    const { printed, round } = operation;
    return at >= 0 ? [] : [{ kind, message: describeOperation(operation), addresses: [printed], round }];
  });
}

function broken(order: Order, staged: Trace, before: State, isFinished: boolean): Finding[] {
  const find = ({ key }: TracedOperation) => staged.operations.find((operation) => operation.key === key);
  const [first, then] = [find(order.first), find(order.then)];
  if (!then || (first ? first.end < then.start : isFinished)) return [];

  const dependent = order.broken === 'written before what it uses' ? then : (first ?? order.first);
  const formerly = currentAt(before, dependent.address)?.printed;
  const message = `${describeOperation(order.first)} must come before ${describeOperation(order.then)}`;
  const addresses = [dependent.printed, ...(formerly ? [formerly] : [])];
  return [{ kind: order.broken, message, addresses, round: then.round }];
}

const valuesOf = ({ input, triggers }: StoredObject) => JSON.stringify({ input, triggers });

function* wrongWrites(twin: Trace, staged: Trace): Generator<Finding> {
  for (const { action, address, printed, round } of staged.operations) {
    const [written, right] = [currentAt(staged.states[round]!, address), currentAt(twin.final, address)];
    if (action === 'delete' || !written || !right || valuesOf(written) === valuesOf(right)) continue;
    const message = `${address} was given ${valuesOf(written)}, and in the twin ${valuesOf(right)}`;
    yield { kind: 'wrong value written', message, addresses: [printed], round };
  }
}

/** Another stack may read an output at any time. Until the last round it must be as it was, as it will be, or absent. */
function* wrongInterimOutputs(twin: Trace, staged: Trace, before: State): Generator<Finding> {
  for (const [round, { outputs }] of staged.states.slice(0, -1).entries()) {
    for (const [name, value] of Object.entries(outputs)) {
      if (isHelper(name) || [null, before.outputs[name], twin.final.outputs[name]].includes(value)) continue;
      const message = `output.${name} was ${JSON.stringify(value)} after round ${round + 1}`;
      yield { kind: 'wrong output between rounds', message, addresses: [`output.${name}`], round };
    }
  }
}

function* wrongResult(twin: State, staged: State): Generator<Finding> {
  const describe = ({ objects }: State, address: string) =>
    objects
      .filter((object) => object.address === address)
      .map((one) => `${one.id} ${valuesOf(one)}${one.isTainted ? ' tainted' : ''}${one.isDeposed ? ' deposed' : ''}`)
      .join(' and ') || 'absent';
  for (const address of new Set([...twin.objects, ...staged.objects].map((object) => object.address))) {
    const [right, got] = [describe(twin, address), describe(staged, address)];
    if (right !== got && !isHelper(address))
      yield { kind: 'wrong final state', message: `${address} is ${got}, and in the twin ${right}` };
  }
  for (const name of Object.keys({ ...twin.outputs, ...staged.outputs })) {
    const [right, got] = [twin, staged].map(({ outputs }) => JSON.stringify(outputs[name]) ?? 'absent');
    if (right !== got)
      yield { kind: 'wrong final output', message: `output.${name} is ${got}, and in the twin ${right}` };
  }
}
