import { Construct, type IConstruct } from 'constructs';
import { isIdentifier, toIdentifier } from '../../address/names';
import { refuse } from '../../diagnostics/diagnostic';
import type { RepeatRecord, StackRecord } from '../../program/program';
import { refuseOtherCopy } from './copies';
import { fixedText, type Report } from './problems';
import { embedsToken } from './tokens/embedded';
import { isToken } from './tokens/token';

/** Where a construct stands: in which stack, and in which innermost repeat. */
export interface Placement {
  readonly stack: StackRecord;
  readonly repeat: RepeatRecord | undefined;
  /** Shared by the whole stack. */
  readonly made: { blocks: number };
}

/** What each stack and each repeat gives to the constructs below it. */
const placements = new WeakMap<IConstruct, Placement>();

/** The repeat whose callback is running now. */
let running: RepeatRecord | undefined;

export function registerStack(construct: IConstruct, stack: StackRecord): void {
  refuseOtherCopy(construct);
  placements.set(construct, { stack, repeat: undefined, made: { blocks: 0 } });
}

export function runCallback<Result>(construct: IConstruct, repeat: RepeatRecord, callback: () => Result): Result {
  placements.set(construct, { ...placementOf(construct), repeat });
  const outer = running;
  running = repeat;
  try {
    return callback();
  } finally {
    running = outer;
  }
}

export const isInCallback = (): boolean => running !== undefined;

/** Set only for the construct of a stack or of a repeat. */
export function placementBelow(construct: IConstruct): Placement | undefined {
  return placements.get(construct);
}

export function placementOf(construct: IConstruct): Placement {
  for (let scope: IConstruct | undefined = construct; scope; scope = scope.node.scope) {
    const placement = placements.get(scope);
    if (placement) return placement;
  }
  refuseOtherCopy(construct);
  return refuse(
    `"${construct.node.path}" is not inside a stack.`,
    "Create one with new Stack(app, 'name'), and pass it as the scope.",
  );
}

export const enclosingStack = (construct: IConstruct): StackRecord => placementOf(construct).stack;

/** The placement of something that is about to be repeated by whichever repeats it is in. */
export function place(construct: IConstruct, report: Report): Placement {
  const placement = placementOf(construct);
  if (running && !placement.repeat?.chain.includes(running)) {
    report(
      `"${construct.node.path}" is built in the callback of the ${running.kind} "${running.path}", but on a scope outside it, so it would exist once and not once for each instance.`,
      "Pass the callback's first argument as the scope, or build it before the repeat.",
    );
  }
  return placement;
}

/** The placement of something that the engine cannot repeat. */
export function placeOnce(construct: IConstruct, what: string, fix: string, report: Report): StackRecord {
  const { stack, repeat = running } = placementOf(construct);
  if (repeat) {
    const around = `the ${repeat.kind} "${repeat.path}"`;
    report(`${what} "${construct.node.id}" is inside ${around}, and the engine cannot repeat one.`, fix);
  }
  return stack;
}

/** The construct's path below its stack, as a name. */
export function nameIn(stack: StackRecord, construct: IConstruct, logicalId: unknown, report: Report): string {
  const chosen = fixedText(logicalId, 'logicalId', report);
  if (isIdentifier(chosen)) return chosen;
  if (typeof logicalId === 'string' && !embedsToken(logicalId)) {
    report(
      `The logicalId ${JSON.stringify(logicalId)} is not a name that the engine accepts.`,
      'Use letters, digits, "_" and "-", and start with a letter or "_".',
    );
  }
  const { id, scope, path } = construct.node;
  return toIdentifier(scope?.node.path === stack.path ? id : path.slice(stack.path.length + 1));
}

/** Checks the first two arguments of every constructor, before `constructs` meets them. */
export function checkedScope(scope: Construct, id: unknown): Construct {
  if (!Construct.isConstruct(scope)) {
    refuse('The first argument must be the scope.', 'Pass a stack, a construct in one, or the scope of a callback.');
  }
  if (typeof id === 'string' ? embedsToken(id) : isToken(id)) {
    refuse(
      'An id cannot hold a token: it becomes the address, which is fixed at synthesis.',
      'Use a plain id. Inside count or forEach, each instance gets its index or key by itself.',
    );
  }
  if (typeof id !== 'string' || id === '') {
    refuse('The second argument must be an id.', "Pass a string that is unique in its scope, such as 'zone'.");
  }
  return scope;
}
