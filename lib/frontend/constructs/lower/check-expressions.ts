import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { has, Trait, type Binder, type Expr } from '../../../expr/syntax/node';
import { postOrder } from '../../../expr/syntax/walk';
import { addressingOf } from '../../../program/addressing';
import type { BlockRecord, RepeatRecord } from '../../../program/program';
import { declarationOf, inputsOf, recordOf, selfReadersOf } from '../../../program/records';
import type { Contents } from './contents';
import { otherReadersOf } from './settings';

type Reader = Pick<BlockRecord, 'path' | 'site'>;

/** Reports the unusable values and the escaped tokens in every expression. Returns the repeats that have one. */
export function checkExpressions(stacks: readonly Contents[], diagnostics: Diagnostic[]): Set<RepeatRecord> {
  const withInvalid: Expr[] = [];
  const check = (
    expr: Expr,
    reader: Reader,
    repeat: { chain: readonly Binder[] } | undefined,
    selfAllowed = false,
  ): boolean => {
    const before = withInvalid.length + diagnostics.length;
    if (has(expr, Trait.invalid)) withInvalid.push(expr);
    const escaped = expr.free.findLast((binder) => !repeat?.chain.includes(binder));
    if (escaped) diagnostics.push(escape(expr, escaped, reader));
    if (has(expr, Trait.self) && !selfAllowed) {
      const fix = "Use it only in a provisioner or a postcondition. Elsewhere, read another resource's attribute.";
      diagnostics.push(error(reader.site, `"${reader.path}" uses self() where it has no meaning.`, fix));
    }
    return before === withInvalid.length + diagnostics.length;
  };

  const broken = new Set<RepeatRecord>();
  for (const { record, blocks, repeats, providers, variables, outputs } of stacks) {
    for (const setting of record.backend.config.values()) check(setting, record, undefined);
    for (const repeat of repeats) if (!check(repeat.source, repeat, repeat.parent)) broken.add(repeat);
    blocks.forEach((block) => {
      inputsOf(block).forEach((input) => check(input, block, block.repeat));
      const selfReaders = selfReadersOf(block);
      if (selfReaders.length === 0) return;
      for (const input of selfReaders) check(input, block, block.repeat, true);
      checkDestroyProvisioners(block, diagnostics);
    });
    for (const output of outputs) for (const input of inputsOf(output)) check(input, output, undefined);
    for (const provider of providers)
      for (const input of inputsOf(provider)) check(input, provider, provider.each && { chain: [provider.each] });
    for (const reader of otherReadersOf(record)) for (const expr of reader.exprs) check(expr, reader, reader.repeat);
    for (const variable of variables) {
      for (const { condition, message } of variable.validations) {
        check(condition, variable, undefined);
        check(message, variable, undefined);
      }
    }
  }
  for (const node of postOrder(withInvalid, (expr) => has(expr, Trait.invalid))) {
    if (node.kind === 'invalid') diagnostics.push(node.diagnostic);
  }
  return broken;
}

function escape(expr: Expr, binder: Binder, reader: Reader): Diagnostic {
  if (binder.kind === 'loop') {
    return error(
      reader.site,
      `"${reader.path}" uses the item of a callback such as map() or filter(), outside that callback.`,
      'The callback runs once, with a token. Return what you need from it; to build a resource for each item, use forEach().',
    );
  }
  const repeat = recordOf(binder);
  const [leaf] = postOrder([expr], (node) => node.free.includes(binder));
  const block = leaf?.kind === 'reference' ? declarationOf(leaf.target) : undefined;
  const what = block && leaf?.kind === 'reference' ? `${block.address}.${leaf.attribute}` : 'a token';
  const example = repeat.kind === 'when' ? '.map((item) => item.id).orElse(null)' : '.map((item) => item.id)';
  return error(
    reader.site,
    `"${reader.path}" uses ${what} from inside the ${repeat.kind} "${repeat.path}" (${repeat.site.source ?? '?'}), but is declared outside it, so there is no way to tell which instance is meant.`,
    `Return it from the callback, and read every instance through what ${repeat.kind}() returns: ${example}. Or build "${reader.path.split('/').at(-1) ?? ''}" on the callback's scope.`,
  );
}

/** When an instance is destroyed, the engine has nothing but the instance itself and its key. */
function checkDestroyProvisioners(block: BlockRecord, diagnostics: Diagnostic[]): void {
  for (const { atDestroy, args, connection = [] } of block.options.provisioners) {
    if (!atDestroy) continue;
    const hasPlainKey = block.repeat !== undefined && addressingOf(block.repeat).kind !== 'joined';
    const nodes = postOrder([...args.values(), ...connection.values()], (node) => has(node, Trait.refers));
    const isForbidden = (node: Expr): boolean => {
      if (node.kind === 'reference') return !['self', 'project', 'environment'].includes(node.target.kind);
      if (node.kind === 'bound') return node.binder.kind !== 'loop' && (node.part === 'value' || !hasPlainKey);
      return node.kind === 'instances' || node.kind === 'instanceCount';
    };
    if (!nodes.some(isForbidden)) continue;
    diagnostics.push(
      error(
        block.site,
        `A provisioner of "${block.path}" runs at destroy, when it can read only self() and the index or key of a single repeat.`,
        "Store the value in an argument, such as a TerraformData's input, and read it back with self('output').",
      ),
    );
  }
}
