import { REPEATS } from './model/program';
import { FORMS, seriesOf } from './model/series';

const SEEDS = Array.from({ length: 190 }, (_, index) => index + 1);

test('a seed gives the same series each time, and the same edits in every form', () => {
  expect(seriesOf(7, 'modules')).toEqual(seriesOf(7, 'modules'));
  const [first, ...others] = FORMS.map((form) => seriesOf(7, form).map(({ edits, mishap }) => ({ edits, mishap })));
  for (const other of others) expect(other).toEqual(first);
});

test('the seeds of a long run make small programs with every kind of repeat, edit and mishap', () => {
  const steps = SEEDS.flatMap((seed) => seriesOf(seed, 'modules'));
  const blocks = steps.flatMap(({ program }) => program.blocks);
  const sizes = steps.map(({ program }) => program.blocks.length);

  expect([Math.min(...sizes), Math.max(...sizes)]).toEqual([3, 7]);
  expect(new Set(blocks.flatMap(({ repeat }) => repeat?.kind ?? []))).toEqual(new Set(Object.keys(REPEATS)));
  expect(new Set(blocks.flatMap(({ uses }) => uses.map(({ how }) => how))).size).toBe(4);
  expect(new Set(steps.flatMap(({ mishap }) => mishap?.kind ?? [])).size).toBe(4);
  expect(new Set(steps.map(({ program }) => program.form))).toEqual(new Set(['modules', 'ts-modules']));
  expect(steps.flatMap(({ edits }) => edits)).toEqual(
    expect.arrayContaining([
      ...['updated', 'replaced', 'tainted', 'moved', 'removed', 'rekeyed'].map((edit) => `producer ${edit}`),
      ...['grow', 'shrink', 'swap'].map((edit) => `items ${edit}`),
    ]),
  );
});
