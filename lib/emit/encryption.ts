import { error, StagecraftError } from '../diagnostics/diagnostic';
import { has, Trait, type Reference } from '../expr/syntax/node';
import { Printer, type Bindings } from '../expr/syntax/print';
import { postOrder } from '../expr/syntax/walk';
import type { EncryptionRecord, KeyRecord, VariableRecord } from '../program/program';
import { declarationOf, keysOf } from '../program/records';
import { writeBody } from './bodies';
import { dictionary, withoutEmpty, type JsonObject } from './json';
import { StackNames, type StackContext } from './names';

/** A stack opens another's state with that stack's key, and so declares the variables which the key is made from. */
class OwnVariables extends StackNames {
  override reference(node: Reference, bindings: Bindings): string {
    const declared = declarationOf(node.target);
    return declared?.kind === 'variable' ? declared.address : super.reference(node, bindings);
  }
}

export function variablesIn(encryption: EncryptionRecord): VariableRecord[] {
  const exprs = keysOf(encryption).flatMap(({ config }) => [...config.values()]);
  return postOrder(exprs, (node) => has(node, Trait.refers)).flatMap((node) => {
    const declared = node.kind === 'reference' ? declarationOf(node.target) : undefined;
    return declared?.kind === 'variable' ? declared : [];
  });
}

/** OpenTofu's `encryption` block. `read` has those of the stacks that this one reads, by the name of each remote state. */
export function writeEncryption(
  own: EncryptionRecord | undefined,
  read: ReadonlyMap<string, EncryptionRecord>,
  context: StackContext,
): JsonObject | undefined {
  if (!own && read.size === 0) return undefined;
  const printer = new Printer(new OwnVariables(context));
  const [keyProviders, methods] = [dictionary(), dictionary()];
  const inside = (holder: JsonObject, name: string): JsonObject => (holder[name] ??= dictionary()) as JsonObject;

  function methodFor(key: KeyRecord | 'unencrypted', { site }: EncryptionRecord): string {
    if (key === 'unencrypted') {
      inside(inside(methods, key), 'before');
      return 'method.unencrypted.before';
    }
    const { type, name, config } = key;
    const json = writeBody(config, printer);
    // A state records the name of its key, so no other name would open it.
    if (JSON.stringify((inside(keyProviders, type)[name] ??= json)) !== JSON.stringify(json)) {
      const message = `One stack needs two different ${type} keys that are both named "${name}": this one, and another of its own or of a stack that it reads.`;
      throw new StagecraftError([
        error(
          site,
          message,
          'Give one of them another name. If a state already has that key, keep it as the fallback under its old name.',
        ),
      ]);
    }
    inside(methods, 'aes_gcm')[`${type}_${name}`] = { keys: `\${key_provider.${type}.${name}}` };
    return `method.aes_gcm.${type}_${name}`;
  }
  const targetOf = (encryption: EncryptionRecord): JsonObject => ({
    method: methodFor(encryption.key, encryption),
    fallback: encryption.fallback && { method: methodFor(encryption.fallback, encryption) },
  });

  const target = own && { ...targetOf(own), enforced: own.enforced };
  const remote = Object.fromEntries([...read].map(([name, encryption]) => [name, targetOf(encryption)]));
  return withoutEmpty({
    key_provider: keyProviders,
    method: methods,
    state: target,
    plan: target,
    remote_state_data_sources: read.size > 0 ? { remote_state_data_source: remote } : undefined,
  });
}
