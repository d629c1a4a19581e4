import { describeOperation, traceOf } from '../judge/trace';
import type { Step } from '../model/series';
import type { Files } from '../print/parts';
import { printProgram } from '../print/print';
import type { Recording } from '../run/recording';
import { parseState } from '../run/state';
import type { Comparison } from '../run/steps';
import { ID } from '../run/twin';

const shortened = (text: string) => text.replaceAll('terraform_data.', '').replace(ID, (id) => id.slice(0, 6));

export const faultsOf = ({ differences }: Comparison) => differences.filter(({ isAnnounced }) => !isAnnounced);

/** One line. */
export function describeFaults(comparison: Comparison) {
  const faults = faultsOf(comparison);
  const kinds = [...new Set(faults.map(({ kind }) => kind))];
  return `${kinds.join(', ')} (${shortened(faults[0]!.message).slice(0, 140)})`;
}

/** The differences, and the operations of both sides. A bar ends a round. */
export function describeComparison({ step, kind, start, twin, staged, differences }: Comparison) {
  const operationsOf = (run: Recording) => {
    const { operations } = traceOf(run, parseState(start.state));
    const rounds = run.applies.map((_, round) => operations.filter((operation) => operation.round === round));
    return rounds.map((round) => round.map(describeOperation).join(' ') || '(nothing)').join(' | ');
  };
  const mishap = step.mishap && ('rounds' in step.mishap ? [`${step.mishap.kind}: ${step.mishap.rounds}`] : []);
  const lines = [
    `${kind}: ${[...step.edits, ...(mishap ?? [])].join(', ')}`,
    ...differences.map((one) => `  ${one.kind}${one.isAnnounced ? ' (announced)' : ''}: ${one.message}`),
    `  twin:   ${twin.exitCode === 0 ? operationsOf(twin) : twin.errors.join('; ')}`,
    ...(staged ? [`  staged: ${operationsOf(staged)}`] : []),
  ];
  return shortened(lines.join('\n'));
}

/** A shell script that repeats the series in an empty folder, and then what went wrong in its last step. */
export function describeSeries(steps: Step[], comparisons: Comparison[], failure: Comparison, engine: string) {
  let written: Files = {};
  const lines = comparisons
    .slice(0, comparisons.indexOf(failure) + 1)
    .flatMap(({ index, kind, program, staged, start }) => {
      const files = printProgram(program);
      const removed = Object.keys(written).filter((name) => !(name in files));
      const changed = Object.entries(files).filter(([name, text]) => written[name] !== text);
      written = files;
      const { taint, mishap } = steps[index]!;
      const tainted = taint && kind !== 'rerun' ? parseState(start.state).objects.filter((one) => one.isTainted) : [];
      const folder = 'cdk.json' in files ? ' -chdir=cdk.out/stacks/main' : '';
      return [
        `# Step ${index}: ${kind}`,
        ...tainted.map(({ printed }) => `${engine}${folder} taint '${printed}'`),
        ...removed.map((name) => `rm ${name}`),
        ...changed.map(([name, text]) => {
          const directory = name.includes('/') ? `mkdir -p ${name.replace(/\/[^/]*$/, '')}; ` : '';
          return `${directory}cat > ${name} <<'END'\n${text}END`;
        }),
        ...(mishap?.kind === 'stop' && staged?.wasResumed
          ? [`# Stop the first after ${mishap.rounds} of its rounds.`]
          : []),
        ...(staged?.commands ?? []).map((args) => `synth ${args.join(' ')} --engine ${engine}`),
      ];
    });
  return [...lines, describeComparison(failure).replace(/^/gm, '# ')].join('\n');
}
