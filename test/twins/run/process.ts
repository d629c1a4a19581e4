import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';

const SETTINGS_OF_THE_USER = /^(TF_(?!CLI_CONFIG_FILE$)|TOFU_|CDK_|STAGECRAFT_|FORCE_COLOR$|NODE_EXTRA_CA_CERTS$)/;
const TIME_LIMIT_MS = 240_000;

const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SETTINGS_OF_THE_USER.test(name))),
  CHECKPOINT_DISABLE: '1',
  // An engine that runs for a twentieth of a second need not collect its garbage.
  GOGC: '800',
};

/** Appends both of the program's streams to `log`, in the order in which it wrote them. Returns its exit code. */
export async function runInto(log: string, directory: string, program: string, args: string[]): Promise<number> {
  const file = fs.openSync(log, 'a');
  try {
    const child = spawn(program, args, { cwd: directory, env, stdio: ['ignore', file, file], timeout: TIME_LIMIT_MS });
    const [exitCode] = await once(child, 'exit');
    return exitCode ?? -1;
  } finally {
    fs.closeSync(file);
  }
}

export const readOrEmpty = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

export const shellWord = (word: string) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
