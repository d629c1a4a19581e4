import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../../diagnostics/diagnostic';

/** Where `init` writes down the backend. It is no state, whatever its name says. */
export const BACKEND_RECORD = 'terraform.tfstate';
export const SELECTED_WORKSPACE = 'environment';

export interface RecordedBackend {
  readonly type: string;
  /** With those of `-backend-config`, which may be secrets. */
  readonly settings: Readonly<Record<string, unknown>>;
}

/** The backend of the last `init` that used this data folder. */
export function recordedBackendIn(dataDirectory: string): RecordedBackend | undefined {
  const file = path.join(dataDirectory, BACKEND_RECORD);
  if (!fs.existsSync(file)) return undefined;
  try {
    const { backend } = JSON.parse(fs.readFileSync(file, 'utf8') || '{}') as {
      backend?: { type: string; config?: object | null };
    };
    return backend?.type
      ? { type: backend.type, settings: withoutNulls(backend.config ?? {}) as RecordedBackend['settings'] }
      : undefined;
  } catch {
    const fix =
      'Delete the file. It holds no resources, only what `init` was last given. If you ran `init` with -backend-config, run it that way again.';
    throw new StagecraftError([error(file, "The engine's record of its backend cannot be read.", fix)]);
  }
}

/** What `workspace select` has noted in this data folder. */
export function selectedWorkspaceIn(dataDirectory: string): string | undefined {
  const file = path.join(dataDirectory, SELECTED_WORKSPACE);
  return (fs.existsSync(file) && fs.readFileSync(file, 'utf8').trim()) || undefined;
}

/** The engine lists every setting that a backend has, given or not. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withoutNulls);
  const given = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(given.map(([name, member]) => [name, withoutNulls(member)]));
}
