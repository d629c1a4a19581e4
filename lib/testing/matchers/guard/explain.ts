import { inspect } from 'node:util';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import type { Move } from '../../../frontend/constructs/options';
import type { BlockRecord } from '../../../program/program';
import { addressOf, fitterOf, formatEntry, resourceOf, type Entry, type Key } from './inventory';
import { pairInstances, type Lost, type UnfilledResource } from './successors';

const MOST_LISTED = 3;

/** `remaining` is the resource itself, if it is still declared. */
export function explain(
  group: readonly Lost[],
  successor: UnfilledResource | undefined,
  remaining: BlockRecord | undefined,
): Diagnostic {
  const names = group.map(({ was }) => formatEntry(was));
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  const destroyed = `${names.slice(0, MOST_LISTED).join(', ')}${more} would be destroyed.`;
  const removals = remaining ? names : [...new Set(group.map(({ was }) => resourceOf(was)))];
  const allow = `If it is meant to go, pass { allowRemoved: ${code(removals)} }.`;
  if (!successor) return error(remaining?.site, destroyed, allow);

  const { block } = successor.declared;
  const lost = group.map(({ is }) => is);
  const moves = movesFor(lost, successor, remaining === undefined);
  if (!moves) {
    const form = successor.declared.form;
    return error(
      block.site,
      `${destroyed} It seems to be "${block.path}" now, which ${form ? `has keys of the form [${form}]` : 'is not repeated'}.`,
      `Each instance needs its own movedFrom: { from, key }. Compare simulations of both versions, given the deployed values, to see them.\n${allow}`,
    );
  }
  const own = block.options.moves.map(({ from, key, stack }) => inStack(moveOf(from, key), stack));
  const stack = lost[0]?.stack === block.stack.name ? undefined : lost[0]?.stack;
  const all = [...own, ...moves.map((move) => inStack(move, stack))];
  return error(
    block.site,
    `${destroyed} It seems to be "${block.path}" now.`,
    `If so, give it the option\n  movedFrom: ${code(all.length === 1 ? all[0] : all)}\n${allow}`,
  );
}

/** Undefined if they depend on keys that are late. */
function movesFor(
  lost: readonly Entry[],
  { declared, free, isNew }: UnfilledResource,
  isGone: boolean,
): Move[] | undefined {
  const hasLateKeys = [...lost, ...free].some((entry) => entry.form !== undefined);
  const pairs = hasLateKeys ? undefined : pairInstances(lost, free);
  const keepsKeys = pairs ? [...pairs].every(([from, to]) => from.key === to.key) : lost.every(fitterOf(declared));
  const resource = lost[0]?.resource;
  if (keepsKeys && isNew && isGone && resource) return [resource];
  if (pairs) return lost.flatMap((from) => (pairs.has(from) ? [moveOf(from, pairs.get(from)?.key)] : []));
  const [only] = lost;
  const becomesFirst = only && only.form === undefined && only.key === undefined && fitterOf(declared)({ key: 0 });
  return becomesFirst ? [moveOf(only, 0)] : undefined;
}

function moveOf(from: Omit<Entry, 'stack'>, key: Key): Move {
  return key === undefined ? addressOf(from) : { from: addressOf(from), key };
}

function inStack(move: Move, stack: string | undefined): Move {
  if (stack === undefined) return move;
  return typeof move === 'string' ? `${stack}:${move}` : { ...move, from: `${stack}:${move.from}` };
}

const code = (value: unknown): string =>
  inspect(value, { breakLength: Infinity, compact: true, maxArrayLength: null, maxStringLength: null })
    .replace(/^\[ /, '[')
    .replace(/ \]$/, ']');
