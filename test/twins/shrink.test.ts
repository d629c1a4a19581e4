import { seriesOf, type Step } from './model/series';
import { shrink } from './shrink';

/** Stands for a fault that needs a replaced producer, and a repeat that was over two of its items. */
function hasFault(steps: Step[]) {
  const [before, after] = steps.slice(-2).map(({ program }) => program.blocks);
  return (after ?? []).some(({ repeat }) => {
    const [old, now] = [before!, after!].map((blocks) => blocks.find(({ name }) => name === repeat?.sources[0]));
    return old && now && old.version < now.version && (old.items?.length ?? 0) > 1;
  });
}

const failing = Array.from({ length: 100 }, (_, seed) => seriesOf(seed, 'modules')).find(
  (steps) => steps.length > 4 && steps[0]!.program.blocks.length > 5 && hasFault(steps),
)!;

test('a failure is shrunk to what causes it', async () => {
  const steps = await shrink(failing, async (candidate) => hasFault(candidate));

  expect(hasFault(steps)).toBe(true);
  expect(steps.map(({ program }) => program.blocks.length)).toEqual([2, 2]);
  for (const { program, mishap } of steps) {
    expect(mishap).toBeUndefined();
    expect(program.blocks).toMatchObject([
      { home: 0, uses: [] },
      { home: 0, uses: [] },
    ]);
  }
  expect(steps[0]!.program.blocks[0]!.items).toHaveLength(2);
});

test('the tries are bounded, and a series that cannot be shrunk is kept', async () => {
  const fails = jest.fn(async () => false);
  expect(await shrink(failing, fails, 5)).toBe(failing);
  expect(fails).toHaveBeenCalledTimes(5);
});
