import path from 'node:path';
import { mustRunEngine, onEachEngine } from '../support/engines';
import { project, synth } from '../support/project';
import { readPages } from './pages';
import { blocksOf, isWholeApp } from './samples';

onEachEngine('the rewrite in migrating.md', (engine) => {
  test('takes over what its HCL deployed, with no change', async () => {
    const blocks = blocksOf((await readPages()).find(({ name }) => name === 'docs/migrating.md')!);
    const directory = project({
      'infra/main.tf': blocks.find(({ language }) => language === 'hcl')!.code,
      'main.ts': blocks.find(isWholeApp)!.code,
    });
    mustRunEngine(engine, path.join(directory, 'infra'), ['init']);
    mustRunEngine(engine, path.join(directory, 'infra'), ['apply', '-auto-approve']);

    const flags = ['--app', 'main.ts', '--no-check', '--engine', engine.path, '--detailed-exitcode'];
    expect(synth(directory, ['plan', ...flags])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No changes'),
    });
  });
});
