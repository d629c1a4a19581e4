/** The command has printed why it failed, and only the exit code is left to give. */
export class ReportedFailure extends Error {
  constructor(readonly exitCode = 1) {
    super('The command failed.');
  }
}
