import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../diagnostics/project';
import { type Manifest, MANIFEST_FILE } from './manifest';
import { manifestSchema } from './schema';
import { refuseNewerVersion } from './version';

const PROBLEMS_SHOWN = 5;
const WRITE_AGAIN = 'Delete the file and run `npx synth` to write it again.';

/** Reads the manifest of an output folder. */
export function readManifest(directory: string): Manifest {
  const file = path.join(directory, MANIFEST_FILE);
  const source = portablePath(projectDirectory(), file);
  let document: unknown;
  try {
    document = JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch (thrown) {
    const { code, message } = thrown as NodeJS.ErrnoException;
    throw new StagecraftError([
      code === 'ENOENT'
        ? error(source, 'There is no manifest here.', 'Run `npx synth` to write it.')
        : error(source, `Cannot read the manifest: ${message}.`, WRITE_AGAIN),
    ]);
  }
  return parseManifest(document, source);
}

/** Checks a parsed manifest. Fields that this version does not know are dropped. */
export function parseManifest(document: unknown, source: string): Manifest {
  refuseNewerVersion((document as { version?: unknown } | null)?.version, source);
  const result = v.safeParse(manifestSchema, document);
  if (result.success) return result.output;
  const details = result.issues
    .slice(0, PROBLEMS_SHOWN)
    .map((issue) => `${v.getDotPath(issue) ?? 'the document'}: ${issue.message}`);
  throw new StagecraftError([error(source, 'This is not a valid Stagecraft manifest.', WRITE_AGAIN, details)]);
}
