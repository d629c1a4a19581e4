import fs from 'node:fs';
import { engines, isQuickRun, providerMirror } from './engines';

export default function tearDown() {
  fs.rmSync(process.env.STAGECRAFT_TEST_SCRATCH!, { recursive: true, force: true });
  if (isQuickRun) return;

  // Said last, where it is read.
  for (const name of ['tofu', 'terraform']) {
    if (engines.some((engine) => engine.name === name)) continue;
    console.error(`Skipped the tests that need ${name}. To run them, put ${name} or micromamba on PATH.`);
  }
  if (engines.length > 0 && !providerMirror) {
    console.error(
      'Skipped the tests that need the random, null, local and tls providers. To run them, put micromamba on PATH, ' +
        'or set STAGECRAFT_TEST_PROVIDERS to a folder made by `tofu providers mirror`.',
    );
  }
}
