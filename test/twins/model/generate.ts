import type { Dice } from './dice';
import { blockNamed, hasItems, hasLateRepeat, headOf, HOMES, isSingle } from './program';
import type { Block, Form, Program, Repeat, Use } from './program';

export const ITEMS = ['a', 'b', 'c', 'd', 'e'];
export const MOST_BLOCKS = 7;

/** Makes blocks. The first letter of a name says what the block is, and no name is given twice. */
export class Generator {
  private serial = 0;

  constructor(readonly dice: Dice) {}

  /** It has a producer and a late repeat, and in the forms with modules a module. */
  program(form: Form) {
    const program: Program = { form, blocks: [] };
    if (this.dice.chance(0.45)) this.addSingle(program);
    if (this.dice.chance(0.8)) this.addProducer(program);
    else this.addStatic(program);

    const producer = program.blocks.at(-1)!;
    const first = producer.repeat && this.dice.chance(0.7) ? this.addNested(program) : this.addRepeat(program);
    const head = headOf(program, first);
    if (head.home === 0 && !head.asModule) head.home = first.home = 1;

    const size = 3 + this.dice.below(MOST_BLOCKS - 2);
    while (program.blocks.length < size) this.addBlock(program);
    return program;
  }

  addBlock(program: Program) {
    const isInRepeat = Number(!isSingle(program.blocks.at(-1)!));
    const canRepeat = Number(program.blocks.some((block) => !block.parent && hasItems(block)));
    const adder = this.dice.weighted({
      addRepeat: 4 * canRepeat,
      addSingle: 4,
      addNested: 2 * isInRepeat,
      addSibling: 1.5 * isInRepeat,
      addProducer: 0.7,
      addStatic: 0.3,
    });
    this[adder](program);
  }

  name(letter: string) {
    return `${letter}${this.serial++}`;
  }

  items() {
    return ITEMS.slice(0, this.dice.pick([1, 2, 2, 2, 3, 3]));
  }

  use(block: Block): Use {
    const how = this.dice.weighted({ trigger: 4, input: 3.5, replace_triggered_by: 2.5, depends_on: 1 });
    return { block: block.name, how, reads: this.dice.weighted({ id: 7, note: 1, size: block.repeat ? 2 : 0 }) };
  }

  /** A reader of other blocks, or a bystander. */
  private addSingle(program: Program) {
    const repeated = program.blocks.filter((block) => !isSingle(block));
    const used = [this.dice.chance(0.7) && this.dice.pick(repeated), this.maybeOneOf(program.blocks, 0.6)];
    return this.add(program, 's', used, {});
  }

  private addProducer(program: Program) {
    return this.add(program, 'p', [this.maybeOneOf(program.blocks, 0.6)], { items: this.items() });
  }

  private addStatic(program: Program) {
    const repeat: Repeat = { kind: 'static', sources: [], entries: { k0: this.items(), k1: this.items() } };
    return this.add(program, 'p', [this.maybeOneOf(program.blocks, 0.4)], { repeat, asModule: this.dice.chance(0.7) });
  }

  private addRepeat(program: Program) {
    const { dice } = this;
    const producer = dice.pick(program.blocks.filter((block) => !block.parent && hasItems(block)))!;
    const repeated = dice.pick(program.blocks.filter(hasLateRepeat));
    const kind = dice.weighted({
      count: 2,
      element: 1,
      indexes: 1.5,
      when: 1,
      set: 4,
      map: 2,
      prefixed: isSingle(producer) ? 0.8 : 0,
      ids: repeated ? 3 : 1,
      sized: repeated ? 2.5 : 0,
    });
    const source = kind === 'ids' || kind === 'sized' ? (repeated ?? producer) : producer;
    const second = kind === 'ids' && this.maybeOneOf(program.blocks.filter(isSingle), 0.4);
    const sources = [...new Set([source.name, ...(second ? [second.name] : [])])];
    const used = [dice.chance(0.65) && (isSingle(source) ? source : producer), this.maybeOneOf(program.blocks, 0.35)];
    return this.add(program, 'r', used, {
      repeat: { kind, sources },
      itemReplaces: dice.chance(0.25),
      asModule: dice.chance(0.35),
    });
  }

  private addNested(program: Program) {
    const head = headOf(program, program.blocks.at(-1)!);
    if (!hasItems(head)) head.items = this.items().slice(0, 2);
    const repeat: Repeat = { kind: this.dice.weighted({ set: 3, count: 1, indexes: 1 }), sources: [head.name] };
    return this.addChild(program, head, 'n', { repeat, itemReplaces: this.dice.chance(0.2) });
  }

  private addSibling(program: Program) {
    return this.addChild(program, headOf(program, program.blocks.at(-1)!), 'c', {});
  }

  private addChild(program: Program, head: Block, letter: string, rest: Partial<Block>) {
    const earlier = program.blocks.slice(0, program.blocks.indexOf(blockNamed(program, head.name)));
    const used = [(!rest.repeat || this.dice.chance(0.7)) && head, this.maybeOneOf(earlier, 0.25)];
    return this.add(program, letter, used, { ...rest, parent: head.name, home: head.home });
  }

  private add(program: Program, letter: string, used: (Block | false | undefined)[], rest: Partial<Block>) {
    const lastHome = program.blocks.at(-1)?.home ?? 0;
    const block: Block = {
      name: this.name(letter),
      note: 0,
      version: 0,
      uses: [...new Set(used)].flatMap((one) => (one ? [this.use(one)] : [])),
      createBeforeDestroy: this.dice.chance(0.13),
      hasOutput: this.dice.chance(0.25),
      home: Math.min(HOMES.length - 1, lastHome + (this.dice.chance(0.35) ? 1 + this.dice.below(2) : 0)),
      ...rest,
    };
    program.blocks.push(block);
    return block;
  }

  private maybeOneOf(blocks: Block[], probability: number) {
    return this.dice.chance(probability) && this.dice.pick(blocks);
  }
}
