// `npm run test:twins`: compares staged deploys of random programs with their twins.
import os from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { findEngines, findOldestTofu } from '../support/toolchain';
import { FORMS, seriesOf } from './model/series';
import { describeComparison, describeFaults } from './report/describe';
import { keep, readKept } from './report/keep';
import { minimalCase } from './report/minimal';
import { Summary } from './report/summary';
import { shellWord } from './run/process';
import { outcomeOf, runSeries } from './run/steps';

const ENGINES = ['tofu-1.9', 'tofu', 'terraform'];

interface Options {
  comparisons: number;
  seed: number;
  step?: number;
  engine?: string;
  form?: (typeof FORMS)[number];
  jobs: number;
  shrink?: boolean;
  keep?: string;
  replay?: string[];
  sanity?: boolean;
  verbose?: boolean;
}

function wholeNumber(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const options = new Command('npm run test:twins --')
  .option('--comparisons <n>', 'how many to make', wholeNumber, 1000)
  .option('--seed <n>', 'the first seed; each series takes the next', wholeNumber, 1)
  .option('--step <n>', 'report only this step of the first seed, in full', wholeNumber)
  .option('--engine <name>', `${ENGINES.join(', ')} or a path (default: all three in turn)`)
  .addOption(new Option('--form <name>', 'only this form').choices(FORMS))
  .option('--jobs <n>', 'how many series run side by side', wholeNumber, os.availableParallelism())
  .option('--shrink', 'print the first failure of each series as a small case')
  .option('--keep <folder>', 'leave each failure there, with its files, state and logs')
  .option('--replay <folders...>', 'make the comparisons that --keep left again')
  .option('--sanity', 'put the bare engine in the place of synth, to test this test')
  .option('--verbose', 'print the operations of each failure')
  .parse()
  .opts<Options>();

/** npm runs a script in the package's folder. */
const fromUser = (file: string) => path.resolve(process.env.INIT_CWD ?? '.', file);

function pathOfEngine(name: string) {
  if (!ENGINES.includes(name)) return fromUser(name);
  const found = name === 'tofu-1.9' ? findOldestTofu() : findEngines().find((engine) => engine.name === name)?.path;
  if (!found) throw new Error(`Cannot find ${name}. Put micromamba on PATH, or choose another with --engine.`);
  return found;
}

async function runSeed(seed: number, engines: Map<string, string>, summary: Summary) {
  const [name, engine] = [...engines][seed % engines.size]!;
  const form = options.form ?? FORMS[Math.floor(seed / engines.size) % FORMS.length]!;
  const setup = { engine, isSanityRun: options.sanity };
  const steps = seriesOf(seed, form).slice(0, (options.step ?? Infinity) + 1);
  const flags = `--seed ${seed} --engine ${shellWord(name)} --form ${form}${options.sanity ? ' --sanity' : ''}`;
  let mayShrink = options.shrink;

  try {
    for await (const comparison of runSeries(steps, setup)) {
      const { index, kind, twin } = comparison;
      if (index < (options.step ?? 0)) continue;
      summary.add(comparison, name);
      const outcome = outcomeOf(comparison);
      const command = `npm run test:twins -- ${flags} --step ${index}`;
      const isFailure = outcome === 'differed';

      if (outcome === 'no twin') console.log(`${command}  # no twin: ${twin.errors[0]!.slice(0, 100)}`);
      if (isFailure) console.log(`${command}  # ${describeFaults(comparison)}`);
      if (options.step !== undefined || (isFailure && options.verbose))
        console.log(`${describeComparison(comparison)}\n`);
      if (options.keep && (isFailure || options.step !== undefined)) {
        const folder = [seed, index, ...(kind === 'rerun' ? [kind] : []), form, path.basename(name)].join('-');
        keep(path.join(fromUser(options.keep), folder), comparison, engine);
      }
      if (isFailure && mayShrink) {
        mayShrink = false;
        console.log(`${await minimalCase(steps, comparison, setup)}\n`);
      }
      if (summary.comparisons >= options.comparisons) break;
    }
  } catch (thrown) {
    process.exitCode = 1;
    console.log(`npm run test:twins -- ${flags} --step ${steps.length - 1}  # the test itself failed`);
    console.log(thrown);
    return false;
  }
  return true;
}

async function runSeeds() {
  const engines = new Map((options.engine ? [options.engine] : ENGINES).map((name) => [name, pathOfEngine(name)]));
  const summary = new Summary();
  if (options.step !== undefined) {
    await runSeed(options.seed, engines, summary);
  } else {
    let [seed, breakdowns] = [options.seed, 0];
    const work = async () => {
      while (summary.comparisons < options.comparisons && breakdowns < 5)
        if (!(await runSeed(seed++, engines, summary))) breakdowns++;
    };
    await Promise.all(Array.from({ length: Math.max(1, options.jobs) }, work));
    console.log(`${summary.text(process.uptime())} Seeds ${options.seed} to ${seed - 1}.`);
  }
  if (summary.differed > 0) process.exitCode = 1;
}

async function replay(folders: string[]) {
  for (const folder of folders) {
    const { engine, step, start } = readKept(fromUser(folder));
    const setup = { engine: options.engine ? pathOfEngine(options.engine) : engine, isSanityRun: options.sanity };
    for await (const comparison of runSeries([step], setup, { start })) {
      const outcome = outcomeOf(comparison);
      console.log(`${folder}: ${outcome}`);
      if (outcome === 'differed' || options.verbose) console.log(`${describeComparison(comparison)}\n`);
      if (outcome !== 'differed') continue;
      process.exitCode = 1;
      const name = `${path.basename(folder)}${comparison.kind === 'rerun' ? '-rerun' : ''}`;
      if (options.keep) keep(path.join(fromUser(options.keep), name), comparison, setup.engine);
    }
  }
}

(options.replay ? replay(options.replay) : runSeeds()).catch((thrown: Error) => {
  console.error(thrown.message);
  process.exitCode = 2;
});
