import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Engine } from '../../engine/engine';
import { withOpen } from '../../manifest/assets/bytes';
import { ASSET_LIST_FILE } from '../../manifest/assets/record';
import type { Round } from '../policy/round';
import type { Transfer } from '../state/transfer';
import type { Unit } from '../workspace/unit';
import type { Origin } from './origin';
import type { SavedAssets } from './saved-assets';

const FORMAT = 'stagecraft-plan';
const VERSION = 1;
const START = `{"format":"${FORMAT}",`;
const CHUNK_BYTES = 1024 * 1024;
export const PLAN_AGAIN = 'Save a new one with `synth plan --out <file>`.';

export interface SavedRound {
  readonly stack: string;
  readonly round: Round;
  /** The engine's saved plan, in base64. */
  readonly data: string;
  /** Absent in a file of the first release. */
  readonly origin?: Origin;
  /** The names of the ephemeral variables that it was planned with. Their values are not saved. */
  readonly ephemeral?: readonly string[];
}

export interface SavedTransfer {
  readonly source: string;
  readonly destination: string;
  readonly objects: Transfer['objects'];
  /** Of the destination. */
  readonly origin: Origin;
  /** By stack, the names of the ephemeral variables that were given, since the key to a state may be among them. */
  readonly ephemeral?: Readonly<Record<string, readonly string[]>>;
}

/** The file has this as one line of JSON. The bytes of its assets follow that line, since no string could hold them. */
export interface SavedRounds {
  readonly engine: Pick<Engine, 'name' | 'version'>;
  readonly rounds: readonly SavedRound[];
  /** Moves between stacks, which are a round of their own. */
  readonly transfers?: readonly SavedTransfer[];
  /** Whether work is left once these are applied. */
  readonly more: boolean;
  /** The run that applies is not given the variables, but must hide them too. The engine's plans hold them anyway. */
  readonly secrets: readonly string[];
  readonly assets?: SavedAssets | undefined;
}

const digestOf = (content: unknown): string => createHash('sha256').update(JSON.stringify(content)).digest('hex');
const refusal = (message: string, fix: string): StagecraftError =>
  new StagecraftError([error(undefined, message, fix)]);
const damaged = (file: string): StagecraftError =>
  refusal(`${file} is not a plan saved by synth, or it is damaged.`, PLAN_AGAIN);
// eslint-disable-next-line @typescript-eslint/no-require-imports -- A round with no asset needs none of this.
const assetCode = (): typeof import('./saved-assets') => require('./saved-assets') as typeof import('./saved-assets');

export function savedAssetsOf(planned: readonly Unit[], all: readonly Unit[]): SavedAssets | undefined {
  const outdir = planned[0]?.outdir;
  if (outdir === undefined || !fs.existsSync(path.join(outdir, ASSET_LIST_FILE))) return undefined;
  return assetCode().assetsFor(outdir, planned, all);
}

/** Removes an earlier saved plan, so that it cannot be taken for the result of this run. It refuses any other file. */
export function clearSavedRounds(file: string): void {
  if (!fs.existsSync(file)) return;
  const text = fs.statSync(file).isFile() ? withOpen(file, 'r', headOf) : undefined;
  if (text !== '' && text !== START)
    throw refusal(`${file} exists and is not a saved plan.`, 'Give --out another name, or remove it.');
  fs.rmSync(file);
}

export function writeSavedRounds(file: string, content: SavedRounds, outdir: string | undefined): void {
  const draft = `${file}.${randomUUID()}`;
  const text = JSON.stringify({ format: FORMAT, version: VERSION, digest: digestOf(content), content });
  try {
    withOpen(draft, 'wx', (descriptor) => {
      const write = (data: string | Uint8Array): void => fs.writeFileSync(descriptor, data);
      write(text);
      if (!content.assets || outdir === undefined) return;
      write('\n');
      assetCode().packAssets(content.assets, outdir, write);
    });
    fs.renameSync(draft, file);
  } catch (thrown) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    if (StagecraftError.is(thrown)) throw thrown;
    const { code = 'unknown' } = thrown as NodeJS.ErrnoException;
    throw refusal(
      `Cannot write ${file} (${code}).`,
      'Give --out a file in a folder that exists and that you can write.',
    );
  }
}

/** Whichever engine it was saved with. */
export function openSavedRounds(file: string): SavedRounds {
  if (!fs.existsSync(file))
    throw refusal(`There is no saved plan at ${file}. A saved plan is removed once it has been used.`, PLAN_AGAIN);
  const [{ format, version, digest, content }, bytesAfter] = parse(file);
  if (format === FORMAT && version !== VERSION) {
    throw refusal(
      `${file} has format version ${String(version)}, and this copy of Stagecraft reads version ${VERSION}.`,
      'Plan and deploy with the same version of Stagecraft.',
    );
  }
  if (format !== FORMAT || !content || digest !== digestOf(content)) throw damaged(file);
  const { assets } = content;
  if (assets && !assetCode().areAssetRecords(assets.records)) throw damaged(file);
  if (bytesAfter !== (assets ? assetCode().sizeOf(assets) : 0)) throw damaged(file);
  return content;
}

export function readSavedRounds(file: string, engine: Engine): SavedRounds {
  const content = openSavedRounds(file);
  const [savedWith, running] = [content.engine, engine].map(({ name, version }) => `${name} ${version}`) as [
    string,
    string,
  ];
  if (savedWith !== running) {
    throw refusal(
      `${file} was saved with ${savedWith}, and this is ${running}. Nothing was applied.`,
      `Name ${savedWith} with --engine, or save a new plan with this engine.`,
    );
  }
  return content;
}

/** Writes the assets of a round into the output folder, where its plan names them. */
export function restoreAssets(file: string, { assets }: SavedRounds, outdir: string | undefined): void {
  if (!assets || outdir === undefined) return;
  let isWhole: boolean;
  try {
    isWhole = withOpen(file, 'r', (descriptor) => {
      const start = fs.fstatSync(descriptor).size - assetCode().sizeOf(assets);
      return assetCode().unpackAssets(assets, outdir, descriptor, start);
    });
  } catch (thrown) {
    const { syscall, message } = thrown as NodeJS.ErrnoException;
    if (!syscall) throw thrown;
    throw refusal(
      `Cannot write the assets of ${file}: ${message}. Nothing was applied, and the file was kept.`,
      'Make the output folder one that you can write to, on a disk with room.',
    );
  }
  if (!isWhole) throw damaged(file);
}

interface Envelope {
  readonly format?: unknown;
  readonly version?: unknown;
  readonly digest?: unknown;
  readonly content?: SavedRounds;
}

/** The first line, and the number of bytes after it. */
function parse(file: string): [Envelope, number] {
  try {
    const [line, rest] = withOpen(file, 'r', firstLine);
    return [(JSON.parse(line) as object | null) ?? {}, rest];
  } catch (thrown) {
    // The parser's message would quote the file, which holds secrets.
    if (thrown instanceof SyntaxError) return [{}, 0];
    throw refusal(`Cannot read ${file} (${(thrown as NodeJS.ErrnoException).code ?? 'unknown'}).`, PLAN_AGAIN);
  }
}

function firstLine(descriptor: number): [string, number] {
  const chunks: Buffer[] = [];
  for (let isEnded = false; !isEnded;) {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const chunk = buffer.subarray(0, fs.readSync(descriptor, buffer));
    const end = chunk.indexOf('\n');
    chunks.push(end < 0 ? chunk : chunk.subarray(0, end + 1));
    isEnded = end >= 0 || chunk.length === 0;
  }
  const line = Buffer.concat(chunks);
  return [line.toString(), Math.max(0, fs.fstatSync(descriptor).size - line.length)];
}

function headOf(descriptor: number): string {
  const head = Buffer.alloc(START.length);
  return head.toString('utf8', 0, fs.readSync(descriptor, head));
}
