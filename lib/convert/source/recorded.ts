import fs from 'node:fs';
import path from 'node:path';
import { dataDirectoryOf } from '../../frontend/hcl/read/data-directory';

/** What the engine's `init` and `workspace select` have noted in a root. */
export interface Recorded {
  readonly workspace: string;
  /** With those of `-backend-config`, which may be secrets. It is empty if the root was initialised for another type. */
  readonly settings: Readonly<Record<string, unknown>>;
}

export function recordedIn(root: string, backendType: string): Recorded {
  const textOf = (name: string): string => {
    const file = path.join(dataDirectoryOf(root), name);
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : '';
  };
  const workspace = textOf('environment') || 'default';
  try {
    const { backend } = JSON.parse(textOf('terraform.tfstate')) as { backend?: { type: string; config: object } };
    const settings = Object.entries(backend?.type === backendType ? backend.config : {});
    return { workspace, settings: Object.fromEntries(settings.filter(([, value]) => value !== null)) };
  } catch {
    // There is no such record, or none that the engine could use either.
    return { workspace, settings: {} };
  }
}
