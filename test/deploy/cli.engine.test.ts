import fs from 'node:fs';
import which from 'which';
import { onEachEngine, onEachEngineWithProviders } from '../support/engines';
import { ALL, twoStages, Workspace } from './cli-support';

const python = which.sync('python3', { nothrow: true }) ?? '';
const TERMINAL = [python, '-c', 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'];

onEachEngine('synth deploy', (engine) => {
  test('deploys, redeploys and destroys with the fewest calls, and needs nothing of cdk.out', async () => {
    const site = new Workspace(engine, twoStages());
    const create = (name: string) => ({ address: `terraform_data.${name}`, action: 'create' });
    expect(await site.deploy()).toEqual({
      applies: 2,
      rounds: [
        { stack: 'main', kind: 'targeted', stage: 1, changes: [create('p')] },
        { stack: 'main', kind: 'full', stage: 2, changes: [create('c_x[0]'), create('c_x[1]')] },
      ],
      outputs: { main: { n: 2 } },
    });
    expect(site.takeCalls()).toEqual(['init', 'plan', 'plan', 'apply', 'plan', 'apply']);
    expect(await site.deploy()).toEqual({ applies: 0, rounds: [], outputs: { main: { n: 2 } } });
    expect(site.takeCalls()).toEqual(['plan', 'output']);

    fs.rmSync(site.file('cdk.out'), { recursive: true });
    expect((await site.succeed('output')).stdout).toBe('main.n = 2\n');
    expect(await site.destroy()).toMatchObject({ applies: 1 });
    expect(site.instances()).toEqual([]);
  });

  test('with no terminal and no --auto-approve, shows the plan and changes nothing', async () => {
    const site = new Workspace(engine, twoStages());
    const { status, stdout, stderr } = await site.run('deploy');
    expect(status).toBe(1);
    expect(stdout).toContain('terraform_data.p will be created');
    expect(stderr).toMatch(/no terminal[^]*--auto-approve/);
    expect(site.takeCalls()).not.toContain('apply');
  });

  (python ? test : test.skip)('on a terminal, asks for each round, and a refusal loses nothing', async () => {
    const site = new Workspace(engine, twoStages({ first: "gate('p')" }));
    const first = site.start(['deploy'], TERMINAL);
    await first.prints(/stage 1 of 2[^]*Type yes/);
    first.child.stdin.write('yes\n');
    await first.prints(/terraform_data\.p: Creating\.\.\. \d+s/);
    site.write({ 'p.open': '' });
    await first.prints(/stage 2 of 2[^]*Type yes/);
    first.child.stdin.write('no\n');
    expect(await first.ended).toMatchObject({ status: 1, stdout: expect.stringContaining('was not approved') });
    const { p } = site.ids();
    expect(site.instances()).toEqual(['p']);

    const interrupted = site.start(['deploy'], TERMINAL);
    await interrupted.prints(/Type yes/);
    interrupted.child.stdin.write('\x03');
    expect(await interrupted.ended).toMatchObject({ status: 1, stdout: expect.stringContaining('Interrupted') });

    const last = site.start(['deploy'], TERMINAL);
    await last.prints(/stage 2 of 2[^]*Type yes/);
    last.child.stdin.write('yes\n');
    expect((await last.ended).status).toBe(0);
    expect([site.instances(), site.ids().p]).toEqual([ALL, p]);
  });
});

onEachEngineWithProviders('the provider lock file', (engine) => {
  test('outlives cdk.out, and so does the state', async () => {
    const site = new Workspace(
      engine,
      `new (require('stagecraft').RawResource)(new Stack(app, 'main'), 'pet', 'random_pet', {});`,
    );
    await site.deploy();
    const locked = site.read('terraform.main.lock.hcl');
    expect(locked).toContain('hashicorp/random');
    fs.rmSync(site.file('cdk.out'), { recursive: true });
    site.write({ 'before-init': 'cp .terraform.lock.hcl ../../../seen-by-init' });
    expect(await site.deploy()).toMatchObject({ applies: 0 });
    expect(site.read('seen-by-init')).toBe(locked);
  });
});
