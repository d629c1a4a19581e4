import path from 'node:path';
import { scratchDirectory } from '../support/engines';
import { REPOSITORY, run, writeFiles } from '../support/project';

test.each([
  ['all is well', { numPassedTests: 5 }, ['0', '0'], '5 passed, 0 failed'],
  ['tests fail', { numPassedTests: 3, numFailedTests: 2 }, ['1', '0'], '3 passed, 2 failed'],
  ['a test is skipped', { numPassedTests: 4, numPendingTests: 1 }, ['0', '0'], '4 passed, 1 failed'],
  ['a file does not load', { numPassedTests: 4, numRuntimeErrorTestSuites: 1 }, ['1', '0'], '4 passed, 1 failed'],
  ['another check fails', { numPassedTests: 5 }, ['0', '2'], '5 passed, 1 failed'],
  ['jest does not start', undefined, ['1', '0'], '0 passed, 1 failed'],
])('the last line of CI when %s', (_, report, exitCodes, line) => {
  const directory = writeFiles(scratchDirectory(), report ? { 'report.json': JSON.stringify(report) } : {});
  const script = path.join(REPOSITORY, 'scripts/count-results.js');
  const { status, stdout } = run(directory, 'node', [script, path.join(directory, 'report.json'), ...exitCodes]);
  expect([status, stdout.trim().split('\n').at(-1)]).toEqual([line.endsWith(' 0 failed') ? 0 : 1, line]);
});
