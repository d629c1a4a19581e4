import fs from 'node:fs';
import path from 'node:path';
import { onEachEngine, scratchDirectory } from '../support/engines';
import { readFiles, run, synth, writeFiles } from '../support/project';

function mustRun(directory: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = run(directory, command, args);
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} exited ${status}\n${stderr}${stdout}`);
  return stdout + stderr;
}

test('overwrites nothing, and says what is left to do', () => {
  const mine = { 'main.ts': '// mine', '.gitignore': 'mine', 'package.json': '{"name":"mine"}' };
  const folder = writeFiles(scratchDirectory(), mine);
  const { status, stdout } = synth(folder, ['init']);
  expect([status, readFiles(folder)]).toEqual([
    0,
    expect.objectContaining({ ...mine, 'cdk.json': expect.any(String) }),
  ]);
  expect(stdout).toMatch(/Kept the existing main\.ts[^]*npm install \.\/stagecraft-/);
});

test('completes the package.json that installing the package made', () => {
  const folder = writeFiles(scratchDirectory(), { 'package.json': '{"dependencies":{"stagecraft":"x","jest":"29"}}' });
  synth(folder, ['init']);
  const { dependencies, devDependencies, scripts } = JSON.parse(readFiles(folder)['package.json']!);
  expect([dependencies, scripts]).toEqual([{ stagecraft: 'x', jest: '29' }, { test: 'jest' }]);
  expect(Object.keys(devDependencies)).toEqual(['@swc/core', '@swc/jest', '@types/jest', '@types/node', 'typescript']);
});

describe('a new project', () => {
  let project: string;
  beforeAll(() => {
    project = scratchDirectory();
    expect(synth(project, ['init']).status).toBe(0);
    mustRun(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund');
  });

  test('passes its test and its type check', () => {
    expect(mustRun(project, 'npm', 'test')).toContain('1 passed');
    expect(mustRun(project, 'npx', 'tsc')).toBe('');
  });

  test('has the packed package, which starts the same project again', () => {
    const other = scratchDirectory();
    mustRun(other, path.join(project, 'node_modules/.bin/synth'), 'init');
    const ownFiles = (folder: string) =>
      fs.readdirSync(folder).filter((name) => !/^(node_modules|package-lock\.json)$/.test(name));
    expect(ownFiles(other)).toEqual(ownFiles(project));
  });

  onEachEngine('deploys', (engine) => {
    test('as it was generated', () => {
      const command = (name: string) =>
        mustRun(project, 'npx', 'synth', name, '--auto-approve', '--engine', engine.path);
      expect(command('deploy')).toContain('"green.example.com"');
      expect(command('destroy')).toContain('Destroyed.');
    });
  });
});
