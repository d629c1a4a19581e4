import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../support/project';
import type { Files } from '../print/parts';
import { readOrEmpty, runInto } from './process';

const NOT_THE_USERS = /^(\.|cdk\.out$|node_modules$)/;
const CONFIGURATION = /\.(tf|tofu)(\.json)?$/;

/** A working folder that one step after another is written into, so that what `init` left in it is used again. */
export class Folder {
  private files: Files = {};

  constructor(readonly directory: string) {
    fs.mkdirSync(directory, { recursive: true });
  }

  write(files: Files) {
    for (const name of Object.keys(this.files)) if (!(name in files)) fs.rmSync(this.pathOf(name), { force: true });
    writeFiles(this.directory, files);
    this.files = files;
  }

  writeState(name: string, state: string) {
    if (state) fs.writeFileSync(this.pathOf(name), state);
    else fs.rmSync(this.pathOf(name), { force: true });
  }

  read(name: string) {
    return readOrEmpty(this.pathOf(name));
  }

  pathOf(name: string) {
    return path.join(this.directory, name);
  }

  /** The files that differ from what was written, and any configuration that has appeared among them. */
  changedFiles() {
    const added = this.namesBelow('').filter((name) => CONFIGURATION.test(name) && !(name in this.files));
    return [...Object.keys(this.files).filter((name) => this.read(name) !== this.files[name]), ...added];
  }

  /** Runs `init` only if the engine asks for it. */
  async runEngine(engine: string, args: string[], below = '.') {
    const log = `${this.directory}.log`;
    const run = async (words: string[]) => {
      fs.rmSync(log, { force: true });
      const exitCode = await runInto(log, this.pathOf(below), engine, words);
      return { exitCode, output: readOrEmpty(log) };
    };
    const first = await run(args);
    if (first.exitCode !== 1 || !/(tofu|terraform)\s+init\b/.test(first.output)) return first;
    await run(['init', '-input=false']);
    return run(args);
  }

  private namesBelow(folder: string): string[] {
    return fs
      .readdirSync(this.pathOf(folder), { withFileTypes: true })
      .filter(({ name }) => !NOT_THE_USERS.test(name))
      .flatMap((entry) => {
        const name = path.posix.join(folder, entry.name);
        return entry.isDirectory() ? this.namesBelow(name) : [name];
      });
  }
}
