// Prints the last line of a CI run from jest's report and the exit codes of the other steps.
// Usage: count-results.js <report.json> <exit code of the tests> <exit code of each check>...
const fs = require('node:fs');

const [reportFile, testExitCode, ...checkExitCodes] = process.argv.slice(2);
const report = fs.existsSync(reportFile) ? JSON.parse(fs.readFileSync(reportFile, 'utf8')) : {};
const { numPassedTests = 0, numFailedTests = 0, numRuntimeErrorTestSuites = 0 } = report;
const skipped = (report.numPendingTests ?? 0) + (report.numTodoTests ?? 0);

const failedTests = Math.max(numFailedTests + numRuntimeErrorTestSuites, testExitCode === '0' ? 0 : 1);
const failed = failedTests + skipped + checkExitCodes.filter((code) => code !== '0').length;

if (skipped > 0) console.log(`${skipped} skipped, which counts as failed`);
console.log(`${numPassedTests} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
