import fs from 'node:fs';
import path from 'node:path';
import { onEachEngine, takingTurns } from '../support/engines';
import { project, readFiles, synth, writeFiles } from '../support/project';

const app = (body: string) => ({
  'cdk.json': '{ "app": "main.ts" }',
  'main.ts': `import { App, count, Fn, forEach, Output, Stack, TerraformData } from 'stagecraft';
const app = new App();
const main = new Stack(app, 'main');
${body}
app.synth();`,
});

const staged = (items: string[]) =>
  app(`const p = new TerraformData(main, 'p', { input: Fn.tolist(${JSON.stringify(items)}) });
const all = forEach(main, 'c', p.output, (s, item) => new TerraformData(s, 'x', { input: Fn.upper(item), triggersReplace: Fn.sensitive('hunter2-literal') }), { max: 5 });
const sum = new TerraformData(main, 'sum', { input: Fn.tolist(Fn.values(all.map((x) => x.id))) });
count(main, 'd', sum.output.length, (s) => new TerraformData(s, 'y', { input: 'plain' }));
new Output(main, 'id', { value: sum.id });`);

const twoStacks = (extra = '') =>
  app(`const a = new TerraformData(main, 'a', { input: 'a' });
const web = new Stack(app, 'web');
new TerraformData(web, 'own', { input: 'own' });
const reader = new TerraformData(web, 'reader', { input: a.id });
new TerraformData(web, 'behind', { input: reader.id });
${extra}`);

onEachEngine('synth plan', (engine) => {
  const test = takingTurns(engine);
  const run = (directory: string, ...args: string[]) =>
    synth(directory, [...args, '--no-check', '--engine', engine.path]);
  const stacksOf = (directory: string, ...args: string[]) => {
    const { status, stdout, stderr } = run(directory, 'plan', '--json', ...args);
    expect({ status, stderr }).toMatchObject({ status: 0 });
    return JSON.parse(stdout).stacks;
  };

  test('shows what can be planned and all that waits, on the first day and later', () => {
    const directory = project(staged(['a', 'b']));
    const first = run(directory, 'plan', '--detailed-exitcode');
    expect(first).toMatchObject({ status: 2 });
    expect(first.stdout).toContain('Stack main: 2 changes now, 3 blocks waiting.');
    expect(first.stdout).toContain('terraform_data.p will be created');
    expect(first.stdout).toMatch(
      /\? terraform_data.c_x \(main.ts:5\)\s+waits for: terraform_data.p.output\s+instances: 0 to 5 \(0 today\)/,
    );
    expect(first.stdout).toMatch(/input = "<upper\(.*main\/c\)>"/);
    expect(first.stdout).toMatch(/\? terraform_data.sum \(main.ts:6\)\s+waits for: terraform_data.c_x/);
    expect(first.stdout + first.stderr).not.toMatch(/encountered|hunter2|No changes/);
    expect(fs.readdirSync(directory).filter((name) => /tfstate|stagecraft/.test(name))).toEqual([]);
    expect(JSON.stringify(readFiles(path.join(directory, 'cdk.out')))).not.toContain('<upper');

    expect(run(directory, 'deploy', '--auto-approve')).toMatchObject({ status: 0 });
    expect(run(directory, 'plan', '--detailed-exitcode')).toMatchObject({
      status: 0,
      stdout: 'Stack main: No changes.\n',
    });

    const state = () => fs.readFileSync(path.join(directory, 'terraform.main.tfstate'), 'utf8');
    const before = state();
    writeFiles(directory, staged(['a']));
    const waiting = [
      { address: 'terraform_data.c_x', existing: 2 },
      { address: 'terraform_data.sum', existing: 1, min: 1, max: 1 },
      { address: 'terraform_data.d_y', existing: 2 },
    ];
    const [later] = stacksOf(directory);
    expect(later).toMatchObject({
      pending: true,
      changes: expect.arrayContaining([{ address: 'terraform_data.p', action: 'update' }]),
      waiting,
    });
    expect(later.text).not.toMatch(/destroyed|-> null\n*$|Changes to Outputs/);
    const [fromFolder] = stacksOf(directory, '--app', 'cdk.out');
    expect(fromFolder.waiting).toEqual(expect.arrayContaining(waiting.map((one) => expect.objectContaining(one))));
    expect(state()).toBe(before);
  });

  test('lists a waiting argument that is too large to compute as not known', () => {
    const directory = project(
      app(`const p = new TerraformData(main, 'p', { input: 1 });
const input = Fn.setproduct(Fn.range(1000), Fn.range(1000), Fn.range(2)).length;
count(main, 'c', p.output, (s) => new TerraformData(s, 'x', { input }));`),
    );
    expect(stacksOf(directory)[0].waiting).toMatchObject([{ arguments: [{ name: 'input', hidden: 'unknown' }] }]);
  });

  test('previews a stack whose upstream is not deployed, or lacks a new output', () => {
    const directory = project(twoStacks());
    const [, web] = stacksOf(directory, 'web');
    expect(web).toMatchObject({
      changes: [{ address: 'terraform_data.own' }],
      waiting: [
        {
          address: 'terraform_data.reader',
          waitsFor: ['stack main'],
          arguments: [{ value: '<main:terraform_data.a.id>' }],
        },
        { address: 'terraform_data.behind', waitsFor: ['terraform_data.reader'] },
      ],
      notes: [expect.stringContaining('not deployed yet'), expect.stringContaining('main has pending changes')],
    });

    expect(run(directory, 'deploy', '--auto-approve')).toMatchObject({ status: 0 });
    writeFiles(directory, twoStacks(`new TerraformData(web, 'added', { input: a.output });`));
    expect(stacksOf(directory)[1]).toMatchObject({
      pending: true,
      changes: [],
      text: '',
      waiting: [{ address: 'terraform_data.added' }],
    });
  });
});

test('a synthesized folder from a newer version is refused', () => {
  const { status, stderr } = synth(project({ 'out/manifest.json': '{ "version": 99 }' }), ['--app', 'out']);
  expect(status).toBe(1);
  expect(stderr).toContain('The manifest has version 99');
});
