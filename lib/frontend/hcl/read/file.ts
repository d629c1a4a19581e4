import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { projectDirectory } from '../../../diagnostics/project';
import { HclSyntaxError } from '../../../expr/parse';
import { JsonReader } from './json';
import { readNative } from './native';
import { reject, SourceFile, type SyntaxFile } from './syntax';

/** A module is read again for each call of it, each round of a deploy and each matcher of a test. */
const parsed = new Map<string, { readonly bytes: Buffer; readonly body: SyntaxFile }>();

/** Reads a configuration file or a variable file, in either syntax. Throws a `StagecraftError` that names the line. */
export function readFile(file: string, kind: 'configuration' | 'variables'): SyntaxFile {
  const bytes = fs.readFileSync(file);
  const key = JSON.stringify([projectDirectory(), file, kind]);
  const earlier = parsed.get(key);
  if (earlier?.bytes.equals(bytes)) return earlier.body;
  const source = new SourceFile(file, new TextDecoder().decode(bytes));
  try {
    const body = file.endsWith('.json')
      ? { ...new JsonReader(source)[kind](), text: source.text, comments: new Map() }
      : readNative(source);
    parsed.set(key, { bytes, body });
    return body;
  } catch (thrown) {
    if (!(thrown instanceof HclSyntaxError)) throw thrown;
    const site = source.lineAt(thrown.offset);
    if (!isUtf8(bytes) && /[\0\ufffd]/.test(source.text.charAt(thrown.offset)))
      reject(site, 'This file is not in UTF-8, the only encoding that the engine reads.', 'Save it as UTF-8.');
    return reject(site, thrown.message, thrown.fix);
  }
}
