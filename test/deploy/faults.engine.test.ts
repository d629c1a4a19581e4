import fs from 'node:fs';
import { OLD_OVERRIDE_FILE } from '../../lib/deploy/runner/session';
import { onEachEngine, takingTurns } from '../support/engines';
import { ALL, twoStages, Workspace } from './cli-support';

const DEPLOY = ['deploy', '--auto-approve'];

onEachEngine('a fault', (engine) => {
  const test = takingTurns(engine);
  async function startGated(site = new Workspace(engine, twoStages({ second: "gate('c')" }))) {
    const run = site.start(DEPLOY);
    await run.reaches('c');
    return { site, run, pid: run.child.pid as number };
  }

  test('in stage 2 points at the line, is in the JSON, and the next run finishes', async () => {
    const site = new Workspace(engine, twoStages({ second: "sh('test -e mended')" }));
    const { status, stdout, stderr } = await site.run(...DEPLOY, '--json');
    const source = site.lineOf('mended');
    expect(status).toBe(1);
    expect(stderr).toContain(`${source}: error:`);
    expect(JSON.parse(stdout)).toMatchObject({
      applies: 2,
      rounds: [{ stage: 1 }, { stage: 2 }],
      outputs: {},
      errors: [{ source }, { source }],
    });
    const { p } = site.ids();
    site.write({ mended: '' });
    expect(await site.deploy()).toMatchObject({ applies: 1 });
    expect([site.instances(), site.ids().p]).toEqual([ALL, p]);
  });

  test('Ctrl-C, twice, reaches the engine once', async () => {
    const site = new Workspace(engine, twoStages({ second: "gate('c')" }));
    // It outlives an interrupted engine until the gate opens, so that the second Ctrl-C has something to reach.
    site.script(
      'engine',
      `#!${process.execPath}
const fs = require('node:fs');
const child = require('node:child_process').spawn(${JSON.stringify(engine.path)}, process.argv.slice(2), { stdio: 'inherit' });
const [log, gate] = ${JSON.stringify([site.file('interrupts'), site.file('c.open')])};
process.on('SIGINT', () => { fs.appendFileSync(log, 'x'); child.kill('SIGINT'); });
child.on('exit', (code) => setInterval(() => (!fs.existsSync(log) || fs.existsSync(gate)) && process.exit(code), 10));`,
    );
    const { run, pid } = await startGated(site);
    process.kill(-pid, 'SIGINT');
    await run.prints(/Stopping/);
    process.kill(-pid, 'SIGINT');
    await run.prints(/Still waiting/);
    site.write({ 'c.open': '' });
    expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringContaining('Interrupted') });
    expect(site.read('interrupts')).toBe('x');
    const { p } = site.ids();
    await site.deploy();
    expect([site.instances(), site.ids().p]).toEqual([ALL, p]);
  });

  test('kill -9 leaves the engine to save its state, and the next run waits for that', async () => {
    const { site, run, pid } = await startGated();
    process.kill(-pid, 'SIGKILL');
    await run.ended;
    const next = site.start([...DEPLOY, '--json']);
    await next.prints(/engine of an earlier run/);
    site.write({ 'c.open': '' });
    expect(JSON.parse((await next.ended).stdout)).toEqual({ applies: 0, rounds: [], outputs: { main: { n: 2 } } });
    expect(site.has('.stagecraft')).toBe(false);
  });

  test('a reader that leaves after one line does not stop the deploy', async () => {
    const site = new Workspace(engine, twoStages());
    const { status } = await site.start(DEPLOY, ['bash', '-o', 'pipefail', '-c', '"$@" 2>&1 | head -1', '-']).ended;
    expect([status, site.instances()]).toEqual([0, ALL]);
  });

  test('a leftover override is ignored, and a stale plan is made again', async () => {
    const site = new Workspace(engine, twoStages());
    await site.deploy();
    const override = `cdk.out/stacks/main/${OLD_OVERRIDE_FILE}`;
    site.app(`${twoStages()}\nnew TerraformData(main, 'q', {});`);
    site.write({
      [override]: JSON.stringify({ resource: { terraform_data: { c_x: { count: 0 } } } }),
      'before-apply': `'${engine.path}' state rm 'terraform_data.c_x[1]'`,
    });
    const { stdout, stderr } = await site.succeed(...DEPLOY, '--json');
    expect(stderr).toContain('The state changed after this plan was made');
    const changes = ['c_x[1]', 'q'].map((name) => ({ address: `terraform_data.${name}`, action: 'create' }));
    expect(JSON.parse(stdout)).toMatchObject({ applies: 1, rounds: [{ changes }] });
    expect([site.instances(), site.has(override)]).toEqual([[...ALL, 'q'], false]);
  });

  test('a second deploy, from this folder or another, changes nothing while the first runs', async () => {
    const { site, run } = await startGated();
    const stack = JSON.stringify({ backend: { type: 'local', config: { path: site.file('terraform.main.tfstate') } } });
    const other = new Workspace(engine, twoStages({ stack }));
    const [here, there] = await Promise.all([site.run(...DEPLOY), other.run(...DEPLOY)]);
    expect(here).toMatchObject({ status: 1, stderr: expect.stringMatching(/another synth[^]*--lock-timeout/) });
    expect(there).toMatchObject({ status: 1, stderr: expect.stringMatching(/state lock[^]*--lock-timeout/) });
    expect(fs.readdirSync(site.file('.stagecraft')).filter((name) => name.startsWith('run-'))).toHaveLength(1);
    site.write({ 'c.open': '' });
    expect((await run.ended).status).toBe(0);
    expect(await other.deploy()).toMatchObject({ applies: 0, outputs: { main: { n: 2 } } });
  });
});
