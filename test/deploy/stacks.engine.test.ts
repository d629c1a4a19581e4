import { onEachEngine, takingTurns } from '../support/engines';
import { stacksOf, twoStages, Workspace } from './cli-support';

const READER = `new TerraformData(new Stack(app, 'web'), 'x', { input: all.map((one) => one.id) });`;

onEachEngine('stacks', (engine) => {
  const test = takingTurns(engine);
  test('run in order, the independent side by side, and are destroyed in reverse', async () => {
    const site = new Workspace(
      engine,
      `
const top = new Stack(app, 'top');
const ids = ['left', 'right'].map((name) => new TerraformData(new Stack(app, name), 'x', {}, gate(name)).id);
new TerraformData(top, 'x', { input: ids });`,
    );
    const run = site.start(['deploy', 'top', '--auto-approve', '--json']);
    await Promise.all([run.reaches('left'), run.reaches('right')]);
    expect(site.instances('top')).toEqual([]);
    site.write({ 'left.open': '', 'right.open': '' });
    expect(stacksOf(JSON.parse((await run.ended).stdout)).slice(2)).toEqual(['top']);

    expect(await site.run('destroy', 'left', '--auto-approve')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('still used by the deployed stack top'),
    });
    expect(stacksOf(await site.destroy())[0]).toBe('top');
    expect(['top', 'left', 'right'].flatMap(site.instances)).toEqual([]);
  });

  test('are destroyed when none was deployed, and when one is half deployed and its reader never was', async () => {
    const site = new Workspace(engine, twoStages({ first: "sh('false')" }) + READER);
    expect(await site.destroy()).toMatchObject({ applies: 0 });
    expect(await site.run('deploy', '--auto-approve')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not started, because of the error above: web'),
    });
    expect(site.instances()).toEqual(['p']);
    expect(stacksOf(await site.destroy())).toEqual(['main']);
    expect(site.instances()).toEqual([]);
  });

  test('keep an output, with its type, until its reader stops reading it', async () => {
    const app = (input: string) => `
const p = new TerraformData(new Stack(app, 'main'), 'p', { input: { ports: Fn.toset([80, 443]), tags: Fn.tomap({ a: '$' + '{b}' }) } });
new TerraformData(new Stack(app, 'web'), 'x', { input: ${input} });`;
    const site = new Workspace(engine, app('p.output'));
    await site.deploy();
    const { outputs } = site.state();
    expect(Object.keys(outputs)).toHaveLength(1);

    site.app(app('p.id'));
    expect((await site.succeed('deploy', 'main', '--auto-approve')).stderr).toContain('kept until web');
    expect(site.state().outputs).toMatchObject(outputs);

    expect(stacksOf(await site.deploy())).toEqual(['web', 'main']);
    expect(site.state().outputs).not.toHaveProperty(Object.keys(outputs));
    expect([site.plainPlan('main'), site.plainPlan('web')]).toEqual([0, 0]);
  });
});

onEachEngine('a stack that another reads', (engine) => {
  test('says before approval that it deletes what the reader uses, and says nothing of the rest', async () => {
    const app = (name: string, version: number) => `
const main = new Stack(app, 'main');
const net = new TerraformData(main, '${name}', {});
new TerraformData(main, 'unread', { triggersReplace: ${version} });
new TerraformData(new Stack(app, 'web'), 'x', { triggersReplace: net.id });`;
    const site = new Workspace(engine, app('old', 1));
    await site.deploy();
    site.app(app('old', 2));
    expect((await site.run('plan')).stdout).not.toContain('still reads');
    site.app(app('new', 2));
    const warning = /the deployed stack "web" still reads.*\n *terraform_data\.old\n *fix/;
    expect((await site.run('plan')).stdout).toMatch(warning);
    expect(await site.run('deploy')).toMatchObject({ status: 1, stderr: expect.stringMatching(warning) });
  });
});
