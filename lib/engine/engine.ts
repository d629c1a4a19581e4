import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { runToEnd } from './process';

/** An installed OpenTofu or Terraform. */
export interface Engine {
  readonly name: 'OpenTofu' | 'Terraform';
  readonly path: string;
  readonly version: string;
}

/** Older ones lack `issensitive` or an `import` with `for_each`, or do not save a plan that fails. */
const OLDEST = { OpenTofu: '1.8', Terraform: '1.8' } as const;
const INSTALL =
  'Install OpenTofu (https://opentofu.org/docs/intro/install/) or Terraform, or name one with --engine <path>.';

/** By the first two numbers. */
export const isOlder = (version: string, than: string): boolean => rankOf(version) < rankOf(than);

function rankOf(version: string): number {
  const [major = 0, minor = 0] = version.split('.').map((part) => parseInt(part, 10));
  return major * 1000 + minor;
}

/**
 * `choice` is `tofu`, `terraform` or a path. With none, OpenTofu is preferred. A version manager such as tenv or asdf
 * picks the version by the folder, so it is asked in `directory`.
 */
export async function findEngine(choice: string | undefined, directory: string): Promise<Engine> {
  const [found] = (choice ? [choice] : ['tofu', 'terraform']).flatMap(
    (name) => which.sync(name, { nothrow: true }) ?? [],
  );
  if (!found) {
    const cause = choice
      ? `The engine "${choice}" is ${fs.existsSync(choice) ? 'not a program' : 'not installed, or not on PATH'}.`
      : 'Neither tofu nor terraform is on PATH.';
    const fix = choice
      ? 'Give tofu for OpenTofu, terraform for Terraform, or the path of either program. To install OpenTofu, see https://opentofu.org/docs/intro/install/.'
      : INSTALL;
    throw new StagecraftError([error(undefined, cause, fix)]);
  }
  const program = path.resolve(found);
  const { stdout, stderr } = await runToEnd({
    program,
    args: ['-version'],
    directory,
    env: { CHECKPOINT_DISABLE: '1' },
  });
  const [, name, version] = /^(OpenTofu|Terraform) v(\d+\.\d+\S*)/m.exec(stdout) ?? [];
  if ((name !== 'OpenTofu' && name !== 'Terraform') || !version) {
    const cause = `${program} does not report a version of OpenTofu or Terraform.`;
    throw new StagecraftError([error(undefined, cause, INSTALL, stderr.split(/\r?\n/).filter(Boolean).slice(0, 3))]);
  }
  if (isOlder(version, OLDEST[name])) {
    const fix = `Upgrade it to ${OLDEST[name]} or later, or name another with --engine <path>.`;
    throw new StagecraftError([error(undefined, `${name} ${version}, at ${program}, is too old.`, fix)]);
  }
  return { name, path: program, version };
}
