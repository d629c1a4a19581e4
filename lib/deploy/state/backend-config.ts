import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { toPlain } from '../../expr/eval/plain';
import { HclSyntaxError, parseExpression } from '../../expr/parse';
import { escapeBare } from '../../expr/syntax/quote';
import { readSettings, type Evaluate } from '../../frontend/hcl/backend';
import { readFile } from '../../frontend/hcl/read/file';
import { constantOf } from '../../program/constants';
import type { Settings } from './backend';

const PAIR = /^([\w-]+)=(.*)$/s;

/** The name and the text of a `--backend-config` that is not a file. */
export const settingIn = (given: string): [string, string] | undefined =>
  PAIR.exec(given)?.slice(1) as [string, string] | undefined;

/** What `--backend-config` gives, each a `key=value` or a file that starts from `directory`. A later one wins. */
export function readBackendConfig(all: readonly string[], directory = '.', evaluate: Evaluate = constantOf): Settings {
  return Object.fromEntries(
    all.flatMap((given) => {
      const [name, text = ''] = settingIn(given) ?? [];
      return name === undefined
        ? Object.entries(inFile(path.resolve(directory, given), evaluate))
        : [[name, valueOf(name, text)]];
    }),
  );
}

/** A setting may be a password, so the engine gets them in a private file. */
export function backendArguments(settings: Settings, scratch: string, isOpenTofu: boolean): string[] {
  if (Object.keys(settings).length === 0) return [];
  const file = path.join(fs.mkdtempSync(path.join(scratch, 'backend-')), 'settings.tfbackend.json');
  // Only OpenTofu reads these strings as templates.
  const asText = (_: string, value: unknown): unknown =>
    isOpenTofu && typeof value === 'string' ? escapeBare(value) : value;
  fs.writeFileSync(file, JSON.stringify(settings, asText), { mode: 0o600 });
  return [`-backend-config=${file}`];
}

function inFile(file: string, evaluate: Evaluate): Settings {
  if (!fs.existsSync(file) || fs.statSync(file).isDirectory()) {
    const fix = 'Give the flag a file of settings, or one setting as key=value.';
    throw new StagecraftError([error(undefined, `The backend settings file ${file} does not exist.`, fix)]);
  }
  const { settings, unread } = readSettings(readFile(file, 'variables'), evaluate);
  const problems = unread.map(({ name, site }) =>
    error(
      site,
      `The backend setting "${name}" has no value.`,
      'Put text between double quotes, and give any variable that it reads.',
    ),
  );
  if (problems.length > 0) throw new StagecraftError(problems);
  return settings;
}

/** Text that looks like a list or an object is HCL. If it does not parse, it is text after all, as a password may be. */
function valueOf(name: string, text: string): unknown {
  // Google's `credentials` is a string that holds JSON.
  if (!/^[[{]/.test(text) || name === 'credentials') return text;
  try {
    const value = constantOf(parseExpression(text));
    return value ? toPlain(value) : text;
  } catch (thrown) {
    if (thrown instanceof HclSyntaxError) return text;
    throw thrown;
  }
}
