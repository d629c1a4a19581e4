import type { IConstruct } from 'constructs';
import { refuse } from '../diagnostics/diagnostic';
import { declarationOf } from '../program/records';
import type { Placeholder } from '../simulate/placeholders';
import { Run } from '../simulate/run';
import { sampleFor, type Sample } from '../simulate/samples';
import type { SimulateOptions, Simulation } from '../simulate/types';
import { prepare, prepareRoot } from './simulate';
import { conclude } from './simulation';

export interface SizeOptions<Values extends readonly unknown[] = readonly unknown[]> extends SimulateOptions<Values> {
  /** @default 3 */
  readonly many?: number;
}

/** The number of items of each late collection, by its address. A condition is 0 or 1. */
export type Sizes = Readonly<Record<string, number>>;

interface Choice {
  readonly sample: Sample;
  readonly size: number;
}

/** With more sized values than this, the later ones take turns at their sizes instead of multiplying the runs. */
const MOST_COMBINED = 4;

/**
 * Runs an assertion with zero, one and many items in every late collection that a count needs and that was not given,
 * in each combination. The items are placeholders. A size that an `assume` or a `max` rules out is skipped.
 * `target` is a stack, an app, or the folder of a plain root.
 */
export function forEachSize<const Values extends readonly unknown[]>(
  target: IConstruct | string,
  assertion: (simulation: Simulation, sizes: Sizes) => void,
  { many = 3, ...rest }: SizeOptions<Values> = {},
): void {
  if (!Number.isSafeInteger(many) || many < 2)
    refuse('"many" must be a whole number, 2 or more.', 'Leave it out for 3.');
  const options = rest as SimulateOptions;
  const { scope, subject } = typeof target === 'string' ? prepareRoot(target, options) : prepare(target, options);

  /** Returns the run that broke a claim, if every run did. */
  function explore(choices: ReadonlyMap<string, Choice>, turn: number): Run | undefined {
    const run = new Run(subject, (placeholder, part) => {
      const choice = choices.get(nameOf(placeholder));
      return choice?.sample.make(choice.size, placeholder.text, part);
    });
    if (run.problems.breaksClaim) return run;
    const sized = [...choices].filter(([, { sample }]) => sample.sizes.length > 0);
    for (const { repeat, missing } of run.unresolved) {
      const next = missing.find(({ placeholder }) => placeholder.source && !choices.has(nameOf(placeholder)));
      if (!next) continue;
      const sample = sampleFor(next, repeat, many);
      const attempt = (size: number, ownTurn: number): Run | undefined =>
        explore(new Map(choices).set(nameOf(next.placeholder), { sample, size }), ownTurn);
      if (sample.sizes.length === 0) return attempt(0, turn);
      const turns =
        sized.length < MOST_COMBINED ? [...sample.sizes.keys()] : [(turn + sized.length) % sample.sizes.length];
      const broken = turns.map((at) => {
        let size = sample.sizes[at] ?? 0;
        let breach = attempt(size, turn + at);
        // Below a small `max`, fewer are still many.
        while (breach && --size > 1 && sample.sizes.length > 1) breach = attempt(size, turn + at);
        return breach;
      });
      return broken.every(Boolean) ? broken[0] : undefined;
    }
    const sizes = Object.fromEntries(sized.map(([name, { size }]) => [name, size]));
    withSizes(sizes, () => assertion(conclude(scope, run), sizes));
    return undefined;
  }

  const breach = explore(new Map(), 0);
  if (breach) conclude(scope, breach);
}

/** All instances of a block, and all items of a list, share one size. */
function nameOf({ source, text }: Placeholder): string {
  const declared = source && declarationOf(source.node.target);
  if (!declared) return text;
  const stack = /^[^:[]+:/.exec(text)?.[0] ?? '';
  const steps = source.steps.map((step) => (typeof step === 'number' || /^key\d+$/.test(step) ? '[*]' : `.${step}`));
  return `${stack}${declared.address}${source.node.attribute && `.${source.node.attribute}`}${steps.join('')}`;
}

function withSizes(sizes: Sizes, run: () => unknown): void {
  let result: unknown;
  try {
    result = run();
  } catch (failure) {
    const listed = Object.entries(sizes).map(([name, size]) => `${name}: ${size}`);
    const heading = `With ${listed.join(', ') || 'no late collection'}\n\n`;
    // Test runners print the message from the stack, and jest from the matcher's result.
    for (const holder of [failure, (failure as { matcherResult?: unknown } | null)?.matcherResult] as Record<
      string,
      unknown
    >[]) {
      if (typeof holder !== 'object' || (holder as unknown) === null || typeof holder.message !== 'string') continue;
      const { message } = holder;
      if (typeof holder.stack === 'string') holder.stack = holder.stack.replace(message, () => heading + message);
      holder.message = heading + message;
    }
    throw failure;
  }
  if (Object.prototype.toString.call(result) === '[object Promise]') {
    refuse(
      'The assertion of forEachSize is async, so its failures would be lost.',
      'Remove "async": a simulation needs none.',
    );
  }
}
