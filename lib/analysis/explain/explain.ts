import { SHAPE } from '../../expr/flow/demand';
import type { Explanation, Explanations } from '../../manifest/insight';
import type { RepeatRecord } from '../../program/program';
import { callsAround } from '../link';
import { sizeOf, unreadModulesOf } from '../report';
import type { Count } from '../resolve/counts';
import type { StagedProgram, StagedStack } from '../stage';
import { generalValue } from '../values';
import { isRepeat } from '../vertex';
import { labelsOf, type Cause } from '../waits/causes';
import { Chains } from './chain';
import { inputRemedies } from './inputs';
import { UnknownShapeFinder } from './losses';
import { ADDED_UP } from './wording';

const NEVER = 'That is unknown at every plan. Use plantimestamp() or a variable, or keep the value in a resource.';

/** Says of every count, in constructs or in HCL, why it is known when it is. */
export function explainProgram(program: StagedProgram): Explanations {
  const chains = new Chains(program);
  return {
    counts: program.stacks.flatMap((stack) => explainStack(stack, program, chains)),
    unread: program.stacks.flatMap(unreadModulesOf),
    stacks: program.stacks.map(({ record, stageCount }) => ({ name: record.name, stages: stageCount })),
  };
}

function explainStack(stack: StagedStack, program: StagedProgram, chains: Chains): Explanation[] {
  const { counts, tracers, provers } = program;
  const tracer = tracers.get(stack.record);
  if (!tracer) return [];
  const unknownShapes = new UnknownShapeFinder(tracer, (expr) => generalValue(expr, provers.withVariables.evaluator));
  const callers = new Map(
    stack.modules.flatMap(({ caller, repeats }) => repeats.map((repeat) => [repeat, caller] as const)),
  );

  const explain = (repeat: RepeatRecord, count: Count): Explanation => {
    const caller = callers.get(repeat);
    const outermost = caller && (callsAround(caller, stack).at(-1) ?? caller);
    const verdict = verdictOf(repeat, count);
    const step = tracer.stepAt(repeat, SHAPE);
    const inherits = verdict.known === 'apply' ? inheritedFrom(repeat, counts) : undefined;
    const inputs = verdict.known === 'apply' && outermost && !inherits ? inputRemedies(step, outermost) : [];
    return {
      path: repeat.path,
      ...verdict,
      ...(!repeat.owner && { pass: count.pass }),
      ...(repeat.owner && verdict.known !== 'undetermined' && verdict.known !== 'synth' && { min: 0 }),
      ...(verdict.known !== 'undetermined' &&
        sizeOf(
          count,
          count.size.instances !== undefined &&
            (repeat.owner !== undefined || provers.withVariables !== provers.withModules),
        )),
      waitsFor: labelsOf(count.causes, verdict.known),
      source: repeat.site.source,
      stack: stack.record.name,
      ...(repeat.owner && { address: repeat.owner.address }),
      ...(caller && { module: caller.address }),
      ...(inherits && { inherits: inherits.path }),
      ...chains.of(repeat),
      ...(verdict.known === 'apply' && unknownShapes.of(step)),
      ...(inputs.length > 0 && { inputs }),
    };
  };
  // In this order, the unknown shapes of whatever a count reads are known before its own.
  const explained = new Map(
    stack.order.filter(isRepeat).flatMap((repeat) => {
      const count = counts.get(repeat);
      return count ? [[repeat, explain(repeat, count)] as const] : [];
    }),
  );
  return stack.modules.flatMap(({ repeats }) => repeats.flatMap((repeat) => explained.get(repeat) ?? []));
}

function verdictOf({ owner, parent }: RepeatRecord, { known, causes }: Count): Pick<Explanation, 'known' | 'note'> {
  if (known === 'synth') return { known, ...(parent && { note: ADDED_UP }) };
  if (causes.some(({ kind }) => kind === 'never')) return { known: 'never', note: NEVER };
  const refusal = causes.find((cause) => cause.kind === 'refused');
  if (refusal) return { known: 'undetermined', note: refusal.note };
  // A construct waits for the whole of a module that is unread. HCL goes to the engine as it is, so there nothing can be said.
  const late = causes.filter((cause) => cause.kind === 'apply');
  const [unread] = owner && late.every(({ block, dependency }) => block.call?.unread && !dependency) ? late : [];
  return unread
    ? { known: 'undetermined', note: `It reads ${unread.block.address}, which could not be read.` }
    : { known };
}

/** The outermost repeat around it that waits for all that it does. */
function inheritedFrom(repeat: RepeatRecord, counts: ReadonlyMap<RepeatRecord, Count>): RepeatRecord | undefined {
  const lateOf = (one: RepeatRecord): readonly Cause[] =>
    counts.get(one)?.causes.filter(({ kind }) => kind === 'apply') ?? [];
  const own = lateOf(repeat);
  return repeat.chain.slice(0, -1).find((outer) => {
    const labels = new Set(lateOf(outer).map(({ label }) => label));
    return own.every(({ label }) => labels.has(label));
  });
}
