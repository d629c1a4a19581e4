import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Engine } from '../../engine/engine';
import type { Round } from '../policy/round';
import type { Origin } from './origin';

const FORMAT = 'stagecraft-plan';
const VERSION = 1;
const START = `{"format":"${FORMAT}",`;
export const PLAN_AGAIN = 'Save a new one with `synth plan --out <file>`.';

export interface SavedRound {
  readonly stack: string;
  readonly round: Round;
  /** The engine's saved plan, in base64. */
  readonly data: string;
  /** Absent in a file of the first release. */
  readonly origin?: Origin;
}

export interface SavedRounds {
  readonly engine: Pick<Engine, 'name' | 'version'>;
  readonly rounds: readonly SavedRound[];
  /** Whether work is left once these are applied. */
  readonly more: boolean;
  /** The run that applies is not given the variables, but must hide them too. The engine's plans hold them anyway. */
  readonly secrets: readonly string[];
}

const digestOf = (content: unknown): string => createHash('sha256').update(JSON.stringify(content)).digest('hex');
const refusal = (message: string, fix: string): StagecraftError =>
  new StagecraftError([error(undefined, message, fix)]);

/** Removes an earlier saved plan, so that it cannot be taken for the result of this run. It refuses any other file. */
export function clearSavedRounds(file: string): void {
  if (!fs.existsSync(file)) return;
  const text = fs.statSync(file).isFile() ? fs.readFileSync(file, 'utf8') : undefined;
  if (text !== '' && !text?.startsWith(START))
    throw refusal(`${file} exists and is not a saved plan.`, 'Give --out another name, or remove it.');
  fs.rmSync(file);
}

export function writeSavedRounds(file: string, content: SavedRounds): void {
  const draft = `${file}.${randomUUID()}`;
  const text = JSON.stringify({ format: FORMAT, version: VERSION, digest: digestOf(content), content });
  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flag: 'wx' });
    fs.renameSync(draft, file);
  } catch (thrown) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    const { code = 'unknown' } = thrown as NodeJS.ErrnoException;
    throw refusal(
      `Cannot write ${file} (${code}).`,
      'Give --out a file in a folder that exists and that you can write.',
    );
  }
}

export function readSavedRounds(file: string, engine: Engine): SavedRounds {
  if (!fs.existsSync(file))
    throw refusal(`There is no saved plan at ${file}. One is removed once it has been used.`, PLAN_AGAIN);
  const { format, version, digest, content } = parse(file);
  if (format === FORMAT && version !== VERSION) {
    throw refusal(
      `${file} has format version ${String(version)}, and this copy of Stagecraft reads version ${VERSION}.`,
      'Plan and deploy with the same version of Stagecraft.',
    );
  }
  if (format !== FORMAT || !content || digest !== digestOf(content))
    throw refusal(`${file} is not a plan saved by synth, or it is damaged.`, PLAN_AGAIN);
  const [maker, user] = [content.engine, engine].map(({ name, version }) => `${name} ${version}`) as [string, string];
  if (maker !== user) {
    throw refusal(
      `${file} was saved with ${maker}, and this is ${user}. Nothing was applied.`,
      `Name ${maker} with --engine, or save a new plan with this engine.`,
    );
  }
  return content;
}

function parse(file: string): { format?: unknown; version?: unknown; digest?: unknown; content?: SavedRounds } {
  try {
    return (JSON.parse(fs.readFileSync(file, 'utf8')) as object | null) ?? {};
  } catch (thrown) {
    // The parser's message would quote the file, which holds secrets.
    if (thrown instanceof SyntaxError) return {};
    throw refusal(`Cannot read ${file} (${(thrown as NodeJS.ErrnoException).code ?? 'unknown'}).`, PLAN_AGAIN);
  }
}
