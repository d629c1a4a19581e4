import fs from 'node:fs';
import path from 'node:path';
import type { Root } from '../hcl/support';
import { readFiles, synth } from '../support/project';

/** The project that `synth convert` writes beside a root. */
export class Converted {
  readonly directory: string;
  readonly report: any;

  constructor(
    private readonly root: Root,
    ...flags: string[]
  ) {
    const name = `converted${flags.join('')}`;
    this.directory = path.join(root.parent, name);
    const before = readFiles(root.directory);
    const args = ['convert', 'infra', '--to', name, '--json', '--engine', root.engine.path, ...flags];
    const { stdout, stderr } = synth(root.parent, args, root.env);
    this.report = JSON.parse(stdout);
    if (!this.report.files) throw new Error(`synth convert failed.\n${stderr}`);
    expect(readFiles(root.directory)).toEqual(before);
    expect(this.report).toMatchObject({ isSame: true, differences: [], typeErrors: [] });
  }

  read = (name: string) => fs.readFileSync(path.join(this.directory, name), 'utf8');
  code = (): string => this.report.files.map(this.read).join('\n');

  run(...args: string[]) {
    const { status, stdout, stderr } = synth(this.directory, args, {
      ...this.root.env,
      STAGECRAFT_ENGINE: this.root.engine.path,
    });
    return { status, output: stdout + stderr };
  }

  /** The check runs with the plan. */
  expectEmptyPlan(...flags: string[]) {
    expect(this.run('plan', '--detailed-exitcode', ...flags)).toEqual({
      status: 0,
      output: expect.stringContaining('No changes'),
    });
  }

  /** The plan only moves, and after it the state has the same objects and outputs, and the plan is empty. */
  expectOnlyMoves() {
    const contents = () => {
      const { resources, outputs } = JSON.parse(
        fs.readFileSync(path.join(this.root.directory, 'terraform.tfstate'), 'utf8'),
      );
      const managed = resources
        .filter(({ mode }: any) => mode === 'managed')
        .flatMap(({ instances }: any) => instances);
      return { outputs, objects: managed.map(({ attributes }: any) => JSON.stringify(attributes)).sort() };
    };
    const before = contents();
    const { status, output } = this.run('deploy', '--auto-approve');
    expect({ status, output }).toEqual({
      status: 0,
      output: expect.not.stringMatching(/will be (created|destroyed|updated)|be replaced|Changes to Outputs/),
    });
    expect(contents()).toEqual(before);
    this.expectEmptyPlan('--no-check');
  }
}

/** Converts a deployed root in both ways. The second moves its objects, so the root no longer fits its state. */
export function expectRoundTrips(root: Root) {
  const plain = new Converted(root);
  plain.expectEmptyPlan();
  const withConstructs = new Converted(root, '--constructs');
  if (withConstructs.report.moves > 0) withConstructs.expectOnlyMoves();
  else if (withConstructs.code() !== plain.code()) withConstructs.expectEmptyPlan();
  for (const converted of [plain, withConstructs]) expect(converted.code()).not.toMatch(/\braw\b/);
  return { plain, withConstructs };
}
