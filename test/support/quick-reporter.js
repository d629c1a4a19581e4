// In `npm run test:quick` a skipped test is one that needs an engine, and is no part of the run.
// This goes before jest's own reporters, and takes those tests out of what they are given.
module.exports = class WithoutSkipped {
  onTestFileResult(_test, file, totals) {
    if (file.skipped) {
      totals.numPendingTestSuites--;
      totals.numTotalTestSuites--;
    }
    totals.numPendingTests -= file.numPendingTests;
    totals.numTotalTests -= file.numPendingTests;
    file.numPendingTests = 0;
    file.testResults = file.testResults.filter(({ status }) => status !== 'pending');
  }
};
