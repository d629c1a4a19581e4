import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { claimDataDirectory, namedDataDirectory, OWN_DATA } from '../../frontend/hcl/read/data-directory';
import {
  BACKEND_RECORD,
  recordedBackendIn,
  SELECTED_WORKSPACE,
  selectedWorkspaceIn,
} from '../../frontend/hcl/read/engine-records';
import { backendKey, DEFAULT_WORKSPACE, resolvedIn, type Backend } from './backend';

const INIT_MARK = 'stagecraft-init';
const BACKENDS = path.join(OWN_DATA, 'backends');
/** They stay in one place for all backends: a provider is large, and `path.module` must not depend on the backend. */
const SHARED = ['providers', 'modules'];

/**
 * A data folder of the engine, such as `.terraform`. The root's own belongs to the first backend that used it. Any
 * other backend gets a folder inside that one, so the engine never sees a backend change, and never offers to migrate.
 */
export class EngineData {
  private constructor(
    private readonly root: string,
    /** The root's own data folder. */
    readonly main: string,
    readonly directory: string,
  ) {}

  static of(root: string): EngineData {
    const main = claimDataDirectory(root);
    return new EngineData(root, main, main);
  }

  get isMain(): boolean {
    return this.directory === this.main;
  }

  /** Whether the engine would choose this folder by itself. */
  get isNamedByUser(): boolean {
    return this.directory === namedDataDirectory(this.root);
  }

  /** Whether `init` has put anything in it. */
  get exists(): boolean {
    return fs.existsSync(this.directory) && fs.readdirSync(this.directory).some((name) => name !== OWN_DATA);
  }

  /** Whether any other backend has been used from this root. */
  get hasOthers(): boolean {
    return fs.existsSync(path.join(this.main, BACKENDS));
  }

  inMain(): EngineData {
    return new EngineData(this.root, this.main, this.main);
  }

  separateFor(backend: Backend): EngineData {
    const name = createHash('sha256').update(backendKey(backend)).digest('hex').slice(0, 16);
    return new EngineData(this.root, this.main, path.join(this.main, BACKENDS, name));
  }

  /** The backend of the last `init`, with the settings of its `-backend-config` too. */
  backend(): Backend | undefined {
    const recorded = recordedBackendIn(this.directory);
    return recorded && resolvedIn(this.root, recorded);
  }

  /** As the engine chooses it. A workspace that was selected in the root's own folder holds for every backend. */
  workspace(): string {
    const selected = [this.main, namedDataDirectory(this.root)].map(selectedWorkspaceIn);
    return [process.env.TF_WORKSPACE, ...selected].find((name): name is string => !!name) ?? DEFAULT_WORKSPACE;
  }

  /** The engine notes a workspace of its own choice at `init`, which must not outlast the one that the user selects. */
  followSelectedWorkspace(): void {
    if (!this.isMain) fs.rmSync(path.join(this.directory, SELECTED_WORKSPACE), { force: true });
  }

  /** Before `init`. */
  create(): void {
    for (const name of this.isMain ? [] : SHARED) {
      const link = path.join(this.directory, name);
      for (const folder of [this.directory, path.join(this.main, name)]) fs.mkdirSync(folder, { recursive: true });
      fs.rmSync(link, { force: true });
      fs.symlinkSync(path.relative(this.directory, path.join(this.main, name)), link, 'junction');
    }
  }

  isMarked(fingerprint: string): boolean {
    const mark = path.join(this.directory, INIT_MARK);
    return fs.existsSync(mark) && fs.readFileSync(mark, 'utf8') === fingerprint;
  }

  mark(fingerprint: string): void {
    fs.mkdirSync(this.directory, { recursive: true });
    fs.writeFileSync(path.join(this.directory, INIT_MARK), fingerprint);
  }

  /** Frees the folder for another backend. No state is touched. */
  forgetBackend(): void {
    for (const name of [BACKEND_RECORD, INIT_MARK]) fs.rmSync(path.join(this.directory, name), { force: true });
  }
}
