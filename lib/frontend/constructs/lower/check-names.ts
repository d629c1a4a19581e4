import { formatAddress } from '../../../address/address';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { toPlain } from '../../../expr/eval/plain';
import { addressingOf } from '../../../program/addressing';
import { constantOf } from '../../../program/constants';
import type { BlockRecord, StackRecord } from '../../../program/program';
import type { Contents } from './contents';

type Declared = Pick<BlockRecord, 'path' | 'site'>;

export function checkStackNames(stacks: readonly Contents[], diagnostics: Diagnostic[]): void {
  // Some file systems ignore case, and two stacks would then share a state.
  const clashes = findClashes(
    stacks.map((stack) => stack.record),
    (stack) => stack.name.toLowerCase(),
  );
  for (const [first, second] of clashes) {
    diagnostics.push(clash(first, second, `both give the stack name "${second.name}"`, 'Change one of the ids.'));
  }
  // The default state is named after its stack, so that clash has just been reported.
  if (clashes.length > 0) return;
  for (const [first, second] of findClashes(
    stacks.map((stack) => stack.record),
    stateOf,
  )) {
    const fix =
      'Give each its own place in the backend, such as a key for s3, a schemaName for pg or a path for local.';
    diagnostics.push(clash(first, second, 'have the same backend settings, so they would share one state', fix));
  }
}

/** A setting that is not a constant is reported elsewhere, and matches no other. */
function stateOf({ name, backend }: StackRecord): string {
  const settings = [...backend.config].map(([setting, expr]) => {
    const value = constantOf(expr, '.');
    return JSON.stringify(value ? [setting, toPlain(value)] : name);
  });
  return [backend.type, ...settings.sort()].join();
}

export function checkNames({ blocks, variables, outputs, providers }: Contents, diagnostics: Diagnostic[]): void {
  const named = [...blocks, ...variables, ...outputs];
  // Names are quicker to compare than addresses, which have yet to be joined.
  const mayClash = new Set(named.map(({ name }) => name)).size < named.length;
  for (const [first, second] of findClashes(mayClash ? named : [], ({ address }) => address)) {
    const fix = 'Change one of the ids, or give one a logicalId.';
    diagnostics.push(clash(first, second, `both give the name ${second.address}`, fix));
  }
  for (const [first, second] of findClashes(providers, (provider) => provider.address)) {
    const fix = 'Give one another alias, and pass it to its resources as their provider.';
    diagnostics.push(clash(first, second, `both configure the provider ${second.address}`, fix));
  }
  const withSource = providers.filter((provider) => provider.source !== undefined);
  for (const [first, second] of findClashes(withSource, (provider) => provider.name)) {
    if (first.source?.toLowerCase() === second.source?.toLowerCase()) continue;
    const fix = 'Give both the same source, or one of them another name.';
    diagnostics.push(clash(first, second, `give the provider ${second.name} different sources`, fix));
  }
  checkMoves(blocks, diagnostics);
}

function checkMoves(blocks: readonly BlockRecord[], diagnostics: Diagnostic[]): void {
  const moved = blocks.filter((block) => block.options.moves.length > 0);
  const moves = moved.flatMap((block) => block.options.moves.map((move) => ({ ...move, block })));
  if (moves.length === 0) return;
  const addresses = new Set(blocks.map((block) => block.address));
  for (const { from, key, block } of moves) {
    const report = (message: string, fix: string): number => diagnostics.push(error(block.site, message, fix));
    const keyType = block.repeat && (addressingOf(block.repeat).kind === 'index' ? 'number' : 'string');
    if (key === undefined && from.key === undefined && addresses.has(from.resource)) {
      report(
        `movedFrom names ${from.resource}, which is still declared.`,
        'Give the former name, or remove movedFrom.',
      );
    } else if (key === undefined ? keyType && from.key !== undefined : typeof key !== keyType) {
      report(
        `This move does not fit ${block.address}, ${keyType ? `whose instances have ${keyType} keys` : 'which is not repeated'}.`,
        `Write movedFrom: ${keyType ? `{ from: '${formatAddress(from)}', key: ${keyType === 'number' ? '0' : "'a'"} }` : `'${formatAddress(from)}'`}.`,
      );
    }
  }
  for (const [first, second] of findClashes(moves, (move) => formatAddress(move.from))) {
    const what = `both claim to be moved from ${formatAddress(second.from)}`;
    diagnostics.push(clash(first.block, second.block, what, 'Keep movedFrom on one of them.'));
  }
}

function findClashes<Item>(items: readonly Item[], nameOf: (item: Item) => string): [Item, Item][] {
  const firsts = new Map<string, Item>();
  const clashes: [Item, Item][] = [];
  for (const item of items) {
    const first = firsts.get(nameOf(item));
    if (first) clashes.push([first, item]);
    else firsts.set(nameOf(item), item);
  }
  return clashes;
}

function clash(first: Declared, second: Declared, what: string, fix: string): Diagnostic {
  const lines = [first, second].map((one) => `${one.site.source ?? '?'}  ${one.path}`);
  return error(second.site, `"${first.path}" and "${second.path}" ${what}.`, fix, lines);
}
