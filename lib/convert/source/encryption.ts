import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { Expr } from '../../expr/syntax/node';
import { argumentsOf } from '../../frontend/hcl/lower/bodies';
import { Names } from '../../frontend/hcl/lower/names';
import { flagOf, pathOf } from '../../frontend/hcl/lower/settings';
import { nested, type SyntaxBlock } from '../../frontend/hcl/read/syntax';
import type { EncryptionRecord, KeyRecord, Module } from '../../program/program';
import { cannotConvert } from './audit';
import type { Folder } from './folder';

const FIX =
  'Take the block out of a copy of the root, convert the copy, and add a StateEncryption with the same key name.';

/** OpenTofu's `encryption` block, if it has the form that `StateEncryption` writes. */
export function encryptionOf(root: Module, folder: Folder, problems: Diagnostic[]): EncryptionRecord | undefined {
  const [block, another] = folder.blocksOf('terraform').flatMap((terraform) => nested(terraform, 'encryption'));
  if (!block) return undefined;
  const names = new Names(root, '');
  for (const named of [...root.variables, ...root.locals]) names.declare(named);
  const named = (reference: Expr | undefined): SyntaxBlock | undefined =>
    block.blocks.find(({ type, labels }) => [type, ...labels].join('.') === pathOf(reference));

  function keyOf(target: SyntaxBlock | undefined): KeyRecord | 'unencrypted' | undefined {
    const method = named(target?.attributes.get('method')?.expr);
    if (method?.labels[0] === 'unencrypted') return 'unencrypted';
    const isPlain = method?.labels[0] === 'aes_gcm' && method.attributes.size === 1;
    const provider = isPlain ? named(method.attributes.get('keys')?.expr) : undefined;
    const [type = '', name = ''] = provider?.labels ?? [];
    return provider?.blocks.length === 0 ? { type, name, config: argumentsOf(provider, names, {}) } : undefined;
  }

  const [[state], [plan]] = [nested(block, 'state'), nested(block, 'plan')];
  const [before] = state ? nested(state, 'fallback') : [];
  const [key, fallback] = [keyOf(state), keyOf(before)];
  const methodOf = (target: SyntaxBlock | undefined): string => pathOf(target?.attributes.get('method')?.expr);
  const isUsual =
    !another &&
    block.blocks.every(({ type }) => ['key_provider', 'method', 'state', 'plan'].includes(type)) &&
    (!plan || methodOf(plan) === methodOf(state)) &&
    (!before || (fallback !== undefined && before.blocks.length === 0));
  if (isUsual && typeof key === 'object')
    return { key, fallback, enforced: flagOf(state, 'enforced'), path: 'encryption', site: block.site };
  problems.push(cannotConvert(block.site, 'this encryption is not one AES-GCM key for the state and the plans', FIX));
  return undefined;
}
