import { ignoreClosedPipes } from './terminal';
import { runProgram } from './program';

ignoreClosedPipes();
void runProgram(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
