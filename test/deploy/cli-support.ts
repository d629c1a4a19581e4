import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { runEngine, type Engine } from '../support/engines';
import { project, SYNTH, writeFiles } from '../support/project';

/** `sh` runs a command in the project as a resource is made. `gate` marks its arrival and waits for `<name>.open`. */
const PRELUDE = `const { App, Stack, TerraformData, Variable, Output, Fn, count } = require('stagecraft');
const app = new App();
const sh = (command, more) => ({ provisioners: [{ type: 'local-exec', command, workingDir: __dirname, ...more }] });
const gate = (name) => sh('touch ' + name + '.reached; until [ -e ' + name + '.open ] || [ ! -e app.js ]; do sleep 0.05; done');
`;

/** Two stages: `p`, then two of `c_x`. */
export const twoStages = ({ first = '{}', second = '{}', stack = '{}' } = {}) => `
const main = new Stack(app, 'main', ${stack});
const p = new TerraformData(main, 'p', { input: Fn.tolist(['a', 'b']) }, ${first});
const all = count(main, 'c', p.output.length, (scope, i) => new TerraformData(scope, 'x', { input: p.output.at(i) }, ${second}));
new Output(main, 'n', { value: all.length });`;
export const ALL = ['c_x[0]', 'c_x[1]', 'p'];

/** A user's project, driven through the built program. Its engine is a script that records each call. */
export class Workspace {
  readonly directory = project({ 'cdk.json': '{ "app": "app.js" }' });
  env: NodeJS.ProcessEnv = {};

  constructor(
    readonly engine: Engine,
    body: string,
  ) {
    this.app(body);
    const hook = `'${this.directory}'/before-"$1"`;
    this.script(
      'engine',
      `#!/bin/sh
echo "$*" >> '${this.file('calls')}'
if [ -e ${hook} ]; then mv ${hook} ${hook}.ran; sh ${hook}.ran >&2; fi
exec '${engine.path}' "$@"`,
    );
  }

  app(body: string) {
    this.write({ 'app.js': `${PRELUDE}${body}\napp.synth();\n` });
  }

  file = (name: string) => path.join(this.directory, name);
  has = (name: string) => fs.existsSync(this.file(name));
  read = (name: string) => fs.readFileSync(this.file(name), 'utf8');
  write = (files: Record<string, string>) => writeFiles(this.directory, files);
  script = (name: string, text: string) => fs.writeFileSync(this.file(name), text, { mode: 0o755 });

  /** As in `app.js:7`. */
  lineOf(text: string) {
    return `app.js:${
      this.read('app.js')
        .split('\n')
        .findIndex((line) => line.includes(text)) + 1
    }`;
  }

  /** The engine's commands since this was last called. */
  takeCalls() {
    const calls = this.has('calls') ? this.read('calls').trim().split('\n') : [];
    fs.rmSync(this.file('calls'), { force: true });
    return calls
      .map((call) => call.replace(/^-chdir=\S+ /, '').split(' ')[0])
      .filter((command) => command !== '-version');
  }

  /** In a process group of its own, as a shell starts a job. `launcher` is a program that starts it in turn. */
  start(args: string[], launcher: string[] = []) {
    const own = args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, '--no-check');
    return this.spawn([...launcher, process.execPath, SYNTH, ...own]);
  }

  /** Runs a line as a user would type it. */
  shell(line: string) {
    const synth = `synth() { '${process.execPath}' '${SYNTH}' "$@"; }; npx() { "$@"; }`;
    return this.spawn(['bash', '-ec', `${synth}\n${line}`]).ended;
  }

  /** Runs the command of a `fix:` line that matches, just as it is written. */
  async follow({ stderr }: { stderr: string }, pattern: RegExp) {
    const command = [...stderr.matchAll(/`([^`\n]+)`/g)].find(([, text]) => pattern.test(text!))?.[1];
    if (command === undefined) throw new Error(`No command matches ${pattern}.\n${stderr}`);
    const result = await this.shell(command);
    if (result.status !== 0) throw new Error(`${command} failed.\n${result.stdout}${result.stderr}`);
    return result;
  }

  private spawn([program = '', ...rest]: string[]) {
    const env = { ...process.env, CI: '', STAGECRAFT_ENGINE: this.file('engine'), ...this.env };
    const child = spawn(program, rest, { cwd: this.directory, env, detached: true });
    const seen = { stdout: '', stderr: '', status: undefined as number | null | undefined };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
    const ended = new Promise<typeof seen>((resolve) =>
      child.on('close', (status) => resolve(Object.assign(seen, { status }))),
    );
    const until = async (isMet: () => boolean) => {
      while (!isMet()) {
        if (seen.status !== undefined) throw new Error(`It ended too soon.\n${seen.stdout}${seen.stderr}`);
        await pause(20);
      }
    };
    return {
      child,
      ended,
      reaches: (name: string) => until(() => this.has(`${name}.reached`)),
      prints: (pattern: RegExp) => until(() => pattern.test(seen.stdout + seen.stderr)),
    };
  }

  run = (...args: string[]) => this.start(args).ended;

  async succeed(...args: string[]) {
    const result = await this.run(...args);
    if (result.status !== 0) throw new Error(`synth ${args.join(' ')} failed.\n${result.stdout}${result.stderr}`);
    return result;
  }

  async fail(...args: string[]) {
    const result = await this.run(...args);
    if (result.status !== 1) throw new Error(`synth ${args.join(' ')} exited ${result.status}.\n${result.stderr}`);
    return result;
  }

  remove = (name: string) => fs.rmSync(this.file(name), { recursive: true });

  deploy = async (...args: string[]) =>
    JSON.parse((await this.succeed('deploy', '--auto-approve', '--json', ...args)).stdout);
  destroy = async (...args: string[]) =>
    JSON.parse((await this.succeed('destroy', '--auto-approve', '--json', ...args)).stdout);

  state(stack = 'main') {
    const name = `terraform.${stack}.tfstate`;
    return { resources: [], outputs: {}, ...JSON.parse((this.has(name) && this.read(name)) || '{}') };
  }

  /** The id of each instance in a local state. */
  ids(stack = 'main'): Record<string, string> {
    type Block = { mode: string; name: string; instances: { index_key?: number; attributes: { id: string } }[] };
    const blocks: Block[] = this.state(stack).resources.filter(({ mode }: Block) => mode === 'managed');
    return Object.fromEntries(
      blocks.flatMap(({ name, instances }) =>
        instances.map(({ index_key: key, attributes }) => [
          key === undefined ? name : `${name}[${key}]`,
          attributes.id,
        ]),
      ),
    );
  }

  instances = (stack = 'main') => Object.keys(this.ids(stack)).sort();

  /** The exit code of the engine's own plan: 0 if it is empty. */
  plainPlan(stack = 'main') {
    return runEngine(this.engine, this.file(`cdk.out/stacks/${stack}`), ['plan', '-input=false', '-detailed-exitcode'])
      .status;
  }
}

export const stacksOf = ({ rounds }: { rounds: { stack: string }[] }) => rounds.map(({ stack }) => stack);
