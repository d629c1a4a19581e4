import { has, Trait, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import type { InputRemedy } from '../../manifest/insight';
import type { BlockRecord, VariableRecord } from '../../program/program';
import { definitionOf, namedValueOf } from '../../program/records';
import { isRepeat } from '../vertex';
import { Rank } from '../waits/causes';
import type { Step } from '../waits/trail';

const FALLBACKS = new Set(['coalesce', 'coalescelist', 'try']);

/**
 * What the caller of a module can change so that a count inside it is no longer late. Each remedy is enough by itself:
 * it is offered only if every way from the count to a resource leads through what it changes.
 */
export function inputRemedies(count: Step, call: BlockRecord): InputRemedy[] {
  const inputAt = ({ subject }: Step): VariableRecord | undefined => {
    const named = subject.kind === 'reference' ? namedValueOf(subject) : undefined;
    return named?.kind === 'variable' && named.caller === call ? named : undefined;
  };
  const inside = lateSteps(count, (step) => inputAt(step) !== undefined);
  const bypasses = inside.flatMap((step) => {
    const input = bypassOf(step, call);
    if (!input || lateSteps(count, (other) => other.subject === step.subject).some(isAwaited)) return [];
    const remedy = `Set the input "${input.name}" of ${call.address} to a value that is known while planning. The module then uses that in place of the late value.`;
    return { source: (input.given ?? call).site.source, input: input.name, remedy };
  });
  const entries = inside.some(isAwaited) ? [] : inside.filter(inputAt);
  const inputs = [...new Set(entries.flatMap((step) => inputAt(step) ?? []))];
  const passed = inputs.map((input, at) => {
    const isShapeEnough = entries.every(
      (step) =>
        inputAt(step) !== input ||
        (step.demand.extent !== 'whole' && step.demand.path.length === 0 && step.needs[0]?.supplies),
    );
    const what =
      isShapeEnough && input.type.kind !== 'dynamic' && 'element' in input.type
        ? `whose ${input.type.kind === 'map' ? 'keys are' : 'length is'}`
        : 'that is';
    const remedy = `${at > 0 ? 'Also give' : 'Give'} the input "${input.name}" of ${call.address} a value ${what} known while planning, such as one made from variables or from what you gave the resources.`;
    return {
      source: (input.given ?? call).site.source,
      input: input.name,
      remedy,
      ...(at > 0 && { isPartOfLast: true as const }),
    };
  });
  return [...passed, ...new Map(bypasses.map((one) => [one.input, one])).values()];
}

const isAwaited = ({ subject, causes }: Step): boolean =>
  !isRepeat(subject) && causes.some(({ kind }) => kind === 'apply');

/** Those of the count's own expression. It goes up to each step that `isEnd`, and no further. */
function lateSteps(count: Step, isEnd: (step: Step) => boolean): Step[] {
  const steps = new Set([count]);
  for (const step of steps) {
    const needs = isEnd(step) ? [] : isRepeat(step.subject) ? step.needs.slice(0, 1) : step.needs;
    for (const { step: next } of needs) if (next.rank === Rank.apply) steps.add(next);
  }
  return [...steps];
}

/** An input that this step would take, if it were set, in place of its late operand. */
function bypassOf({ subject, needs }: Step, call: BlockRecord): VariableRecord | undefined {
  const late = new Set(needs.filter(({ step }) => step.rank === Rank.apply).map(({ step }) => step.subject));
  if (subject.kind === 'call' && FALLBACKS.has(subject.name)) {
    const earlier = subject.args.slice(
      0,
      Math.max(
        0,
        subject.args.findIndex((arg) => late.has(arg)),
      ),
    );
    return earlier.map((arg) => inputBehind(arg, call)).find(Boolean);
  }
  if (subject.kind !== 'conditional' || late.has(subject.condition)) return undefined;
  const input = [subject.whenTrue, subject.whenFalse]
    .filter((branch) => !late.has(branch))
    .map((branch) => inputBehind(branch, call))
    .find(Boolean);
  const isTested = postOrder([subject.condition], (node) => has(node, Trait.refers)).some(
    (node) => inputBehind(node, call) === input,
  );
  return isTested ? input : undefined;
}

/** The input that an expression is, or is the length of, by way of any locals and inner modules. */
function inputBehind(expr: Expr, call: BlockRecord): VariableRecord | undefined {
  for (let node: Expr | undefined = expr; node;) {
    const named: ReturnType<typeof namedValueOf> = node.kind === 'reference' ? namedValueOf(node) : undefined;
    if (named?.kind === 'variable' && named.caller === call) return named;
    node = named ? definitionOf(named) : node.kind === 'call' && node.name === 'length' ? node.args[0] : undefined;
  }
  return undefined;
}
