import { Command, CommanderError, Option } from 'commander';
import { error, StagecraftError, type Diagnostic } from '../diagnostics/diagnostic';
import { printableLines } from '../diagnostics/printable';
import { DEBUG_VARIABLE } from '../synth/handover';
import type { CheckCommandOptions } from './commands/check';
import type { GraphOptions } from './commands/graph';
import { synth, type SynthOptions } from './commands/synth';
import { engineOption, toCount, withApproval, withEngineOptions, withPlanOptions } from './deploy/options';
import { withRoundOptions, withStateOptions, type EngineOptions } from './deploy/options';
import { checkEngineArguments, REFRESH_ONLY } from './engine-arguments';
import { refuseHabits } from './habits';
import { collect, withAppOption, withAppOptions, withVariableOptions, type AppOptions } from './options';
import { ReportedFailure } from './reported-failure';
import { printDiagnostics, printJson } from './terminal';

const EXIT = { success: 0, failure: 1, wrongUsage: 2 } as const;
const FIXED_BY_A_SAVED_PLAN = ['replace', 'dependents', 'upgrade', 'refreshOnly', 'exclusively'];
const MAY_HOLD_A_SECRET = /^--(var|given|backend-config|from-config)(=|$)/;

const HELP_FOOTER = `
Examples:
  synth                          run the "app" of cdk.json and write cdk.out
  synth --app main.ts            the same, with no cdk.json
  synth -c env=prod -c zones=3   give values to node.tryGetContext()
  synth --json                   print the manifest, for a script
  synth deploy --dir infra/      stage an existing Terraform root
  synth plan --markdown          show what a deploy would do, for a pull request
  synth engine net -- state list run the engine in a stack

Environment:
  CDK_OUTDIR         the output folder, unless the App or --output names one
  CDK_CONTEXT_JSON   context, as a JSON object
  ${DEBUG_VARIABLE}   set to 1 to see the stack trace of a failure

Exits 0 on success, 1 on failure and 2 on wrong usage.`;

/** Each command's work is in its own file under commands/. All but the default one are loaded only when they run. */
function defineProgram(planArgs: readonly string[] | undefined): Command {
  const { version } = require('../../package.json') as { version: string };
  const program = new Command('synth')
    .description('Runs a Stagecraft app, writes its configuration for OpenTofu or Terraform, and shows the stages.')
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', HELP_FOOTER)
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .hook('preAction', (_, command) => checkEngineArguments(command, planArgs ?? []))
    .enablePositionalOptions();

  withAppOptions(program)
    .option('--json', 'print one JSON document instead of the summary')
    .addOption(new Option('-w, --watch', 'synthesize again after each change').conflicts('json'))
    .usage('[command] [options]')
    .argument('[unknown...]')
    .action(async ([unknown]: string[], options: SynthOptions) => {
      if (unknown !== undefined) program.error(`error: unknown command '${unknown}'`);
      if (options.watch) await (require('./commands/watch') as typeof import('./commands/watch')).watch(options);
      else await synth(options);
    });

  withAppOption(program.command('check'))
    .description('find type errors and misused tokens, without running the app')
    .option('--json', 'print one JSON document')
    .action((_: unknown, command: Command) => {
      (require('./commands/check') as typeof import('./commands/check')).check(
        command.optsWithGlobals<CheckCommandOptions>(),
      );
    });

  withVariableOptions(withAppOptions(program.command('explain')))
    .description('say why each count is known when it is, and what would remove a stage')
    .argument('[path]', 'only the counts at or below this construct path or address')
    .option('--all', 'show every count in full, those inside modules too')
    .addOption(rootOption())
    .option('--json', 'print one JSON document')
    .action((path: string | undefined, _: unknown, command: Command) =>
      (require('./commands/explain') as typeof import('./commands/explain')).explain(path, optionsOf(command)),
    );

  withVariableOptions(withAppOptions(program.command('simulate')))
    .description('list every instance and output, with no engine, provider or network')
    .argument('[stack]', 'only this stack')
    .addOption(rootOption())
    .option('--given <address=json>', 'give the value of an attribute; may be repeated', collect)
    .option(
      '--state <file>',
      'take late values from a state file; for several stacks, repeat it as stack=file',
      collect,
    )
    .option('--echo', 'make the output of each terraform_data its input')
    .addOption(new Option('--no-modules', "do not look inside an app's modules").conflicts('dir'))
    .option('--args', 'show the arguments of each instance too')
    .option('--json', 'print one JSON document')
    .action((stack: string | undefined, _: unknown, command: Command) =>
      (require('./commands/simulate') as typeof import('./commands/simulate')).simulate(stack, optionsOf(command)),
    );

  withAppOptions(program.command('graph'))
    .description('draw the stacks and their stages')
    .addOption(new Option('--format <format>', 'what to print').choices(['svg', 'mermaid', 'dot']).default('svg'))
    .option(
      '--max-boxes <n>',
      'collapse constructs until the picture has at most this many boxes (default: 40)',
      toCount,
    )
    .action((_: unknown, command: Command) =>
      (require('./commands/graph') as typeof import('./commands/graph')).graph(optionsOf<GraphOptions>(command)),
    );

  program
    .command('get')
    .description('write typed classes for the "providers" and "modules" of cdk.json')
    .addOption(engineOption())
    .option('--force', 'fetch and write them again, though cdk.json has not changed')
    .option('--json', 'print one JSON document')
    .action((_: unknown, command: Command) =>
      (require('./commands/get') as typeof import('./commands/get')).get(command.optsWithGlobals()),
    );

  program
    .command('init')
    .description('start a project in this folder, overwriting nothing')
    .option('--json', 'print one JSON document')
    .action((_: unknown, command: Command) =>
      (require('./commands/init') as typeof import('./commands/init')).init(command.optsWithGlobals()),
    );

  program
    .command('convert')
    .description('write a TypeScript project for an HCL root, on the same state')
    .argument('<root>', 'the folder of the .tf files, which is never changed')
    .requiredOption('--to <folder>', 'the folder for the project; it must be empty or not exist')
    .option('--constructs', 'turn local modules into construct classes, and move their objects')
    .addOption(engineOption())
    .option('--backend-config <key=value or file>', 'for reading the state with --constructs; may be repeated', collect)
    .option('--json', 'print one JSON document')
    .action((root: string, _: unknown, command: Command) =>
      (require('./commands/convert') as typeof import('./commands/convert')).convert(root, command.optsWithGlobals()),
    );

  const withStacks =
    (run: () => (stacks: string[], options: EngineOptions) => Promise<void>) =>
    (stacks: string[], _: unknown, command: Command) => {
      const options = optionsOf<EngineOptions>(command);
      const takesFlag = command.options.some(({ long }) => long === '--refresh-only');
      const others = planArgs?.filter((arg) => !(takesFlag && REFRESH_ONLY.test(arg)));
      const refreshOnly = options.refreshOnly ?? others?.length !== planArgs?.length;
      return run()(stacks, { ...options, refreshOnly, planArgs: others });
    };
  withRoundOptions(program.command('plan'))
    .description('show what a deploy would do, the work that must wait included')
    .option('--out <file>', 'save the next round of each stack that is ready, for deploy --plan')
    .option('--detailed-exitcode', 'exit 2 if there are changes or waiting work')
    .addOption(new Option('--markdown', 'print Markdown, for a pull request').conflicts('json'))
    .action(withStacks(() => (require('./commands/plan') as typeof import('./commands/plan')).plan));
  withApproval(withRoundOptions(program.command('deploy')))
    .addOption(
      new Option('--plan <file>', 'apply exactly what plan --out saved, without asking').conflicts(
        FIXED_BY_A_SAVED_PLAN,
      ),
    )
    .hook('preAction', (command) => {
      if (command.opts().plan !== undefined && command.args.length > 0)
        command.error('error: a saved plan has its own stacks, so name them to synth plan instead');
    })
    .description('apply every stage, each with a plan to approve')
    .action(withStacks(() => (require('./commands/deploy') as typeof import('./commands/deploy')).deploy));
  withApproval(withPlanOptions(program.command('destroy')))
    .description('destroy the stacks, last first')
    .action(withStacks(() => (require('./commands/destroy') as typeof import('./commands/destroy')).destroy));
  withEngineOptions(program.command('output'))
    .description('print the outputs of deployed stacks')
    .addOption(new Option('--raw <name>', 'print one value with nothing around it, sensitive or not').conflicts('json'))
    .option('--show-sensitive', 'print sensitive values too')
    .action(withStacks(() => (require('./commands/output') as typeof import('./commands/output')).output));

  withStateOptions(program.command('engine'))
    .description('run a command of the engine in a stack, with its state and its variables')
    .usage('[stack] [options] -- <arguments of the engine>')
    .argument('[stack...]', 'the stack, unless there is only one')
    .action(([stack, another]: string[], _: unknown, command: Command) => {
      if (!planArgs?.length || another !== undefined)
        command.error("error: put the engine's arguments after two dashes, as in: synth engine net -- state list");
      const options = { ...optionsOf<EngineOptions>(command), planArgs };
      return (require('./commands/engine') as typeof import('./commands/engine')).engine(stack, options);
    });

  const state = program.command('state').description('move, recover or forget the state of a stack');
  const stateCommand = (name: keyof typeof import('./commands/state'), description: string): Command =>
    withStateOptions(state.command(name))
      .description(description)
      .argument('[stack]', 'the stack, unless there is only one')
      .action((stack: string | undefined, _: unknown, command: Command) =>
        (require('./commands/state') as typeof import('./commands/state'))[name](stack, optionsOf(command)),
      );
  stateCommand('move', "move a stack's earlier state to its present backend, which must be empty")
    .option('--from <name or file>', "the stack's former name, a location as a message gave it, or a state file")
    .option('--from-config <key=value or file>', 'a setting of the old backend; may be repeated', collect);
  stateCommand('recover', 'upload the state that an apply could not write to the backend').option(
    '--force',
    "write the state even if that may undo another run's work",
  );
  stateCommand('forget', 'stop reporting a state that a stack has left behind; no state is changed');

  pointToHelp(program, 'synth');
  return program;
}

function pointToHelp(command: Command, typed: string): void {
  const fix = `Run ${typed} --help to see the options.`;
  command.showHelpAfterError(fix).exitOverride((thrown) => {
    throw Object.assign(thrown, { fix });
  });
  for (const inner of command.commands) pointToHelp(inner, `${typed} ${inner.name()}`);
}

/** `pointToHelp` gives each of commander's errors its fix. */
const isWrongUsage = (thrown: unknown): thrown is CommanderError & { readonly fix: string } =>
  thrown instanceof CommanderError;

const rootOption = (): Option =>
  new Option('--dir <folder>', 'a plain Terraform root, in place of an app').conflicts(['app', 'output', 'context']);

/** Each command has its own default for a negated flag, which would beat the one that was given. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- It names the flags, as commander's own does.
function optionsOf<Options extends AppOptions>(command: Command): Options {
  const options = command.optsWithGlobals<Options>();
  return { ...options, check: options.check && command.opts<AppOptions>().check };
}

/** Resolves to the exit code. */
export async function runProgram(args: readonly string[]): Promise<number> {
  const [own, planArgs] = args.includes('--')
    ? [args.slice(0, args.indexOf('--')), args.slice(args.indexOf('--') + 1)]
    : [args];
  // Other users of the machine can read this process's arguments, which may hold a secret.
  if (planArgs ?? own.some((arg) => MAY_HOLD_A_SECRET.test(arg))) process.title = 'synth';
  try {
    const program = defineProgram(planArgs);
    refuseHabits(program, own);
    await program.parseAsync(own, { from: 'user' });
    return EXIT.success;
  } catch (thrown) {
    if (thrown instanceof ReportedFailure) return thrown.exitCode;
    const isUsage = isWrongUsage(thrown);
    if (isUsage && thrown.exitCode === 0) return EXIT.success;

    const diagnostics = diagnose(thrown);
    // Commander has printed its own message.
    if (!isUsage) printDiagnostics(diagnostics);
    // From the raw arguments, since wrong usage stops the parser before it has read them all.
    if (own.includes('--json')) {
      printJson({
        errors: diagnostics.filter(({ severity }) => severity === 'error'),
        warnings: diagnostics.filter(({ severity }) => severity === 'warning'),
      });
    }
    return isUsage ? EXIT.wrongUsage : EXIT.failure;
  }
}

function diagnose(thrown: unknown): readonly Diagnostic[] {
  if (StagecraftError.is(thrown)) return thrown.diagnostics;
  if (isWrongUsage(thrown)) return [error(undefined, thrown.message.replace(/^error: /, ''), thrown.fix)];
  const stack = process.env[DEBUG_VARIABLE] ? (thrown as Error).stack?.split('\n') : undefined;
  const fix = `Run it again with ${DEBUG_VARIABLE}=1. If the cause is not on your machine, report it with that output.`;
  return [error(undefined, `synth failed unexpectedly: ${String(thrown)}`, fix, stack)];
}
