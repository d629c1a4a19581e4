import { homeOf, MOVED_SUFFIX, type Block, type ModulePath, type Program, type Use } from '../model/program';

export type Files = Record<string, string>;
export type Attribute = 'id' | 'note' | 'items';

/** What a module passes to another: an attribute of a single block, a list of those of a repeat, or a repeat's size. */
export interface Value {
  block: Block;
  attribute: Attribute | 'size';
}

export const quoted = (text: string | number) => JSON.stringify(text);
export const nameOfValue = ({ block, attribute }: Value) => `${block.name}_${attribute}`;
export const currentName = (block: Block) => `${block.name}${block.moved ? MOVED_SUFFIX : ''}`;
/** Where the repeat is on a module call, a move renames the call. */
export const resourceName = (block: Block) => (block.asModule ? block.name : currentName(block));
export const indented = (lines: string[]) => lines.flatMap((text) => text.split('\n')).map((line) => `  ${line}`);
export const usesBy = (block: Block, how: Use['how']) => block.uses.filter((use) => use.how === how);

/** The module that `at` calls on the way to the block's home, if that home is below it. */
export function childTowards(program: Program, at: ModulePath, block: Block): ModulePath | undefined {
  const home = homeOf(program, block);
  const isBelow = home.length > at.length && at.every((name, depth) => home[depth] === name);
  return isBelow ? home.slice(0, at.length + 1) : undefined;
}

/** Expressions for what a repeat gives to each instance. */
export interface Given {
  item?: string | undefined;
  items?: string | undefined;
}

/** The fields of `input` and `triggers_replace`, which must be the same in both languages. */
export function argumentsOf(block: Block, { item, items }: Given, read: (use: Use) => string) {
  const fieldsOf = (how: Use['how']) => usesBy(block, how).map((use) => [`${use.block}_${use.reads}`, read(use)]);
  const present = (fields: (string | undefined)[][]) =>
    fields.filter((field): field is [string, string] => field[1] !== undefined);
  return {
    input: present([
      ['note', quoted(`n${block.note}`)],
      ['items', items ?? (block.items && quoted(block.items.join(',')))],
      ['item', item],
      ...fieldsOf('input'),
    ]),
    triggers: present([
      ['version', quoted(`v${block.version}`)],
      ['item', block.itemReplaces ? item : undefined],
      ...fieldsOf('trigger'),
    ]),
  };
}
