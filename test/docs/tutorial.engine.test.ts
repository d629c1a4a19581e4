import fs from 'node:fs';
import path from 'node:path';
import { onEngine, scratchDirectory } from '../support/engines';
import { REPOSITORY, run, SYNTH, writeFiles } from '../support/project';
import { readPages } from './pages';
import { blocksOf } from './samples';
import { asShown } from './shown';

const SOURCES = ['main.ts', 'stack.ts', 'stack.test.ts'];

/** Links to this repository stand in for installing, which test/package covers. The reader types yes when asked. */
const AS_TYPED = `
npm() {
  if [ "$1" != install ]; then command npm "$@"; return; fi
  [ ! -e node_modules ] || return 0
  command npm pkg set dependencies.stagecraft="file:$REPOSITORY"
  mkdir -p node_modules/.bin
  ln -s "$REPOSITORY" node_modules/stagecraft
  for name in @swc @types .bin/jest; do ln -s "$REPOSITORY/node_modules/$name" "node_modules/$name"; done
}
npx() {
  [ "$1" = synth ]; shift
  case $1 in deploy|destroy) set -- "$@" --auto-approve;; esac
  "$NODE" "$SYNTH" "$@"
}`;

onEngine('tofu', 'the tutorial', (engine) => {
  test('works as it is written', async () => {
    const blocks = blocksOf((await readPages()).find(({ name }) => name === 'docs/tutorial.md')!);
    const directory = path.join(scratchDirectory(), 'site');
    fs.mkdirSync(directory);
    const env = { REPOSITORY, SYNTH, NODE: process.execPath, STAGECRAFT_ENGINE: engine.path, NO_COLOR: '1' };
    const read = (name: string) => fs.readFileSync(path.join(directory, name), 'utf8');
    const sourcesWith = (text: string) => SOURCES.filter((name) => read(name).includes(text));
    expect(blocks.filter(({ language }) => language === 'sh').length).toBeGreaterThan(5);

    for (const [at, { language, code, line }] of blocks.entries()) {
      // The page quotes the files that `synth init` writes.
      if (language === 'ts') expect({ line, files: sourcesWith(code).length }).toEqual({ line, files: 1 });
      if (language === 'diff') {
        const [before, after] = code.split('\n').map((text) => text.slice(2)) as [string, string];
        const files = sourcesWith(before);
        expect({ line, files: files.length }).toEqual({ line, files: 1 });
        writeFiles(directory, { [files[0]!]: read(files[0]!).replace(before, () => after) });
      }
      if (language !== 'sh') continue;
      const shown = blocks[at + 1]?.language === 'text' ? blocks[at + 1]!.code : '';
      const { status, stdout } = run(directory, 'bash', ['-ec', `exec 2>&1\n${AS_TYPED}\n${code}`], env);
      expect({ line, status, output: stdout }).toEqual({ line, status: 0, output: asShown(shown) });
    }
  });
});
