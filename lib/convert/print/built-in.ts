import { toProviderName } from '../../address/names';
import { has, hasPlainKeys, textIn, Trait, type Expr } from '../../expr/syntax/node';
import { entriesOf } from '../../frontend/hcl/lower/settings';
import type { BlockRecord } from '../../program/program';
import { declarationOf, namedValueOf } from '../../program/records';
import { nodesBehind } from '../source/reads';
import type { TypedSource } from '../source/source';

/** Whether the token of an expression may count as sensitive. The engine is more exact, and has marked less. */
export function mayReadSecret(expr: Expr, { catalogue }: TypedSource): boolean {
  const nodes = nodesBehind([expr]);
  const keys = new Set(nodes.map((node) => (node.kind === 'index' ? textIn(node.key) : undefined)));
  return nodes.some((node) => {
    if (has(node, Trait.sensitive)) return true;
    if (node.kind !== 'reference') return false;
    const [named, block] = [namedValueOf(node), declarationOf(node.target)];
    if (named) return named.kind !== 'local' && named.sensitive === true;
    if (!block || block.kind === 'variable') return false;
    const fields = [...(catalogue.classOf(block)?.fields?.values() ?? [])].filter(({ isSensitive }) => isSensitive);
    const outputs = block.call?.module?.outputs.filter(({ sensitive }) => sensitive) ?? [];
    return outputs.length > 0 || fields.some(({ name }) => keys.has(name));
  });
}

/** `TerraformData.output` is sensitive if its input is, and the engine's own is not. A class must suit each of its calls. */
export function hasSecretInput({ site }: BlockRecord, source: TypedSource): boolean {
  const inCalls = source.inlining.modules().flatMap(({ blocks }) => blocks.filter((block) => block.site === site));
  return inCalls.some(({ args }) => [args.get('input')].some((input) => input && mayReadSecret(input, source)));
}

/** `RemoteState` needs the type of its backend and the names of the settings written out. */
export function isRemoteStateClass({ type, args }: BlockRecord): boolean {
  const [backend, config] = [textIn(args.get('backend')), args.get('config')];
  const keepsNames = entriesOf(config).every(([name]) => toProviderName(name) === name);
  return type === 'terraform_remote_state' && backend !== undefined && (!config || hasPlainKeys(config)) && keepsNames;
}
