import fs from 'node:fs';
import type { IConstruct } from 'constructs';
import { explainProgram } from '../analysis/explain/explain';
import { graphOf } from '../analysis/graph';
import type { StagedProgram } from '../analysis/stage';
import { StagecraftError } from '../diagnostics/diagnostic';
import type { Value } from '../expr/values/value';
import type { GivenVariables } from '../frontend/hcl/variable-values';
import type { Insight } from '../manifest/insight';
import type { Program } from '../program/program';
import { simulateOnRequest, type SimulationRequest } from '../simulate/command';
import { analyse } from './analyse';
import { GIVEN_VARIABLE, SIMULATE_VARIABLE } from './handover';

/** What `explain` and `graph` show: the program as it is emitted, or as it is with the variables that were given. */
export function insightOf(app: IConstruct, emitted: StagedProgram): Insight {
  const file = process.env[GIVEN_VARIABLE];
  const given = file ? (JSON.parse(fs.readFileSync(file, 'utf8')) as GivenVariables) : undefined;
  const program = given ? analyse(app, { variablesOf: (lowered) => valuesFor(lowered, given) }) : emitted;
  return { explanations: explainProgram(program), blocks: graphOf(program) };
}

export function simulationOf(program: StagedProgram): string {
  const request = JSON.parse(fs.readFileSync(process.env[SIMULATE_VARIABLE] ?? '', 'utf8')) as SimulationRequest;
  return simulateOnRequest(program, request);
}

function valuesFor({ stacks }: Program, given: GivenVariables): Map<string, Value> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An app with no module loads no HCL parser.
  const reader = require('../frontend/hcl/variable-values') as typeof import('../frontend/hcl/variable-values');
  const declared = stacks.flatMap(({ variables }) => variables);
  const problems = reader.checkGiven(given, declared);
  if (problems.length > 0) throw new StagecraftError(problems);
  return reader.finalValues(
    stacks.flatMap(({ record, variables }) =>
      reader.readAssignments(variables, [reader.filesOfStack(record.name, record.varFiles), given], undefined),
    ),
  );
}
