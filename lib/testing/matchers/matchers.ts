import { formatDiagnostic } from '../../diagnostics/diagnostic';
import type { KeepAddressesOptions, Version } from '../addresses';
import { toHaveCount } from './counts';
import { findDestroyed } from './guard/losses';
import { toHaveInstance, toHaveInstances } from './instances';
import { toHaveOutputs } from './outputs';
import { toDeployInStage, toHaveStages } from './stages';
import { verdict, type Verdict } from './verdict';

function toKeepAddresses(subject: unknown, previous: Version, options: KeepAddressesOptions = {}): Verdict {
  const destroyed = findDestroyed(subject, previous, options.allowRemoved ?? []);
  return verdict(destroyed.length === 0, 'keep every address', () => [
    destroyed.map(formatDiagnostic).join('\n\n') || 'Nothing would be destroyed.',
  ]);
}

/** For `expect.extend` of jest or vitest. Each is also a plain function that returns `{ pass, message() }`. */
export const matchers = {
  toHaveStages,
  toDeployInStage,
  toHaveCount,
  toHaveInstance,
  toHaveInstances,
  toHaveOutputs,
  toKeepAddresses,
};
