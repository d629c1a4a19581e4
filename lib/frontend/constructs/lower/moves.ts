import { formatAddress } from '../../../address/address';
import { toIdentifier } from '../../../address/names';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { addressingOf } from '../../../program/addressing';
import type { BlockRecord, MoveRecord, RepeatRecord, StackProgram, StackRecord } from '../../../program/program';
import { modulesIn, NO_OPTIONS } from '../../../program/records';
import { extrasOf, type Rename } from '../extras';
import { certainKeysOf } from './certain-keys';
import { clash, findClashes } from './clashes';
import { readingsOf } from './colons';
import type { Contents } from './contents';

/** Where something may be in a state, after some renames are undone. */
interface Former extends Pick<Rename, 'path' | 'fromStack' | 'fromKey' | 'key'> {
  readonly site?: Rename['site'];
}

const isAtOrBelow = (path: string, outer: string): boolean => path === outer || path.startsWith(`${outer}/`);
const belowStack = ({ path, stack }: BlockRecord | RepeatRecord): string => path.slice(stack.path.length + 1);

/** Each block's own `movedFrom`, with the moves that `moved` on a construct around it stands for. */
export function readMoves(
  { record, blocks, repeats }: Contents,
  stacks: readonly Contents[],
  diagnostics: Diagnostic[],
): Pick<StackProgram, 'moves' | 'formerNames'> {
  const renames = extrasOf(record, 'renames');
  const moves = new Map<BlockRecord, MoveRecord[]>();
  blocks.forEach((block) => {
    if (block.kind !== 'resource' || (block.options === NO_OPTIONS && renames.length === 0)) return;
    const around = renames.filter(({ path }) => isAtOrBelow(belowStack(block), path));
    const own = block.options.moves.flatMap((move) => readingsOf(move, block, stacks, diagnostics));
    const implied = around.length > 0 ? impliedBy(renames, block) : [];
    const stays = ({ from, key, stack }: MoveRecord): boolean =>
      !stack && from.resource === block.address && from.key === key;
    const all = [
      ...own,
      ...[...own.flatMap((move) => beforeRenames(move, block, renames)), ...implied].filter((move) => !stays(move)),
    ];
    if (all.length === 0) return;
    const distinct = new Map<string, (typeof all)[number]>();
    for (const move of [...all, ...intoWhen(block, all)]) {
      const identity = JSON.stringify([move.from, move.key, move.stack]);
      if (!distinct.has(identity)) distinct.set(identity, move);
    }
    moves.set(block, [...distinct.values()]);
  });
  const formerNames = new Map(
    (renames.length > 0 ? repeats : []).map((repeat) => {
      const formers = formersOf(belowStack(repeat), renames).filter(({ fromStack }) => fromStack === undefined);
      return [
        repeat,
        [...new Set(formers.map(({ path }) => toIdentifier(path)))].filter((name) => name !== repeat.name),
      ];
    }),
  );
  return { moves, formerNames };
}

/** The engine gives an object with no key the key 0 by itself, but not once a move names its block. */
function intoWhen({ address, repeat }: BlockRecord, moves: readonly MoveRecord[]): MoveRecord[] {
  const { kind, levels } = repeat ? addressingOf(repeat) : { kind: 'none', levels: [] };
  const [first] = moves;
  const areWhole = moves.every(({ from, key }) => from.key === undefined && key === undefined);
  return first && areWhole && kind === 'index' && levels.length === 0
    ? [{ from: { resource: address, key: undefined }, key: 0, site: first.site }]
    : [];
}

/** Renames may have been deployed in any order, or not yet, so every combination of them is a place to look. */
function formersOf(path: string, renames: readonly Rename[]): Former[] {
  const undo = (former: Former, open: readonly Rename[]): Former[] =>
    open.flatMap((rename) => {
      if (former.fromStack !== undefined || !isAtOrBelow(former.path, rename.path)) return [];
      const earlier: Former = {
        path: rename.from + former.path.slice(rename.path.length),
        fromStack: rename.fromStack,
        fromKey: rename.fromKey ?? former.fromKey,
        key: former.key ?? rename.key,
        site: former.site ?? rename.site,
      };
      return [
        earlier,
        ...undo(
          earlier,
          open.filter((other) => other.path !== rename.path),
        ),
      ];
    });
  return undo({ path, fromStack: undefined, fromKey: undefined, key: undefined }, renames);
}

function impliedBy(renames: readonly Rename[], block: BlockRecord): MoveRecord[] {
  const path = belowStack(block);
  const hasLogicalId = block.name !== toIdentifier(path);
  return formersOf(path, renames).map((former) =>
    moveFrom(`${block.type}.${hasLogicalId ? block.name : toIdentifier(former.path)}`, former, block, renames),
  );
}

function moveFrom(resource: string, former: Former, block: BlockRecord, renames: readonly Rename[]): MoveRecord {
  const { fromStack, fromKey, key, site } = former;
  // A `when` adds nothing to the keys of a repeat inside it.
  const isOfWhen = (key ?? fromKey) === 0 && keepsKeys(block, renames);
  return {
    from: { resource, key: isOfWhen ? undefined : fromKey },
    key: isOfWhen ? undefined : key,
    stack: fromStack,
    site,
  };
}

/** Whether all the repeats that give the block its keys lie inside the construct that was moved. */
function keepsKeys({ repeat }: BlockRecord, renames: readonly Rename[]): boolean {
  const isInside = (level: RepeatRecord): boolean =>
    renames.some(({ path, key, fromKey }) => (key ?? fromKey) === 0 && belowStack(level).startsWith(`${path}/`));
  return repeat !== undefined && isInside(repeat) && addressingOf(repeat).levels.every(isInside);
}

/** A shared library says where its own block was, and cannot know that the construct around it has been renamed since. */
function beforeRenames(move: MoveRecord, block: BlockRecord, renames: readonly Rename[]): MoveRecord[] {
  const [type = '', name = '', inModule] = move.from.resource.split('.');
  if (move.stack !== undefined || inModule !== undefined) return [];
  return renames.flatMap(({ path }) => {
    const prefix = `${toIdentifier(path)}_`;
    if (!isAtOrBelow(belowStack(block), path) || !name.startsWith(prefix)) return [];
    return formersOf(path, renames).map((former) => {
      const resource = `${type}.${toIdentifier(former.path)}_${name.slice(prefix.length)}`;
      const outer = moveFrom(resource, former, block, renames);
      return { ...outer, from: { resource, key: move.from.key ?? outer.from.key }, key: move.key ?? outer.key };
    });
  });
}

/** Refuses a move that the engine would refuse, or that would lose an object. */
export function checkMoves(stacks: readonly StackProgram[], diagnostics: Diagnostic[]): void {
  const moves = stacks.flatMap(({ record, moves: own = new Map<BlockRecord, MoveRecord[]>() }) =>
    [...own].flatMap(([block, all]) => all.map((move) => ({ ...move, block, stack: move.stack ?? record.name }))),
  );
  const removals = stacks.flatMap(({ record, removed }) => removed.map((one) => ({ ...one, record })));
  if (moves.length + removals.length === 0) return;
  const declared = new Map(
    stacks.map((stack) => [
      stack.record.name,
      new Map(modulesIn(stack).flatMap(({ blocks }) => blocks.map((block) => [block.address, block] as const))),
    ]),
  );
  const reported = new Set<string>();
  for (const { from, key, block, stack, site = block.site } of moves) {
    const report = (message: string, fix: string): void => {
      if (!reported.has(message)) diagnostics.push(error(site, message, fix));
      reported.add(message);
    };
    const isForeign = stack !== block.stack.name;
    const named = `${isForeign ? `${stack}:` : ''}${formatAddress(from)}`;
    const kind = block.repeat && addressingOf(block.repeat).kind;
    const keyType = kind === undefined || kind === 'none' ? undefined : kind === 'index' ? 'number' : 'string';
    const addresses = declared.get(stack);
    const origin = addresses?.get(from.resource);
    // Within one stack the engine refuses the move of an instance that is still declared.
    const isDeclared =
      origin && ((key ?? from.key) === undefined || (isForeign && certainKeysOf(origin).includes(from.key)));
    if (!addresses) {
      const fix = `Use one of: ${[...declared.keys()].join(', ')}. Keep the old stack in the app, even if it is empty, until the move has been deployed.`;
      report(`This move is from the stack "${stack}", which the app does not have.`, fix);
    } else if (isDeclared) {
      report(
        `${site === block.site ? 'movedFrom' : 'This move'} names ${named}, which is still declared.`,
        'If the resource has moved, remove its old declaration. Otherwise give its real former name, or remove the move.',
      );
    } else if (key === undefined ? keyType && from.key !== undefined : typeof key !== keyType) {
      const example = keyType === 'number' ? '0' : "'a'";
      report(
        `This move does not fit ${block.address}, ${keyType ? `whose instances have ${keyType} keys` : 'which is not repeated'}.`,
        site === block.site
          ? `Write movedFrom: ${keyType ? `{ from: '${named}', key: ${example} }` : `'${named}'`}.`
          : 'Give moved() a key only for a construct that has no repeat inside it. Give the other blocks a movedFrom for each instance.',
      );
    } else if (isForeign && typeAt(from.resource) !== block.type) {
      report(
        `${named} cannot become ${block.address}, which has another type.`,
        'Move it to a resource of its own type.',
      );
    }
  }
  for (const [first, second] of findClashes(moves, ({ stack, from }) => `${stack}:${formatAddress(from)}`))
    diagnostics.push(
      clash(
        first.block,
        second.block,
        `both claim to be moved from ${formatAddress(second.from)}`,
        'Keep the move on one of them.',
      ),
    );
  for (const { address, record, site } of removals) {
    const why = declared.get(record.name)?.has(address)
      ? 'still declared'
      : isMoved(address, record, moves) && 'moved to another address';
    if (why) diagnostics.push(error(site, `Removed names ${address}, which is ${why}.`, 'Keep only one of the two.'));
  }
}

const typeAt = (resource: string): string | undefined => resource.split('.').at(-2);

const isMoved = (address: string, { name }: StackRecord, moves: readonly MoveRecord[]): boolean =>
  moves.some(({ stack, from }) => stack === name && from.resource === address && from.key === undefined);
