import type { IConstruct } from 'constructs';
import { StagecraftError } from '../diagnostics/diagnostic';
import type { Simulation } from '../simulate/types';
import { findDestroyed, savedAddressesOf, type Version } from './matchers/guard/losses';

export type { Version };

export interface KeepAddressesOptions {
  /** What is meant to be destroyed: an instance, or with no key every instance. `stack:` in front is optional. */
  readonly allowRemoved?: readonly string[];
}

/**
 * Every resource instance as `stack:address`, sorted, to save as JSON. Where the keys are late and not simulated, one
 * entry has their form instead: `dns:aws_route53_record.ns_record[<index>]`.
 */
export function addressesOf(subject: IConstruct | Simulation): string[] {
  return savedAddressesOf(subject).sort();
}

/** Throws if deploying `current` over `previous` would destroy something because its address is gone. */
export function assertKeepsAddresses(
  current: IConstruct | Simulation,
  previous: Version,
  options: KeepAddressesOptions = {},
): void {
  const destroyed = findDestroyed(current, previous, options.allowRemoved ?? []);
  if (destroyed.length > 0) throw new StagecraftError(destroyed);
}
