import chunk from 'lodash/chunk';
import range from 'lodash/range';
import { Stack } from 'stagecraft';
import type { App } from 'stagecraft';
import { synthesize, synthesizeInto, type Build } from '../support/apps';
import { isFullRun, onEachEngine, scratchDirectory } from '../support/engines';
import { buildProgram, randomProgram, variablesOf } from '../support/random-programs';
import type { RandomProgram, RepeatStep, Step, Term } from '../support/random-programs';
import { applyAndRecord, expectSimulationToMatch, FEEDS, type Applied } from '../support/real-apply';

const FIRST_SEED = Number(process.env.STAGECRAFT_TEST_SEED ?? 1);
const PROGRAMS = range(FIRST_SEED, FIRST_SEED + 100).map((seed) => randomProgram(seed));
/** Terraform's apply is about ten times slower. */
const BATCHES = {
  tofu: chunk(PROGRAMS, 25).slice(0, isFullRun ? undefined : 1),
  terraform: [PROGRAMS.slice(0, isFullRun ? 10 : 5)],
};

function together(programs: RandomProgram[]): Build {
  return (main, app) => {
    const stacks = [main, new Stack(app, 'reader')];
    for (const program of programs) buildProgram(program, stacks);
  };
}

onEachEngine('random programs', (engine) => {
  const titled = BATCHES[engine.name].map((batch) => [batch[0]!.name, batch.at(-1)!.name, batch] as const);

  describe.each(titled)('%s to %s', (_first, _last, programs) => {
    const passedTo = (at: number) => Object.assign({}, ...programs.map((program) => variablesOf(program)[at]));
    const variables = { main: passedTo(0), reader: passedTo(1) };
    let app: App;
    let applied: Applied;

    beforeAll(() => {
      const assembly = synthesizeInto(scratchDirectory(), (main, built) => together(programs)(main, (app = built)));
      applied = applyAndRecord(engine, assembly, variables);
    });

    test.each(FEEDS)('are simulated as they are applied, with %s', (feed) => {
      expectSimulationToMatch(app, applied, feed, variables);
    });

    test('create instances in both stacks', () => {
      for (const { instances } of Object.values(applied)) expect(instances.length).toBeGreaterThan(programs.length);
    });

    if (engine.name === 'tofu') {
      test('create instances in a third stage, and with escaped keys', () => {
        const instances = Object.values(applied).flatMap((stack) => stack.instances);
        expect(instances.map(({ stage }) => stage)).toEqual(expect.arrayContaining([1, 2, 3]));
        expect(instances.map(({ index }) => index)).toContainEqual(expect.stringContaining('%2F'));
      });
    }
  });
});

describe('the random programs', () => {
  const isRepeat = (step: Step): step is RepeatStep => 'body' in step;
  const chainsIn = (steps: Step[], outer: RepeatStep[] = []): RepeatStep[][] =>
    steps.filter(isRepeat).flatMap((step) => [[...outer, step], ...chainsIn(step.body, [...outer, step])]);
  const partsOf = (term: Term): Term[] => [term, ...('operands' in term ? term.operands.flatMap(partsOf) : [])];
  const readsOf = (term: Term) => partsOf(term).flatMap((part) => ('read' in part ? [part.read] : []));
  /** `r3.list` is an `r.list`. */
  const kindOfRead = (read: string) => read.replace(/\d+/, '');
  const expectAll = (found: unknown[], wanted: unknown[]) =>
    expect([...new Set(found)]).toEqual(expect.arrayContaining(wanted));

  const KINDS = ['count', 'forEach', 'when'];
  const chains = PROGRAMS.flatMap((program) => chainsIn(program.stacks.flat()));
  const repeats = chains.map((chain) => chain.at(-1)!);
  const countsOf = (program: RandomProgram) =>
    synthesize(together([program])).manifest.stacks.flatMap((stack) => stack.counts);

  test('are plain data, fixed by the seed', () => {
    expect(JSON.parse(JSON.stringify(PROGRAMS[0]))).toStrictEqual(randomProgram(FIRST_SEED));
  });

  test('nest three repeats in every order', () => {
    const orders = KINDS.flatMap((a) => KINDS.flatMap((b) => KINDS.map((c) => `${a},${b},${c}`)));
    expectAll(
      chains.map((chain) => chain.map(({ kind }) => kind).join()),
      orders,
    );
  });

  test('repeat over every kind of collection, with claims and limits', () => {
    expectAll(
      repeats.map(({ over }) => over),
      ['map', 'list', 'set', 'keyed list'],
    );
    expectAll(
      repeats.map(({ max }) => max),
      [5, undefined],
    );
    const operations = repeats
      .flatMap(({ source }) => partsOf(source))
      .map((part) => 'operation' in part && part.operation);
    expectAll(operations, ['assumeLength', 'assumeNoCommas']);
  });

  test('have conditions that differ by instance', () => {
    const reads = repeats.filter(({ kind }) => kind === 'when').flatMap(({ source }) => readsOf(source));
    expectAll(reads.map(kindOfRead), ['c.index', 'f.item']);
  });

  test('repeat over late lists of zero to five items', () => {
    const lengths = PROGRAMS.flatMap(({ stacks }) => {
      const reads = chainsIn(stacks.flat()).flatMap((chain) => readsOf(chain.at(-1)!.source));
      return stacks.flat().flatMap((step) => {
        const isRead = step.kind === 'resource' && reads.includes(`${step.id}.list`);
        return isRead && 'constant' in step.input.list ? [(step.input.list.constant as string[]).length] : [];
      });
    });
    expectAll(lengths, range(6));
  });

  test('feed repeats from every kind of source in another stack', () => {
    const reads = PROGRAMS.flatMap(({ stacks: [first, second] }) =>
      chainsIn(second!)
        .flatMap((chain) => readsOf(chain.at(-1)!.source))
        .filter((read) => first!.some(({ id }) => id === read.split('.')[0])),
    );
    expectAll(reads.map(kindOfRead), ['v', 'r.list', 'c.length', 'c.map', 'f.length', 'f.map', 'w.length', 'w.map']);
  });

  test('have each kind of repeat in each class', () => {
    const classes = KINDS.flatMap((kind) => ['synth', 'plan', 'upstream', 'apply'].map((known) => `${kind} ${known}`));
    expectAll(
      PROGRAMS.flatMap(countsOf).map(({ kind, known }) => `${kind} ${known}`),
      classes,
    );
  });
});
