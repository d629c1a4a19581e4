import fs from 'node:fs';
import path from 'node:path';
import { engines, onEachEngine, scratchDirectory, takingTurns } from '../support/engines';
import { project, synth } from '../support/project';

const FILES = {
  'cdk.json': '{ "app": "main.ts" }',
  'main.ts': `import { App, Fn, forEach, Output, Stack, TerraformData } from 'stagecraft';
const app = new App();
const main = new Stack(app, 'main');
const p = new TerraformData(main, 'p', { input: Fn.tolist(['a', 'b']) });
const all = forEach(main, 'c', p.output, (scope, item) => new TerraformData(scope, 'x', { input: item }));
new Output(new Stack(app, 'web'), 'n', { value: all.length });
app.synth();`,
};

onEachEngine('a saved round', (engine) => {
  const test = takingTurns(engine);
  const run = (directory: string, ...args: string[]) =>
    synth(directory, [...args, '--no-check', '--engine', engine.path]);

  test('is applied from a fresh checkout, until none remains', () => {
    const file = path.join(scratchDirectory(), 'round.plan');
    let directory = project(FILES);
    const applied = [1, 2, 3].map(() => {
      expect(run(directory, 'plan', '--out', file, '--detailed-exitcode')).toMatchObject({ status: 2 });
      expect(fs.statSync(file).mode & 0o777).toBe(0o600);
      const fresh = project(FILES);
      for (const name of fs.readdirSync(directory).filter((one) => one.endsWith('.tfstate')))
        fs.renameSync(path.join(directory, name), path.join(fresh, name));
      directory = fresh;
      const { status, stdout, stderr } = run(directory, 'deploy', '--plan', file, '--json');
      expect({ status, stderr }).toMatchObject({ status: 0 });
      expect(fs.existsSync(file)).toBe(false);
      return JSON.parse(stdout);
    });
    expect(applied).toMatchObject([
      { more: true, rounds: [{ stack: 'main', kind: 'targeted' }] },
      { more: true, rounds: [{ stack: 'main', kind: 'full' }] },
      { more: false, rounds: [{ stack: 'web', kind: 'full' }], outputs: { web: { n: 2 } } },
    ]);
    expect(JSON.parse(run(directory, 'plan', '--out', file, '--json').stdout)).toMatchObject({
      saved: false,
      more: false,
    });
    expect(fs.existsSync(file)).toBe(false);
  });

  test('is refused by another engine, when damaged and when stale', () => {
    const directory = project(FILES);
    const file = path.join(directory, 'round.plan');
    const deploy = () => run(directory, 'deploy', '--plan', file, '--app', 'cdk.out');
    expect(run(directory, 'plan', '--out', file).stdout).toContain('More rounds follow this one.');
    const saved = fs.readFileSync(file, 'utf8');
    for (const other of engines.filter(({ name }) => name !== engine.name)) {
      const { stderr } = synth(directory, ['deploy', '--plan', file, '--app', 'cdk.out', '--engine', other.path]);
      expect(stderr).toMatch(/was saved with \w+ [\d.]+, and this is/);
    }
    expect(deploy().stdout).toContain('More rounds remain.');

    for (const [text, message] of [
      [saved.slice(0, -9), 'is damaged'],
      [saved.replace('"version":1', '"version":2'), 'has format version 2'],
      [saved, 'is stale'],
    ] as const) {
      fs.writeFileSync(file, text);
      expect(deploy()).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
    }
    expect(fs.existsSync(file)).toBe(false);
    expect(run(directory, 'plan', '--out', 'main.ts', '--app', 'cdk.out').stderr).toContain('is not a saved plan');
  });
});

test.each([[['main']], [['--replace', 'terraform_data.a']]])('deploy --plan with %j is wrong usage', (args) => {
  expect(synth(project({}), ['deploy', '--plan', 'round.plan', ...args]).status).toBe(2);
});
