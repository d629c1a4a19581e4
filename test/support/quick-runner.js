// Runs one file for `npm run test:quick`. There a skipped test is one that needs an engine, and is no part of the run.
const runFile = require('jest-circus/runner').default;

/** jest fails a file with no result at all. It counts this one nowhere. */
const NOTHING_TO_RUN = { title: 'holds only tests that need an engine', ancestorTitles: [], status: 'disabled' };

module.exports = async function runWithoutSkipped(...args) {
  const result = await runFile(...args);
  if (result.numPendingTests === 0) return result;
  const ran = result.testResults.filter(({ status }) => status !== 'pending');
  const testResults = ran.length > 0 ? ran : [{ ...result.testResults[0], ...NOTHING_TO_RUN }];
  return { ...result, testResults, numPendingTests: 0, skipped: false };
};
