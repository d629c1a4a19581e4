import { Construct } from 'constructs';
import { isIdentifier } from '../../address/names';
import { CallSite } from '../../diagnostics/call-site';
import type { KeyRecord } from '../../program/program';
import { namingOf, readArguments } from './arguments';
import { addExtra } from './extras';
import { checkedScope, placeOnce } from './placement';
import { checkOptions, fixedFlag, reporterFor } from './problems';

/** Where OpenTofu gets a key. */
export interface KeyProvider {
  /** Such as `pbkdf2`, `aws_kms`, `gcp_kms` or `openbao`. */
  readonly type: string;
  /** Its settings. Names may be camelCase, and values may read the stack's variables. */
  readonly config: Readonly<Record<string, unknown>>;
  /** An encrypted state records it, so a key must keep its name for as long as any state needs it. @default 'main' */
  readonly name?: string;
}

export interface StateEncryptionProps {
  /** Encrypts the state and every saved plan, with AES-GCM. */
  readonly keyProvider: KeyProvider;
  /** What the state may still be encrypted with. Give `'unencrypted'` for the first deploy that encrypts an existing state. */
  readonly fallback?: KeyProvider | 'unencrypted';
  /** With true, OpenTofu refuses ever to write the state or a plan in the clear. */
  readonly enforced?: boolean;
}

const NAMING = namingOf(true);

/** OpenTofu's encryption of one stack's state. The stacks that read that state are given the key too. */
export class StateEncryption extends Construct {
  constructor(scope: Construct, id: string, props: StateEncryptionProps) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    const stack = placeOnce(this, 'The StateEncryption', 'Create it on the stack.', report);
    if (!checkOptions(props, ['keyProvider', 'fallback', 'enforced'], 'the props of a StateEncryption', report)) return;
    const read = (given: KeyProvider): KeyRecord | undefined => {
      if (!checkOptions(given, ['type', 'config', 'name'], 'A key provider', report)) return undefined;
      const { type, config, name = 'main' } = given;
      if (!isIdentifier(type) || !isIdentifier(name))
        report(
          'A key provider needs a type, and its name must be a plain word.',
          "Write it as { type: 'pbkdf2', config: { passphrase } }.",
        );
      return { type, name, config: readArguments(config, NAMING, site, report) };
    };
    const key = read(props.keyProvider);
    const fallback =
      typeof props.fallback === 'undefined' || props.fallback === 'unencrypted' ? props.fallback : read(props.fallback);
    const enforced = fixedFlag(props.enforced, 'enforced', report);
    if (enforced && fallback === 'unencrypted')
      report(
        'An enforced encryption cannot read an unencrypted state.',
        'Deploy once with the fallback, then replace it with enforced: true.',
      );
    if (typeof fallback === 'object' && fallback.type === key?.type && fallback.name === key.name)
      report(
        `The key and its fallback are both named "${key.name}".`,
        "Give the new key another name, such as name: 'second'. The old key must keep its own.",
      );
    if (key) addExtra(stack, 'encryptions', this, { key, fallback, enforced, path: this.node.path, site });
  }
}
