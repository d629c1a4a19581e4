import fs from 'node:fs';
import path from 'node:path';
import { Workspace } from '../deploy/cli-support';
import { startS3, type Backend } from '../state/backends';
import { awsToolchain } from '../support/aws';
import { onEngine } from '../support/engines';
import { REPOSITORY } from '../support/project';
import { readPages } from './pages';
import { blocksOf } from './samples';
import { asShown } from './shown';

const toolchain = awsToolchain();

/** The reader types yes where a deploy asks. The samples' own test checks their types. */
const AS_TYPED = `npx() { shift; local own=("$1"); shift
  case $own in deploy|destroy) own+=(--auto-approve);; state) own+=("$1"); shift;; esac
  synth "\${own[@]}" --no-check "$@"; }`;

(toolchain ? describe : describe.skip)('with the S3 emulator', () => {
  let s3: Backend;
  beforeAll(async () => (s3 = await startS3(toolchain!)));
  afterAll(() => s3?.stop());

  /** What has happened before the commands under a heading. */
  const EVENTS: Record<string, () => Promise<unknown>> = {
    '## A locked state': () => s3.leaveLock('ops_db'),
    '## A state that could not be written': () => s3.refuseWrites('ops_db', true),
    '### Recovering it': () => s3.refuseWrites('ops_db', false),
  };

  onEngine('tofu', 'a guide', (engine) => {
    test.each(['docs/environments.md', 'docs/operations.md'])('%s works as it is written', async (name) => {
      const page = (await readPages()).find((one) => one.name === name)!;
      const site = new Workspace(engine, '');
      site.write({ 'cdk.json': '{ "app": "main.ts" }' });
      site.env = { ...s3.env };
      const blocks = blocksOf(page);
      const lines = fs.readFileSync(path.join(REPOSITORY, name), 'utf8').split('\n');
      expect(blocks.filter(({ language }) => language === 'sh').length).toBeGreaterThan(5);

      for (const [at, { language, code, line }] of blocks.entries()) {
        for (const text of lines.slice(blocks[at - 1]?.line ?? 0, line)) await EVENTS[text]?.();
        if (language === 'ts' || language === 'hcl') site.write({ [/^\S+ (\S+)/.exec(code)![1]!]: code });
        if (language === 'diff') {
          const [before, after] = code.split('\n').map((text) => text.slice(2)) as [string, string];
          expect(site.read('main.ts')).toContain(before);
          site.write({ 'main.ts': site.read('main.ts').replace(before, () => after) });
        }
        if (language !== 'sh') continue;
        for (const [, variable, value] of code.matchAll(/^export (\w+)=(.*)$/gm)) site.env[variable!] = value;
        const shown = blocks[at + 1]?.language === 'text' ? blocks[at + 1]!.code : '';
        const { status, stdout, stderr } = await site.shell(`${AS_TYPED}\n${code}`);
        expect({ line, status, output: (stdout + stderr).replace(/ endpoints\.s3 \S+,/g, '') }).toEqual({
          line,
          status: Number(/# exits (\d)/.exec(code)?.[1] ?? shown.startsWith('error')),
          output: asShown(shown),
        });
      }
    });
  });
});
