import groupBy from 'lodash/groupBy';
import { formatAddress, isWithin, respell, rootBlockOf, splitKey } from '../../address/address';
import { error, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import type { Change } from '../../engine/report';
import type { MoveManifest } from '../../manifest/manifest';
import { afterMove } from '../../program/moves';
import type { MovedRecord } from '../../program/program';
import {
  blockAt,
  GIVE_KEYS,
  isOfTypeOf,
  isRemoved,
  keyMisfit,
  rootInstanceOf,
  type Declarations,
} from './declarations';

/** A stack, with the moves into it from other stacks and those out of it. */
export interface MovingStack {
  readonly name: string;
  readonly declarations: Declarations;
  readonly incoming: readonly MoveManifest[];
  readonly outgoing: readonly MoveManifest[];
}

interface Move extends MovedRecord {
  readonly source: string | undefined;
  /** The first release applied such a plan for a `movedFrom`, so that only warns. */
  readonly onlyWarns: boolean;
  readonly isForeign: boolean;
}

const OR_REMOVE = 'If the object is meant to be destroyed, remove the move.';

const addressesOf = (changes: readonly Change[], wanted: Change['action']): string[] =>
  changes.flatMap(({ address, action }) => (action === wanted ? address : []));

function movesOf({ declarations, incoming }: MovingStack): Move[] {
  const own = (declarations.moved ?? []).map(({ from, to, '//': line }) => {
    const source = line ?? blockAt(declarations, to)?.['//'];
    return { from, to, source, onlyWarns: line === undefined, isForeign: false };
  });
  return [...incoming.map((move) => ({ ...move, onlyWarns: false, isForeign: true })), ...own];
}

/** Where a plan undoes a move: it destroys what the move is meant to keep, or creates again what has moved away. */
export function undoneMoves(stack: MovingStack, changes: readonly Change[]): Diagnostic[] {
  const moves = movesOf(stack);
  const created = addressesOf(changes, 'create');
  const found = new Map<Move, Diagnostic>();
  for (const address of moves.length > 0 ? addressesOf(changes, 'delete') : []) {
    const loss = lossOf(address, moves, created, stack.declarations);
    if (!loss || found.has(loss.move)) continue;
    const { move, why, fix } = loss;
    const message = `The plan of "${stack.name}" would destroy ${address}, ${why}.`;
    found.set(move, (move.onlyWarns ? warning : error)(move.source, message, `${fix} ${OR_REMOVE}`));
  }
  const duplicates = stack.outgoing.flatMap((move) => {
    const address = created.find((one) => afterMove(move, one) !== undefined);
    return address === undefined ? [] : stillDeclared(move, address);
  });
  return [...found.values(), ...duplicates];
}

export const stillDeclared = ({ stack, source, to }: MoveManifest, address: string): Diagnostic =>
  error(
    source,
    `This moves ${stack}:${address} to ${to}, but "${stack}" still declares that instance, and would create it again.`,
    `Take the instance out of "${stack}", or remove the move.`,
  );

function lossOf(
  address: string,
  moves: readonly Move[],
  created: readonly string[],
  declarations: Declarations,
): { move: Move; why: string; fix: string } | undefined {
  const instance = rootInstanceOf(address);
  const perInstance = (key: unknown): string =>
    `movedFrom: { from: '${formatAddress(instance)}', key: ${key === undefined ? '<its new key>' : JSON.stringify(key)} }`;

  const arrival = moves.find(({ to }) => rootBlockOf(to) === instance.resource);
  const misfit = arrival && keyMisfit(declarations, address);
  if (misfit) return { move: arrival, why: `which is where this move leads: ${misfit}`, fix: GIVE_KEYS };
  const successor =
    arrival &&
    created
      .map(rootInstanceOf)
      .find(({ resource, key }) => resource === instance.resource && differInLevels(key, instance.key));
  if (successor)
    return {
      move: arrival,
      why: `which is where this move leads, and create ${formatAddress(successor)}: a move keeps the keys of a repeat inside the construct as they were`,
      fix: `Give that block a move with a \`key\` for each instance, such as ${perInstance(successor.key)}.`,
    };

  const departures = moves.filter(({ from, isForeign }) => !isForeign && rootBlockOf(from) === instance.resource);
  const blocked = departures.find((move) => afterMove(move, address) !== undefined);
  if (blocked)
    return {
      move: blocked,
      why: `which cannot move to ${blocked.to} because another object has that address or moves there too`,
      fix: 'Give one of the two objects another address.',
    };
  const missed = blockAt(declarations, address) ? undefined : missedBy(departures, address);
  return (
    missed && {
      move: missed,
      why: `which this move does not reach: it moves only ${missed.from}, and a \`key\` does not extend to a repeat inside the construct`,
      fix: `Give that block a move for each instance, such as ${perInstance(undefined)}.`,
    }
  );
}

/** Whether one key is the other with the key of an outer repeat in front. */
const differInLevels = (one: unknown, other: unknown): boolean =>
  typeof one === 'string' && typeof other === 'string' && (one.endsWith(`/${other}`) || other.endsWith(`/${one}`));

/** Of the moves of single instances out of an object's block: one that was written as if the object had no key of its own. */
export function missedBy<One extends MovedRecord>(departures: readonly One[], address: string): One | undefined {
  const { key } = rootInstanceOf(address);
  const isOuter = ({ from }: MovedRecord): boolean => {
    const outer = splitKey(from).key;
    return from === rootBlockOf(from) ? key !== undefined : String(key).startsWith(`${String(outer)}/`);
  };
  // Whoever names other instances of the block has chosen which ones to keep.
  return departures.every(isOuter) ? departures[0] : undefined;
}

/** A misspelt address in a move or a `Removed` would go unnoticed. `state` has the addresses that the plan starts from. */
export function unmatchedLines(stack: MovingStack, changes: readonly Change[], state: readonly string[]): Diagnostic[] {
  const { name, declarations } = stack;
  const orphans = addressesOf(changes, 'delete').filter(
    (address) => !blockAt(declarations, address) && !isRemoved(declarations, address),
  );
  if (orphans.length === 0) return [];
  const stored = state.map(respell);
  const isInState = (written: string): boolean => {
    const outer = respell(written);
    return stored.some((address) => isWithin(address, outer));
  };
  const own = movesOf(stack).filter(({ isForeign }) => !isForeign);
  // One `moved()` stands for a move of each block below its construct, and some of those may be new.
  const lines = Object.values(groupBy(own, ({ source, to, onlyWarns }) => (onlyWarns ? rootBlockOf(to) : source)));
  const unmatched = [
    ...lines
      .filter((moves) => !moves.some(({ from, to }) => isInState(rootBlockOf(from)) || isInState(to)))
      .map((moves) => ({ named: moves, what: 'This move', hint: ' A construct path starts below the stack.' })),
    ...(declarations.removed ?? [])
      .filter(({ from }) => !isInState(from))
      .map(({ from, '//': source }) => ({ named: [{ from, source }], what: 'This Removed', hint: '' })),
  ];
  return unmatched.flatMap(({ named, what, hint }) => {
    for (const { from, source } of named) {
      const lost = orphans.find((address) => isOfTypeOf(from, address));
      if (lost === undefined) continue;
      const message = `${what} names ${from}, which the state of "${name}" does not have, and the plan destroys ${lost}.`;
      return warning(
        source,
        message,
        `If that is the object which you meant, do not approve the plan, and put its address in the move.${hint}`,
      );
    }
    return [];
  });
}
