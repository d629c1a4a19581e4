import { createHash } from 'node:crypto';
import fs from 'node:fs';
import type { AssetFile } from './record';

/** Part of the zip's format: the compressor's output depends on where its input is cut. */
const CHUNK_BYTES = 64 * 1024;

/** It may use the chunk only until it returns. */
export type Sink = (chunk: Uint8Array) => void;
export type Producer = (sink: Sink) => void;
export type Measure = Pick<AssetFile, 'sha256' | 'size'>;

/** The bytes of a file are not those that were hashed earlier. */
export class ContentChanged extends Error {
  constructor(readonly file: string) {
    super(`${file} has changed.`);
  }
}

/** As git sees it. */
export const isExecutable = ({ mode }: fs.Stats): boolean => (mode & 0o100) !== 0;
export const modeOf = ({ executable }: Pick<AssetFile, 'executable'>): number => (executable ? 0o755 : 0o644);

/** A file that this creates is for its owner alone. */
export function withOpen<Result>(file: string, flags: string, use: (descriptor: number) => Result): Result {
  const descriptor = fs.openSync(file, flags, 0o600);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Every chunk but the last is full, however the system divides its reads. */
export function readRange(descriptor: number, sink: Sink, start = 0, length = Infinity): void {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let done = 0, filled = 0; ;) {
    const wanted = Math.min(CHUNK_BYTES - filled, length - done);
    const read = fs.readSync(descriptor, buffer, filled, wanted, start + done);
    done += read;
    filled += read;
    if (read > 0 && filled < CHUNK_BYTES) continue;
    if (filled > 0) sink(buffer.subarray(0, filled));
    if (read === 0) return;
    filled = 0;
  }
}

export function contentOf(file: string): Producer {
  return (sink) => withOpen(file, 'r', (descriptor) => readRange(descriptor, sink));
}

export function measure(produce: Producer, sink?: Sink): Measure {
  const hash = createHash('sha256');
  let size = 0;
  produce((chunk) => {
    hash.update(chunk);
    size += chunk.length;
    sink?.(chunk);
  });
  return { sha256: hash.digest('hex'), size };
}

/** Throws `ContentChanged` after the last chunk, unless the bytes are the expected ones. */
export function checked(file: string, { sha256 }: Measure, produce: Producer = contentOf(file)): Producer {
  return (sink) => {
    if (measure(produce, sink).sha256 !== sha256) throw new ContentChanged(file);
  };
}

export function holdsBytes(file: string, { sha256, size }: Measure): boolean {
  const stats = fs.existsSync(file) ? fs.statSync(file) : undefined;
  return stats?.isFile() === true && stats.size === size && measure(contentOf(file)).sha256 === sha256;
}

export function writeBytes(file: string, mode: number, produce: Producer): void {
  withOpen(file, 'w', (descriptor) => {
    produce((chunk) => fs.writeFileSync(descriptor, chunk));
    fs.fchmodSync(descriptor, mode);
  });
}
