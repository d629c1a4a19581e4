import { check } from 'stagecraft/testing';
import { project, synth } from '../support/project';
import { parsePage, readPages } from './pages';
import {
  type Block,
  blocksOf,
  compileErrorsOf,
  exemptionsIn,
  isSample,
  isWholeApp,
  type Samples,
  writeSamples,
} from './samples';

const fence = (language: string, ...lines: string[]) => ['```' + language, ...lines, '```'].join('\n');

/** It is compiled beside the manual, to show that mistakes are found. */
const WRONG = 'wrong.md';
const WRONG_PAGE = [
  fence('ts', 'zone.nameServers.length.plus(1);', 'zone.nameServer;'),
  fence('ts', "import { App } from 'stagecraft';", "new Stack(new App(), 'main');"),
  fence('ts', "import { App } from 'stagecraft';", 'new App().synth();', 'stack.stackName;'),
  fence('ts', 'if (isProduction) app.synth();'),
  fence('js', 'module.exports = jsc;'),
].join('\n');

let blocks: Block[];
let samples: Samples;
let errors: string[];
const isWrong = (text: string) => text.startsWith(WRONG);

beforeAll(async () => {
  blocks = (await readPages()).flatMap(blocksOf);
  samples = writeSamples([...blocks.filter(isSample), ...blocksOf(await parsePage(WRONG, WRONG_PAGE))]);
  errors = compileErrorsOf(samples);
});

test('every sample compiles', () => {
  expect(blocks.filter(isSample).length).toBeGreaterThan(20);
  expect(errors.filter((error) => !isWrong(error))).toEqual([]);
});

test('a wrong member, a missing import and a whole app that leans on the context do not', () => {
  expect(errors.filter(isWrong)).toEqual([
    expect.stringMatching(/^wrong.md:3: Property 'nameServer' does not exist/),
    expect.stringMatching(/^wrong.md:7: Cannot find name 'Stack'/),
    expect.stringMatching(/^wrong.md:12: Cannot find name 'stack'/),
    expect.stringMatching(/^wrong.md:18: .*'jsc'/),
  ]);
});

test('no sample misuses a token', () => {
  const findings = check('tsconfig.json', { directory: samples.directory, cache: false });
  const misuses = findings.filter(({ kind }) => kind === 'token' || kind === 'string');
  expect(misuses.map(({ file, line }) => samples.placeOf(file, line))).toEqual([`${WRONG}:15`]);
});

test('no sample is exempt', async () => {
  expect(exemptionsIn(blocks)).toEqual([]);

  const exempt = [fence('', 'const n = 1;'), fence('tsx', 'app.synth();'), fence('ts', '// @ts-nocheck')];
  expect(exemptionsIn(blocksOf(await parsePage(WRONG, exempt.join('\n'))))).toHaveLength(exempt.length);
});

test('every whole app synthesizes, with no warning', () => {
  const apps = blocks.filter(isWholeApp);
  expect(apps.map(({ page }) => page)).toContain('README.md');
  for (const { page, line, code } of apps) {
    const { status, stdout, stderr } = synth(project({ 'main.ts': code }), ['--app', 'main.ts', '--no-check']);
    expect({ page, line, status, stderr }).toEqual({ page, line, status: 0, stderr: '' });
    expect(stdout).toMatch(/^Wrote [1-9]\d* stacks? to cdk.out$/m);
  }
});
