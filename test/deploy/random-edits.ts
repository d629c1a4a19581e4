import fc from 'fast-check';
import { Construct, count, Fn, forEach, TerraformData, when } from 'stagecraft';
import type { Stack, Token } from 'stagecraft';

const KINDS = ['each', 'count', 'when', 'ids', 'teams', 'nested', 'second', 'sized', 'plain'] as const;
const TIES = ['replaced', 'updated', 'loose'] as const;
const LETTERS = ['a', 'b', 'c', 'd'];

interface Block {
  id: string;
  movedFrom?: string | undefined;
  kind: (typeof KINDS)[number];
  producer: number;
  /** What a new id of an object that it uses does to an instance. */
  tie: (typeof TIES)[number];
  usesGateway: boolean;
  createBeforeDestroy: boolean;
}

/** Plain data. Several share a stack, each under its name. */
export interface Program {
  name: string;
  producers: { items: string[]; version: number; createBeforeDestroy: boolean; isTainted?: boolean }[];
  /** A new number removes the gateway from the program, and adds another. */
  gateway: number;
  teams: Record<string, string[]>;
  blocks: Block[];
  serial: number;
}

export class Dice {
  private readonly stream: Iterator<number>;

  constructor(seed: number) {
    this.stream = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 })[0]!;
  }

  below = (limit: number): number => this.stream.next().value % limit;
  flip = () => this.below(2) === 0;
  pick = <Item>(items: readonly Item[]) => items[this.below(items.length)]!;
  letters = () => LETTERS.slice(0, 3).filter(() => this.below(3) > 0);
}

function addBlock(program: Program, dice: Dice) {
  program.blocks.push({
    id: `b${program.serial++}`,
    kind: dice.pick(KINDS),
    producer: dice.below(2),
    tie: dice.pick(TIES),
    usesGateway: dice.below(3) === 0,
    createBeforeDestroy: dice.below(5) === 0,
  });
}

export function randomProgram(name: string, dice: Dice) {
  const producers = [0, 1].map(() => ({ items: dice.letters(), version: 0, createBeforeDestroy: dice.below(3) === 0 }));
  const teams = { t0: dice.letters(), t1: dice.letters() };
  const program: Program = { name, producers, gateway: 0, teams, blocks: [], serial: 2 };
  for (let i = 0; i < 3; i++) addBlock(program, dice);
  return program;
}

export function edited(original: Program, dice: Dice) {
  const program: Program = JSON.parse(JSON.stringify(original));
  for (const block of program.blocks) block.movedFrom = undefined;
  for (const producer of program.producers) producer.isTainted = false;
  for (let edits = 1 + dice.below(3); edits > 0; edits--) {
    const producer = dice.pick(program.producers);
    const block = dice.pick(program.blocks);
    const team = dice.pick(Object.keys(program.teams));
    dice.pick([
      () => (producer.items = [...new Set([...producer.items, dice.pick(LETTERS)])]),
      () => producer.items.pop(),
      () => producer.items.splice(1, 1),
      () => (producer.items = producer.items.length > 1 ? [] : ['a', 'b', 'c']),
      () => producer.version++,
      () => Object.assign(producer, { items: dice.letters(), version: producer.version + 1 }),
      () => (producer.isTainted = true),
      () => program.gateway++,
      () => (program.teams[team] = dice.letters()),
      () => {
        program.teams[`t${program.serial++}`] = program.teams[team]!;
        delete program.teams[team];
      },
      () => Object.assign(block, { movedFrom: block.movedFrom ?? block.id, id: `b${program.serial++}` }),
      () => addBlock(program, dice),
      () => program.blocks.length > 1 && program.blocks.splice(program.blocks.indexOf(block), 1),
    ])();
  }
  return program;
}

export function buildProgram(stack: Stack, program: Program) {
  const home = new Construct(stack, program.name);
  const gateway = new TerraformData(home, `g${program.gateway}`);
  const producers = program.producers.map(
    ({ items, version, createBeforeDestroy }, at) =>
      new TerraformData(
        home,
        `p${at}`,
        { input: Fn.tolist(items), triggersReplace: version },
        { lifecycle: { createBeforeDestroy } },
      ),
  );
  for (const { id, movedFrom, kind, producer, tie, usesGateway, createBeforeDestroy } of program.blocks) {
    const p = producers[producer]!;
    const scope = new Construct(home, id);
    const make = (inner: Construct, below: string, item: unknown, parent: { id: Token<string> }) => {
      const ids = [parent.id, ...(usesGateway ? [gateway.id] : [])];
      return new TerraformData(
        inner,
        'x',
        { input: { item, ids: tie === 'loose' ? [] : ids }, triggersReplace: tie === 'replaced' ? ids : undefined },
        { lifecycle: { createBeforeDestroy }, movedFrom: movedFrom ? `${program.name}/${movedFrom}/${below}x` : [] },
      );
    };
    const each = () => forEach(scope, 'r', p.output, (inner, item) => make(inner, 'r/', item, p));
    if (kind === 'plain') make(scope, '', 'plain', p);
    if (kind === 'each') each();
    if (kind === 'count') count(scope, 'r', p.output.length, (inner, i) => make(inner, 'r/', p.output.at(i), p));
    if (kind === 'when') when(scope, 'r', p.output.length.greaterThan(1), (inner) => make(inner, 'r/', 'on', p));
    if (kind === 'ids')
      forEach(
        scope,
        'r',
        producers.map((one) => one.id),
        (inner, key) => make(inner, 'r/', key, p),
      );
    if (kind === 'second') {
      const made = each()
        .map((one) => one.id)
        .values();
      forEach(scope, 's', made, (inner, key) => make(inner, 's/', key, p));
    }
    if (kind === 'sized') {
      const made = each().map((one) => one.id);
      count(scope, 's', made.values().distinct().length, (inner, i) => make(inner, 's/', i, p));
    }
    if (kind === 'nested') {
      forEach(scope, 'r', p.output, (outer, item) => {
        const parent = make(outer, 'r/', item, p);
        count(outer, 's', producers[1 - producer]!.output.length, (inner, i) => make(inner, 'r/s/', i, parent));
      });
    }
    if (kind === 'teams') {
      forEach(scope, 'r', program.teams, (outer, members) => {
        const options = { movedFrom: movedFrom ? `${program.name}/${movedFrom}/r/x` : [] };
        const team = new TerraformData(outer, 'x', { input: Fn.tolist(members) }, options);
        forEach(outer, 's', team.output as Token<string[]>, (inner, member) => make(inner, 'r/s/', member, team));
      });
    }
  }
}

export interface Wanted {
  input: unknown;
  /** It keeps its id for as long as this stays the same. */
  trigger: unknown;
  uses: string[];
  /** The objects that it must not outlive. */
  diesWith: string[];
}

/** What the program means, by address, worked out without the library from the ids that the engine gave. */
export function wantedBy(program: Program, ids: Record<string, string>) {
  const wanted = new Map<string, Wanted>();
  const gateway = `${program.name}_g${program.gateway}`;
  const producers = program.producers.map((_, at) => `${program.name}_p${at}`);
  const alone = (address: string, input: unknown, trigger: unknown = null) =>
    wanted.set(address, { input, trigger, uses: [], diesWith: [] });
  alone(gateway, null);
  program.producers.forEach(({ items, version }, at) => alone(producers[at]!, items, version));

  for (const { id, kind, producer, tie, usesGateway } of program.blocks) {
    const p = producers[producer]!;
    const { items } = program.producers[producer]!;
    const add = (suffix: string, item: unknown, parent: string, owner?: string) => {
      const tied = tie === 'loose' ? [] : [parent, ...(usesGateway ? [gateway] : [])];
      const tiedIds = tied.map((address) => ids[address]);
      const address = `${program.name}_${id}_${suffix}`;
      wanted.set(address, {
        input: { item, ids: tiedIds },
        trigger: tie === 'replaced' ? tiedIds : null,
        uses: [...tied, ...(kind === 'plain' || kind === 'teams' ? [] : [p])],
        diesWith: [...(tie === 'replaced' ? tied : []), ...(owner ? [owner] : [])],
      });
      return address;
    };
    const each = () => items.map((item) => add(`r_x["${item}"]`, item, p));
    if (kind === 'plain') add('x', 'plain', p);
    if (kind === 'each') each();
    if (kind === 'count') items.forEach((item, i) => add(`r_x[${i}]`, item, p));
    if (kind === 'when' && items.length > 1) add('r_x[0]', 'on', p);
    if (kind === 'ids') for (const owner of producers) add(`r_x["${ids[owner]}"]`, ids[owner], p, owner);
    if (kind === 'second') for (const owner of each()) add(`s_x["${ids[owner]}"]`, ids[owner], p, owner);
    if (kind === 'sized') each().forEach((_, i) => add(`s_x[${i}]`, i, p));
    if (kind === 'nested') {
      for (const [at, parent] of each().entries())
        program.producers[1 - producer]!.items.forEach((_, i) => add(`r_s_x["${items[at]}/${i}"]`, i, parent));
    }
    if (kind === 'teams') {
      for (const [name, members] of Object.entries(program.teams)) {
        const team = `${program.name}_${id}_r_x["${name}"]`;
        alone(team, members);
        for (const member of members) add(`r_s_x["${name}/${member}"]`, member, team, team);
      }
    }
  }
  return wanted;
}
