import type { Dice } from './dice';
import { copyOf, withoutOrphans } from './fit';
import { ITEMS, MOST_BLOCKS, type Generator } from './generate';
import { awaitedBy, blockNamed, hasItems, hasLateRepeat, headOf, isSingle, type Block, type Program } from './program';

export interface Edited {
  program: Program;
  /** What was done, in words. */
  edits: string[];
  /** The block whose first instance is tainted before the deploy. */
  taint?: string;
}

/** Most results change a producer, which makes a count unknown. Many change other blocks at the same time. */
export function edited(program: Program, generator: Generator): Edited {
  const { dice } = generator;
  const result: Edited = { program: copyOf(program), edits: [] };
  if (dice.chance(0.92)) editProducer(result, generator);
  for (let left = dice.pick([0, 0, 1, 1, 2])!; left > 0; left--) editOther(result, generator);
  return result;
}

function editProducer(result: Edited, generator: Generator) {
  const { dice } = generator;
  const { program, edits } = result;
  const sources = program.blocks.flatMap((block) => block.repeat?.sources ?? []);
  const producer = dice.pick(sources.map((name) => blockNamed(program, name)));
  if (!producer) return;

  const upstream = dice.pick(producer.uses.map((use) => blockNamed(program, use.block)));
  const change = dice.weighted({
    updated: 4,
    replaced: 5,
    tainted: 1,
    moved: producer.moved ? 0 : 1,
    removed: isSingle(producer) ? 0.8 : 0,
    'changed upstream': upstream ? 2.5 : 0,
    rekeyed: producer.repeat?.entries ? 5 : 0,
  });
  edits.push(`producer ${change}`);
  const hasNewItems = hasItems(producer) && dice.chance(change === 'changed upstream' ? 0.4 : 0.8);
  if (hasNewItems) edits.push(editItems(itemsToEdit(producer, dice), dice));

  switch (change) {
    case 'updated':
      if (!hasNewItems || dice.chance(0.3)) producer.note++;
      break;
    case 'replaced':
      producer.version++;
      break;
    case 'tainted':
      result.taint = producer.name;
      break;
    case 'moved':
      producer.moved = true;
      if (dice.chance(0.4)) producer.version++;
      break;
    case 'removed':
      substitute(program, producer, generator.name('p'));
      break;
    case 'changed upstream':
      upstream![dice.chance(0.6) ? 'version' : 'note']++;
      break;
    case 'rekeyed':
      rekey(producer.repeat!.entries!, generator);
  }
}

function itemsToEdit(producer: Block, dice: Dice) {
  return producer.items ?? dice.pick(Object.values(producer.repeat!.entries!))!;
}

function editItems(items: string[], dice: Dice) {
  const unused = dice.pick(ITEMS.filter((item) => !items.includes(item)))!;
  const change = dice.weighted({
    grow: items.length < 4 ? 3 : 0,
    shrink: items.length > 1 ? 3.5 : 0,
    swap: items.length > 0 ? 3 : 0,
    reorder: items.length > 1 ? 0.5 : 0,
    vanish: items.length > 0 ? 0.5 : 0,
  });
  if (change === 'grow') items.splice(dice.chance(0.7) ? items.length : 0, 0, unused);
  if (change === 'shrink') items.splice(dice.below(items.length), 1);
  if (change === 'swap') items[dice.below(items.length)] = unused;
  if (change === 'reorder') items.reverse();
  if (change === 'vanish') items.length = 0;
  return `items ${change}`;
}

/** Removes the producer from the program, and gives its place to a new block. */
function substitute(program: Program, producer: Block, name: string) {
  const renamed = (one: string) => (one === producer.name ? name : one);
  for (const { repeat, uses } of program.blocks) {
    if (repeat) repeat.sources = repeat.sources.map(renamed);
    for (const use of uses) use.block = renamed(use.block);
  }
  Object.assign(producer, { name, moved: false });
}

/** Adds, removes or renames a key of a static repeat. */
function rekey(entries: Record<string, string[]>, generator: Generator) {
  const { dice } = generator;
  const keys = Object.keys(entries);
  const change = dice.weighted({ add: keys.length < 3 ? 1 : 0, remove: keys.length > 1 ? 1 : 0, rename: 1 });
  const unused = dice.pick(['k0', 'k1', 'k2', 'k3'].filter((key) => !keys.includes(key)))!;
  if (change !== 'add') delete entries[dice.pick(keys)!];
  if (change !== 'remove') entries[unused] = generator.items();
}

function editOther(result: Edited, generator: Generator) {
  const { dice } = generator;
  const { program, edits } = result;
  const block = dice.pick(program.blocks)!;
  const without = withoutOrphans({ ...program, blocks: program.blocks.filter((one) => one !== block) });
  const earlier = program.blocks.slice(0, program.blocks.indexOf(headOf(program, block)));
  const unused = dice.pick(earlier.filter((one) => !block.uses.some((use) => use.block === one.name)));
  const change = dice.weighted({
    updated: 3,
    replaced: 4,
    tainted: result.taint ? 0 : 0.5,
    moved: block.moved ? 0 : 1,
    removed: without.blocks.length >= 3 && without.blocks.some(hasLateRepeat) ? 2 : 0,
    added: program.blocks.length < MOST_BLOCKS ? 2 : 0,
    'gains a use': unused ? 0.7 : 0,
    'loses a use': block.uses.length > 0 ? 0.7 : 0,
    'toggles create_before_destroy': 0.4,
  });
  edits.push(change === 'added' ? 'block added' : `${roleOf(program, block)} ${change}`);

  if (change === 'updated') block.note++;
  if (change === 'replaced') block.version++;
  if (change === 'tainted') result.taint = block.name;
  if (change === 'moved') block.moved = true;
  if (change === 'removed') result.program = without;
  if (change === 'added') generator.addBlock(program);
  if (change === 'gains a use') block.uses.push(generator.use(unused!));
  if (change === 'loses a use') block.uses.splice(dice.below(block.uses.length), 1);
  if (change === 'toggles create_before_destroy') block.createBeforeDestroy = !block.createBeforeDestroy;
}

function roleOf(program: Program, block: Block) {
  if (program.blocks.some((one) => awaitedBy(program, one).has(block.name))) return 'producer';
  if (!isSingle(block)) return 'repeat';
  return block.uses.length > 0 ? 'single dependent' : 'bystander';
}
