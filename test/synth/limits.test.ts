import { App, count, Stack, TerraformData, token } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import { CASES, NAMES_THE_LIMIT } from '../../bench/programs/limits';
import { synthesize } from '../support/apps';
import { scratchDirectory } from '../support/engines';

test.each(Object.keys(CASES))('%s is refused with its line and the limit', (name) => {
  const run = () => {
    const app = new App({ outdir: scratchDirectory() });
    const stack = new Stack(app, 'main');
    const given = CASES[name](stack);
    return given ? simulate(stack, { given }) : app.synth();
  };
  const diagnostic = {
    source: expect.stringMatching(/^bench\/programs\/limits\.js:\d+$/),
    message: expect.stringMatching(NAMES_THE_LIMIT),
  };
  expect(run).toThrow(expect.objectContaining({ diagnostics: [expect.objectContaining(diagnostic)] }));
});

describe('loops that only look too large', () => {
  const list = token(Array.from({ length: 200 }, (_, i) => i));
  const valueOf = (n) =>
    synthesize((stack) => count(stack, 'c', n, (scope) => new TerraformData(scope, 'x'))).count('main/c').value;

  test('an inner loop that does not read the outer item runs once', () => {
    const sums = list.map((a) => list.map((b) => list.map((c) => c.plus(1)).length.plus(b)).length.plus(a));
    expect(valueOf(sums.length)).toBe(200);
  });

  test('an inner loop behind a filter runs only for the items that pass', () => {
    const few = list.filter((a) => a.lessThan(2));
    expect(valueOf(few.map((a) => list.map((b) => list.map((c) => a.plus(b).plus(c)))).length)).toBe(2);
  });
});
