import type { KeyObject } from 'node:crypto';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import type { Value } from '../values/value';
import { base64At, crypto, uncheckedText } from './bytes';
import { textAt } from './scalar-arguments';

/** One unencrypted key with nothing around it. Node cannot read OpenSSH's format, and is laxer than Go with the rest. */
const PLAIN_PEM = /^(?:\s*\n)?-----BEGIN ((?:RSA )?PRIVATE KEY)-----\r?\n([A-Za-z\d+/=\r\n]+\n)-----END \1-----\s*$/;
/** Newer engines refuse a smaller key. */
const SMALLEST_KEY_BITS = 1024;
/** Two bytes of header and at least eight of padding come before the zero that ends the padding. */
const SHORTEST_PADDING = 10;

/** As the engine's `rsadecrypt`, with PKCS #1 v1.5 padding. No message shows the key. */
export function decryptRsa(args: readonly Value[]): Value {
  const ciphertext = base64At(args, 0);
  const key = privateKey(textAt(args, 1));
  const bits = key.asymmetricKeyDetails?.modulusLength ?? 0;
  if (bits < SMALLEST_KEY_BITS || ciphertext.length !== Math.ceil(bits / 8)) throw new Undecidable();
  let block: Buffer;
  try {
    // Node 20 refuses to remove this padding itself.
    block = crypto().privateDecrypt({ key, padding: crypto().constants.RSA_NO_PADDING }, ciphertext);
  } catch {
    throw wrongKey();
  }
  const end = block.indexOf(0, 2);
  if (block.readUInt16BE() !== 2 || end < SHORTEST_PADDING) throw wrongKey();
  return uncheckedText(block.subarray(end + 1));
}

function privateKey(text: string): KeyObject {
  if (!text.includes('-----BEGIN '))
    throw new EvaluationError('The key is not in PEM format.', { argument: 1, fix: "Give the key file's whole text." });
  const [, label, base64 = ''] = PLAIN_PEM.exec(text) ?? [];
  try {
    const type = label === 'PRIVATE KEY' ? 'pkcs8' : 'pkcs1';
    const key = crypto().createPrivateKey({ key: Buffer.from(base64, 'base64'), format: 'der', type });
    if (key.asymmetricKeyType === 'rsa') return key;
  } catch {
    // The engine may read what Node cannot.
  }
  throw new Undecidable();
}

const wrongKey = (): EvaluationError =>
  new EvaluationError('The key does not decrypt the ciphertext.', {
    fix: 'Give the private half of the key that encrypted it, with PKCS #1 v1.5 padding.',
  });
