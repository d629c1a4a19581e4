import fs from 'node:fs';
import path from 'node:path';
import { mustRunEngine, onEngine } from '../support/engines';
import { project, synth } from '../support/project';
import { readPages } from './pages';
import { blocksOf } from './samples';

onEngine('tofu', 'the conversion in migrating.md', (engine) => {
  test('gives the code that is shown, which takes over what the HCL deployed', async () => {
    const blocks = blocksOf((await readPages()).find(({ name }) => name === 'docs/migrating.md')!);
    const [hcl, session, code] = ['hcl', 'text', 'ts'].map(
      (one) => blocks.find(({ language }) => language === one)!.code,
    );
    const directory = project({ 'infra/main.tf': hcl! });
    mustRunEngine(engine, path.join(directory, 'infra'), ['init']);
    mustRunEngine(engine, path.join(directory, 'infra'), ['apply', '-auto-approve']);

    const [command = '', ...printed] = session!.split('\n');
    expect(synth(directory, command.split(' ').slice(3)).stdout).toContain(printed.join('\n'));
    const converted = path.join(directory, 'infra-ts');
    expect(fs.readFileSync(path.join(converted, 'stack.ts'), 'utf8').trim()).toBe(code);
    expect(synth(converted, ['plan', '--no-check', '--engine', engine.path, '--detailed-exitcode'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No changes'),
    });
  });
});
