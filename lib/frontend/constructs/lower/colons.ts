import { distance } from 'fastest-levenshtein';
import { formatAddress, type Address } from '../../../address/address';
import { error, warning, type Diagnostic } from '../../../diagnostics/diagnostic';
import type { BlockRecord, MoveRecord } from '../../../program/program';
import type { Contents } from './contents';

/**
 * The first release read `a:b` as a construct path, and now it may also be the path `b` in the stack `a`. A state has
 * the object under at most one of them, so both are moves. The released reading is the last, which the engine prefers.
 */
export function readingsOf(
  move: MoveRecord,
  block: BlockRecord,
  stacks: readonly Contents[],
  diagnostics: Diagnostic[],
): MoveRecord[] {
  const { stack: name, asPath, ...rest } = move;
  const inStack = name === block.stack.name ? rest : { ...rest, stack: name };
  if (name === undefined || !asPath) return [inStack];
  const released = { from: asPath, key: move.key };
  const asAddress = `write movedFrom: '${formatAddress(asPath)}'`;
  const [home, named] = [block.stack.name, name].map((one) => stacks.find(({ record }) => record.name === one));

  if (!named) {
    const meant = stacks.find((one) => one !== home && isNear(name, one.record.name))?.record.name;
    diagnostics.push(
      meant === undefined
        ? warning(
            block.site,
            `There is no stack "${name}", so this movedFrom is read as a construct path with a colon in it.`,
            `If you meant a stack, check the spelling of its name. If not, ${asAddress}.`,
          )
        : error(
            block.site,
            `This move is from the stack "${name}", which the app does not have.`,
            `Perhaps you mean "${meant}". If it is a construct path with a colon in it, ${asAddress}.`,
          ),
    );
    return [released];
  }
  if (home && isTaken(asPath, home)) return [inStack];
  if (!isTaken(move.from, named)) return [inStack, released];
  const message = `${name}:${formatAddress(move.from)} is still declared or moves elsewhere, so this movedFrom is read as a construct path with a colon in it.`;
  diagnostics.push(
    warning(block.site, message, `To move that object, remove it from "${name}". Otherwise, ${asAddress}.`),
  );
  return [released];
}

/** A slip of one letter in a short name, or of two in a longer one. */
const isNear = (written: string, name: string): boolean =>
  distance(written.toLowerCase(), name.toLowerCase()) <= Math.min(2, Math.floor(name.length / 3));

const isTaken = (address: Address, { blocks }: Contents): boolean =>
  blocks.some(
    ({ address: own, options }) =>
      (own === address.resource && address.key === undefined) ||
      options.moves.some(({ stack, from }) => stack === undefined && formatAddress(from) === formatAddress(address)),
  );
