import { compare, compareEnding, compareRefusal, type Difference, type Start } from '../judge/compare';
import { instancesOf } from '../model/instances';
import { findBlock, type Program } from '../model/program';
import type { Step } from '../model/series';
import { operationsOf } from './recording';
import { Site, type Setup, type Staged } from './site';
import { currentAt, parseState, unmoved, withTaint } from './state';
import { ID, type Twin } from './twin';

export interface Comparison {
  /** The index of the step in its series. */
  index: number;
  step: Step;
  /** A step with a failed create or a refusal gives two comparisons. The second is the `rerun`. */
  kind: 'deploy' | 'failed create' | 'refusal' | 'rerun';
  /** As it was deployed, with any failing provisioner or `prevent_destroy`. */
  program: Program;
  start: Start;
  twin: Twin;
  /** Undefined if the bare engine cannot apply the twin, so that nothing says what is right. */
  staged: Staged | undefined;
  differences: Difference[];
}

export function outcomeOf({ staged, differences }: Comparison) {
  if (!staged) return 'no twin';
  if (differences.length === 0) return 'matched';
  return differences.every(({ isAnnounced }) => isAnnounced) ? 'announced' : 'differed';
}

export interface SeriesOptions {
  start?: Start;
  /** The steps before this one are applied by their twins alone, which is faster. */
  from?: number;
}

/** After a step that differed, the series goes on from the twin's state, so that one fault is counted once. */
export async function* runSeries(steps: Step[], setup: Setup, options: SeriesOptions = {}) {
  const site = new Site(setup, steps[0]!.program);
  let start = options.start ?? { state: '', instances: [] };
  try {
    for (const [index, step] of steps.entries()) {
      start = { ...start, state: withTaint(start.state, step.taint) };
      let twin = await site.twin(step.program, start.state);
      let staged: Staged | undefined;
      if (index >= (options.from ?? 0)) {
        for await (const comparison of runStep(site, index, step, start, twin)) {
          yield comparison;
          twin = comparison.twin;
          staged = outcomeOf(comparison) === 'differed' ? undefined : comparison.staged;
        }
      }
      if (!staged && twin.exitCode !== 0) continue;
      const { state } = staged ?? twin;
      start = { state, instances: instancesIn(step.program, state) };
    }
  } finally {
    site.remove();
  }
}

async function* runStep(site: Site, index: number, step: Step, start: Start, twin: Twin): AsyncGenerator<Comparison> {
  const common = { index, step, start, twin };
  if (!isUsable(twin)) {
    yield { ...common, kind: 'deploy', program: step.program, staged: undefined, differences: [] };
    return;
  }

  const program = withMishap(step, twin);
  const isRefused = program.protected && isRefusal(await site.twinLike(twin, program, start.state));
  const kind = isRefused ? 'refusal' : program.failing ? 'failed create' : 'deploy';
  const staged = await site.deploy(program, start.state, twin, step.mishap);
  const differences = isRefused ? compareRefusal(program, start, staged) : compare(program, start, twin, staged);
  yield { ...common, kind, program, staged, differences };
  if (kind === 'deploy') return;

  // The objects of a half-applied state were written by either program.
  const instances = [...start.instances, ...instancesIn(step.program, staged.state)];
  yield await rerun(site, index, { program: step.program, edits: [] }, { state: staged.state, instances });
}

async function rerun(site: Site, index: number, step: Step, start: Start): Promise<Comparison> {
  const { program } = step;
  const twin = await site.twin(program, start.state);
  const staged = await site.deploy(program, start.state, twin);
  // The deployer made this state, so it must get out of it even where the bare engine cannot.
  const differences = isUsable(twin) ? compare(program, start, twin, staged) : compareEnding(staged);
  return { index, step, kind: 'rerun', program, start, twin, staged, differences };
}

/** The engines have cycles of their own. Any other failure of a twin is a fault of this test. */
function isUsable(twin: Twin) {
  if (twin.errors.some((error) => error.startsWith('Cycle'))) return false;
  const files = Object.entries(twin.files).map(([name, text]) => `# ${name}\n${text}`);
  if (twin.exitCode !== 0) throw new Error(['The twin failed.', ...twin.errors, ...files].join('\n'));
  const listed = (all: { address: string }[]) => String(all.map(({ address }) => address).sort());
  if (listed(parseState(twin.state).objects) !== listed(twin.instances))
    throw new Error(['The twin does not have the instances of the model.', twin.log, ...files].join('\n'));
  return true;
}

function isRefusal({ exitCode, errors }: Twin) {
  if (exitCode !== 0 && !errors.some((error) => error.includes('prevent_destroy'))) throw new Error(errors.join('\n'));
  return exitCode !== 0;
}

/** Fails something that the twin creates, or protects something that it deletes. */
function withMishap({ program, mishap }: Step, twin: Twin): Program {
  if (mishap?.kind !== 'failed create' && mishap?.kind !== 'prevent_destroy') return program;
  const choose = (candidates: string[]) => candidates.sort()[mishap.choice % candidates.length];
  const blockAt = (address: string) => /terraform_data\.(\w+)/.exec(address)![1]!;
  const addresses = (action: string) =>
    operationsOf(twin.applies).flatMap((one) => (one.action === action ? [unmoved(one.printed)] : []));

  if (mishap.kind === 'prevent_destroy') {
    const losing = addresses('delete')
      .map(blockAt)
      .filter((name) => findBlock(program, name));
    const isAimed = losing.length > 0 && mishap.choice % 5 > 0;
    return { ...program, protected: choose(isAimed ? losing : program.blocks.map(({ name }) => name)) };
  }

  const after = parseState(twin.state);
  const candidates = addresses('create').map((address) => {
    const item = String(currentAt(after, address)!.input.item ?? '');
    return `${blockAt(address)} ${item.match(ID) ? '' : item}`;
  });
  const [block, item] = choose(candidates)?.split(' ') ?? [];
  return block ? { ...program, failing: { block, item: item || undefined } } : program;
}

function instancesIn(program: Program, state: string) {
  const parsed = parseState(state);
  return instancesOf(program, (address) => currentAt(parsed, address)?.id ?? 'absent');
}
