import type { EngineProblem } from '../../engine/report';

interface Explanation {
  /** Follows "The state …". */
  readonly cause: string;
  readonly fix: string;
}

const EXPLANATIONS: readonly (readonly [RegExp, Explanation])[] = [
  [
    /encountered unencrypted payload/,
    {
      cause: 'is not encrypted yet, and the encryption has no fallback that may read it',
      fix: 'Deploy once with fallback: \'unencrypted\' (in HCL, a fallback block with the method "unencrypted") and without enforced. Then remove the fallback.',
    },
  ],
  [
    /Unencrypted method is forbidden|enforced flag is set/,
    {
      cause: 'has an encryption that is enforced, which forbids an unencrypted method or fallback',
      fix: 'Deploy once with the fallback and without enforced. Then replace the fallback with enforced.',
    },
  ],
  [
    /decryption failed for all provided methods/,
    {
      cause: 'was encrypted with another key than the ones that were given',
      fix: 'Check the passphrase or the key. If you are changing the key, keep the old one as the fallback, under the name that it had, for one deploy.',
    },
  ],
  [
    /encrypted and can not be read without an encryption configuration/,
    {
      cause: 'is encrypted, and the configuration has no encryption',
      fix: 'Put the encryption back, with the key that the state was written with, as its key or its fallback.',
    },
  ],
];

/** The engine reports these as a failure to lock or to load the state. */
export function explainEncryption(problems: readonly EngineProblem[]): Explanation | undefined {
  const text = problems.map((problem) => problem.text.replace(/[\s│]+/g, ' ')).join('\n');
  return EXPLANATIONS.find(([pattern]) => pattern.test(text))?.[1];
}
