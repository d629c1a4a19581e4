import path from 'node:path';
import { refuse } from '../../diagnostics/diagnostic';
import { parseExact, stringifyExact } from '../../manifest/exact-json';
import type { SimulationReport, SimulationRequest } from '../../simulate/command';
import { synthesizeWithSimulation } from '../app/synthesize';
import { formatInstances } from '../instance-tree';
import { givenVariables, type AppOptions, type VariableOptions } from '../options';
import { colorsOf, printDiagnostics, printResult } from '../terminal';

export interface SimulateCommandOptions extends AppOptions, VariableOptions {
  readonly dir?: string;
  readonly given?: readonly string[];
  readonly state?: readonly string[];
  readonly echo?: boolean;
  readonly modules: boolean;
  readonly args?: boolean;
  readonly json?: boolean;
}

/** A key in the address may hold an equals sign. */
const ADDRESS_AND_VALUE = /^((?:[^="]|"(?:[^"\\]|\\.)*")+)=(.*)$/s;
const STACK_AND_FILE = /^([^=/\\]+)=(.+)$/s;

export async function simulate(stack: string | undefined, options: SimulateCommandOptions): Promise<void> {
  const request: SimulationRequest = {
    stack,
    ...givenVariables(options),
    given: (options.given ?? []).map(pairIn),
    state: statesIn(options.state ?? []),
    echo: options.echo ?? false,
    modules: options.modules,
  };
  const text =
    options.dir === undefined ? await synthesizeWithSimulation(options, request) : ofRoot(options.dir, request);
  const { stacks, warnings } = parseExact(text) as SimulationReport;
  printDiagnostics(warnings);
  if (!options.json) {
    printResult(formatInstances(stacks, options.args ?? false, colorsOf(process.stdout)));
    return;
  }
  const isOne = options.dir !== undefined || stack !== undefined;
  const outputs = isOne ? stacks[0]?.outputs : Object.fromEntries(stacks.map((one) => [one.name, one.outputs]));
  printResult(stringifyExact({ instances: stacks.flatMap(({ instances }) => instances), outputs, warnings }, 2));
}

function ofRoot(folder: string, request: SimulationRequest): string {
  if (request.stack !== undefined) refuse('A plain root has no stacks.', `Leave out "${request.stack}".`);
  const { loadRoot } = require('../../simulate/root') as typeof import('../../simulate/root');
  const { simulateOnRequest } = require('../../simulate/command') as typeof import('../../simulate/command');
  const { directory, program } = loadRoot(folder);
  return simulateOnRequest(program, request, directory);
}

function pairIn(text: string): [string, string] {
  const [, address, json] = ADDRESS_AND_VALUE.exec(text) ?? [];
  if (address === undefined || json === undefined)
    refuse(
      '--given takes an address, an equals sign and a value in JSON.',
      `Write it as --given 'aws_vpc.main.id="vpc-1"'.`,
    );
  return [address.trim(), json];
}

function statesIn(flags: readonly string[]): SimulationRequest['state'] {
  const [only, another] = flags;
  if (only === undefined) return undefined;
  if (another === undefined && !STACK_AND_FILE.test(only)) return path.resolve(only);
  return Object.fromEntries(
    flags.map((flag) => {
      const [, stack, file] = STACK_AND_FILE.exec(flag) ?? [];
      if (stack === undefined || file === undefined)
        refuse('With more than one --state, each must name its stack.', 'Write each as --state <stack>=<file>.');
      return [stack, path.resolve(file)];
    }),
  );
}
