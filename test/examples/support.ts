import fs from 'node:fs';
import path from 'node:path';
import { App } from 'stagecraft';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { project, REPOSITORY } from '../support/project';
import type { Example } from './catalogue';

export const EXAMPLES_FOLDER = path.join(REPOSITORY, 'examples');

const LEFT_BY_A_RUN = /^cdk\.out$|\.tfstate|\.motd$/;

export function titled(examples: readonly Example[]) {
  return examples.map((one) => [one.variant ? `${one.folder} (${one.variant})` : one.folder, one] as const);
}

/** A scratch project with the example's files, so that no test writes into the repository. */
export function copyOf({ folder }: Pick<Example, 'folder'>) {
  const copy = project({});
  const filter = (file: string) => !LEFT_BY_A_RUN.test(path.basename(file));
  fs.cpSync(path.join(EXAMPLES_FOLDER, folder), copy, { recursive: true, filter });
  return copy;
}

export function synthesizeExample(example: Example, folder = copyOf(example)) {
  process.env[PROJECT_VARIABLE] = folder;
  try {
    const app = new App();
    example.build(app);
    return { ...app.synth(), app };
  } finally {
    Reflect.deleteProperty(process.env, PROJECT_VARIABLE);
  }
}
