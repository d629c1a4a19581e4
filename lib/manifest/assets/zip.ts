import { Zip, ZipDeflate } from 'fflate';
import { checked, modeOf, type Producer } from './bytes';
import type { SourceFile } from './record';

/** Goes into a zip's id. Raise it whenever the same files give other bytes, as they may with a newer library. */
export const ZIP_FORMAT = 1;

const UNIX = 3;
const REGULAR_FILE = 0o100000;
const LEVEL = 6;

/** The same bytes on every machine: the compressor is JavaScript, and nothing but the run bit comes from the disk. */
export function zipOf(sources: readonly SourceFile[]): Producer {
  return (sink) => {
    const zip = new Zip((failure, chunk) => {
      if (failure) throw failure;
      sink(chunk);
    });
    for (const source of sources) {
      const entry = new ZipDeflate(source.name, { level: LEVEL });
      // In local time, because that is how the library reads it.
      entry.mtime = new Date(1980, 0, 1, 12);
      entry.os = UNIX;
      entry.attrs = (REGULAR_FILE | modeOf(source)) << 16;
      zip.add(entry);
      checked(source.file, source)((chunk) => entry.push(chunk));
      entry.push(new Uint8Array(), true);
    }
    zip.end();
  };
}
