import { Dependable } from 'constructs';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import type { Expr } from '../../../expr/syntax/node';
import { addressingOf } from '../../../program/addressing';
import type { BlockRecord, Trigger } from '../../../program/program';
import { declarationOf, NO_OPTIONS } from '../../../program/records';
import { blockRecordOf } from '../block-record';
import { placementBelow } from '../placement';
import { triggersGivenIn, type GivenTrigger } from '../read-options';
import type { Contents } from './contents';
import { blocksIn } from './dependencies';

/** Reads `replaceTriggeredBy`, where the engine takes no expression: only a resource, indexed by the block's own key. */
export function readTriggers({ blocks }: Contents, diagnostics: Diagnostic[]): Map<BlockRecord, Trigger[]> {
  const triggers = new Map<BlockRecord, Trigger[]>();
  for (const owner of blocks.filter(({ options }) => options !== NO_OPTIONS)) {
    checkActions(owner, diagnostics);
    const given = triggersGivenIn(owner.options);
    if (given.length === 0) continue;
    const read = given.flatMap(triggersOf);
    const usable = read.filter((trigger): trigger is Trigger => trigger !== undefined && canBeWritten(trigger, owner));
    triggers.set(owner, usable);
    if (usable.length === read.length) continue;
    diagnostics.push(
      error(
        owner.site,
        `replaceTriggeredBy of "${owner.path}" can name only resources of the same stack, or their attributes, that are not repeated or have the same instance keys as this resource.`,
        'Create a TerraformData in the same scope, with the value as its triggersReplace, and put that TerraformData in replaceTriggeredBy.',
      ),
    );
  }
  return triggers;
}

function checkActions(owner: BlockRecord, diagnostics: Diagnostic[]): void {
  for (const action of owner.options.actionTriggers?.flatMap(({ actions }) => actions) ?? []) {
    if (action.stack === owner.stack && hasSameKeys(action, owner)) continue;
    const message = `"${owner.path}" triggers "${action.path}", which is in another stack or has different instance keys.`;
    diagnostics.push(error(owner.site, message, 'Create the action beside the resource, or outside every repeat.'));
  }
}

function triggersOf(given: GivenTrigger): (Trigger | undefined)[] {
  if ('traits' in given && 'free' in given) return [attributeTrigger(given)];
  return Dependable.of(given).dependencyRoots.flatMap((root) => {
    // Of a repeat at or below what was named, any instance counts.
    const around = root.node.scopes.slice(0, -1).findLast((scope) => placementBelow(scope));
    const repeat = around && placementBelow(around)?.repeat;
    const blocks = blocksIn(root).filter((block) => block.kind === 'resource' || block === blockRecordOf(root));
    return blocks.map((block) =>
      block.repeat === repeat || !repeat ? { block, path: [], matching: repeat !== undefined } : undefined,
    );
  });
}

function attributeTrigger(expr: Expr): Trigger | undefined {
  if (expr.kind === 'index' && expr.key.kind === 'literal') {
    const { value } = expr.key;
    const outer = attributeTrigger(expr.collection);
    return outer && (typeof value === 'string' || typeof value === 'number')
      ? { ...outer, path: [...outer.path, value] }
      : undefined;
  }
  const block = expr.kind === 'reference' ? declarationOf(expr.target) : undefined;
  if (expr.kind !== 'reference' || block?.kind !== 'resource') return undefined;
  return { block, path: [expr.attribute], matching: block.repeat !== undefined };
}

function canBeWritten({ block, matching }: Trigger, owner: BlockRecord): boolean {
  if (block.kind !== 'resource' || block.call || block.stack !== owner.stack) return false;
  return !matching || hasSameKeys(block, owner);
}

function hasSameKeys(block: BlockRecord, owner: BlockRecord): boolean {
  if (!block.repeat) return true;
  if (!owner.repeat?.chain.includes(block.repeat)) return false;
  const [theirs, ours] = [addressingOf(block.repeat), addressingOf(owner.repeat)];
  return theirs.levels.length === 0 || (theirs.kind === ours.kind && theirs.levels.length === ours.levels.length);
}
