import fs from 'node:fs';
import { Workspace } from '../deploy/cli-support';
import type { Engine } from '../support/engines';
import { idsIn, type Backend } from './backends';

/** Two environments of two stacks, from one folder, with `cdk.out` deleted between every two steps. */
export async function liveThrough(engine: Engine, backend: Backend) {
  // Each engine has states of its own.
  const [dev, prod] = [`${engine.name}dev`, `${engine.name}prod`];
  const app = ({ net = 'net', more = '' } = {}) => `
const { RawResource, Provider } = require('stagecraft');
const env = app.node.tryGetContext('env');
const stack = (name) => new Stack(app, name, { backend: ${backend.declare("env + '_' + name")} });
const [net, web] = [stack('${net}'), stack('web')];
const vpc = new TerraformData(net, 'vpc', { input: Fn.tolist([env, 'b']) }, sh('echo ' + env + ' vpc >> created'));
count(net, 'subnet', vpc.output.length, (scope, i) => new TerraformData(scope, 'x', { input: vpc.output.at(i) }));
new Provider(web, 'local', { source: 'hashicorp/local' });
new RawResource(web, 'page', 'local_file', { filename: __dirname + '/' + env + '.txt', content: vpc.id });
${more}`;
  const site = new Workspace(engine, app());
  site.env = backend.env;
  const fresh = () => fs.rmSync(site.file('cdk.out'), { recursive: true, force: true });
  const step = (env: string, ...args: string[]) => (fresh(), site.run(...args, '-c', `env=${env}`));
  const deploy = (env: string) => (fresh(), site.deploy('-c', `env=${env}`));
  const follow = (result: { stderr: string }, pattern: RegExp) => (fresh(), site.follow(result, pattern));
  const created = () => site.read('created').trim().split('\n').sort();

  expect((await deploy(dev)).applies).toBe(3);
  expect((await deploy(prod)).applies).toBe(3);
  const prodStates = () => Promise.all(['net', 'web'].map((name) => backend.read(`${prod}_${name}`)));
  const before = await prodStates();
  expect(site.read(`${prod}.txt`)).toBe(idsIn(before[0]).vpc);
  expect(site.read(`${dev}.txt`)).toBe(idsIn(await backend.read(`${dev}_net`)).vpc);

  // The backend refuses the write once the object exists.
  const more = `new TerraformData(net, 'db', {}, sh('echo ' + env + ' db >> created; ' + gate('db').provisioners[0].command));`;
  site.app(app({ more }));
  fresh();
  const running = site.start(['deploy', '--auto-approve', '-c', `env=${dev}`]);
  await running.reaches('db');
  await backend.refuseWrites(`${dev}_net`, true);
  site.write({ 'db.open': '' });
  const failed = await running.ended;
  expect(failed).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('.stagecraft/errored-net/errored.tfstate'),
  });
  await backend.refuseWrites(`${dev}_net`, false);
  const blocked = await step(prod, 'deploy', '--auto-approve');
  expect(blocked).toMatchObject({ status: 1, stderr: expect.stringContaining('could not write the state') });
  await follow(blocked, /state recover/);
  expect(site.has('.stagecraft')).toBe(false);

  const who = await backend.leaveLock(`${dev}_net`);
  const locked = await step(dev, 'plan');
  expect(locked.status).toBe(1);
  expect(locked.stderr).toMatch(new RegExp(`locked by ${who}.* since 20\\d\\d-\\d\\d-\\d\\d [\\d:]+ UTC`));
  await follow(locked, /force-unlock|pg_terminate_backend/);

  site.remove(`${dev}.txt`);
  expect(await step(dev, 'plan', '--refresh-only', '--detailed-exitcode', '--markdown')).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/`net`: No drift[^]*`web`: 1 object changed[^]*local_file\.page has been deleted/),
  });
  expect((await step(dev, 'deploy', '--refresh-only', '--auto-approve')).status).toBe(0);
  expect([idsIn(await backend.read(`${dev}_web`)), site.has(`${dev}.txt`)]).toEqual([{}, false]);

  const ids = idsIn(await backend.read(`${dev}_net`));
  site.app(app({ net: 'core', more }));
  const renamed = await step(dev, 'deploy', '--auto-approve');
  expect(renamed).toMatchObject({ status: 1, stderr: expect.stringContaining('"net" was deployed, and is no longer') });
  await follow(renamed, /state move/);
  expect(await deploy(dev)).toMatchObject({ rounds: [{ stack: 'web', changes: [{ address: 'local_file.page' }] }] });
  expect(idsIn(await backend.read(`${dev}_core`))).toEqual(ids);
  expect(idsIn(await backend.read(`${dev}_net`))).toEqual({});

  expect(await step(prod, 'plan', '-e', 'core')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(`state move core --from net -c env=${prod}`),
  });
  expect(await prodStates()).toEqual(before);
  expect(created()).toEqual([`${dev} db`, `${dev} vpc`, `${prod} vpc`]);
}
