import fs from 'node:fs';
import path from 'node:path';
import { makePrivateFolder, type FolderLock } from '../workspace/folder-lock';
import type { Unit } from '../workspace/unit';
import { moveFile } from './local-state';

const ERRORED_FILE = 'errored.tfstate';
const FOLDER_PREFIX = 'errored-';
const FACTS_FILE = 'apply.json';

/** What is known of the apply that could not write its state. Nothing is known of one that the bare engine ran. */
export interface FailedApply {
  /** Where the state belongs, as `describeLocation` gives it. */
  readonly location?: string;
  /** The command that recovers it, with the flags of that run. */
  readonly command?: string;
  /** Of the state that it started from. */
  readonly version?: { readonly lineage: string; readonly serial: number } | undefined;
  /** The instances that it set out to change. */
  readonly changed?: readonly string[];
  readonly deletedIds?: readonly string[];
  /** The instances that were to be tainted after the apply. */
  readonly taints?: readonly string[];
}

/**
 * The state that the engine saves in its working folder when the backend refuses a write. It is then the only record of
 * what the apply did. A stack's folder may be deleted at any time, so a stack's is kept beside the folder's lock.
 */
export class ErroredState {
  readonly file: string;
  private readonly folder: string;
  /** Where the engine writes it. */
  private readonly written: string | undefined;

  constructor(
    readonly stack: string,
    lock: FolderLock,
    unit: Unit | undefined,
  ) {
    this.folder = lock.lasting(FOLDER_PREFIX + stack);
    this.written = unit && path.join(unit.directory, ERRORED_FILE);
    this.file = this.written && !unit?.outdir ? this.written : path.join(this.folder, ERRORED_FILE);
  }

  /** Those that exist, also of stacks that the app no longer has. */
  static all(lock: FolderLock, units: readonly Unit[]): ErroredState[] {
    const kept = fs.readdirSync(lock.lasting('.')).filter((name) => name.startsWith(FOLDER_PREFIX));
    const names = new Set([...units.map(({ name }) => name), ...kept.map((name) => name.slice(FOLDER_PREFIX.length))]);
    return [...names]
      .map(
        (name) =>
          new ErroredState(
            name,
            lock,
            units.find((unit) => unit.name === name),
          ),
      )
      .filter((errored) => errored.collect());
  }

  get facts(): FailedApply {
    const file = path.join(this.folder, FACTS_FILE);
    return fs.existsSync(file) ? (JSON.parse(fs.readFileSync(file, 'utf8')) as FailedApply) : {};
  }

  /** Before an apply. Through a link the engine writes straight to the safe place, even if this process is killed. */
  expect(facts: FailedApply): void {
    this.note(facts);
    if (this.written && this.written !== this.file && process.platform !== 'win32')
      fs.symlinkSync(this.file, this.written);
  }

  note(facts: FailedApply): void {
    makePrivateFolder(this.folder);
    fs.writeFileSync(path.join(this.folder, FACTS_FILE), JSON.stringify({ ...this.facts, ...facts }));
  }

  /** Whether there is one. It is brought to safety if it must be, and if there is none, nothing is left of `expect`. */
  collect(dumped?: string): boolean {
    const written = this.written === this.file ? undefined : this.written;
    const found = written === undefined ? undefined : fs.lstatSync(written, { throwIfNoEntry: false });
    if (written && found?.isSymbolicLink()) fs.rmSync(written);
    else if (written && found && !fs.existsSync(this.file)) {
      makePrivateFolder(this.folder);
      moveFile(written, this.file);
    }
    if (dumped !== undefined) fs.writeFileSync(this.file, dumped, { mode: 0o600 });
    if (fs.existsSync(this.file)) return true;
    this.forgetFacts();
    return false;
  }

  /** Only once the backend is known to have it. */
  discard(): void {
    fs.rmSync(this.file);
    this.forgetFacts();
  }

  private forgetFacts(): void {
    if (!fs.existsSync(this.folder)) return;
    for (const name of [FACTS_FILE, '.gitignore']) fs.rmSync(path.join(this.folder, name), { force: true });
    if (fs.readdirSync(this.folder).length === 0) fs.rmdirSync(this.folder);
  }
}
