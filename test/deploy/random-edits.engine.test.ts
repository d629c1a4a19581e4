import { isDeepStrictEqual } from 'node:util';
import { mustRunEngine, onEachEngine } from '../support/engines';
import { buildProgram, Dice, edited, randomProgram, wantedBy, type Program } from './random-edits';
import { Site } from './support';

const SEEDS = (process.env.STAGECRAFT_TEST_SEEDS ?? '3').split(',').map(Number);
const PROGRAMS = 4;
const EDITS = 4;

type Deployed = Awaited<ReturnType<Site['deploy']>>;

const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
const blockOf = (address: string) => address.replace(/\[.*/, '');

function faultsOf(old: Program, before: Deployed | undefined, program: Program, after: Deployed) {
  const faults: string[] = [];
  const wanted = wantedBy(program, after.ids);
  const isOwn = (address: string) => address.startsWith(`${program.name}_`);
  const { operations, applies, kinds } = after;

  for (const address of new Set([...wanted.keys(), ...Object.keys(after.ids).filter(isOwn)]))
    if (wanted.has(address) !== address in after.ids) faults.push(`${address} is missing or left over`);
  for (const apply of applies) {
    const written = apply.operations.filter((one) => !one.startsWith('-')).map((one) => one.slice(1));
    for (const address of written.filter(isOwn)) {
      const input = JSON.parse(JSON.stringify(wanted.get(address)?.input ?? null));
      if (
        !wanted.has(address) ||
        !isDeepStrictEqual(structuredClone(apply.inputs[address] ?? null), structuredClone(input))
      )
        faults.push(`${address} was written with ${JSON.stringify(apply.inputs[address])}`);
    }
  }
  if (!before) return faults;

  const moved = (address: string) => {
    const block = program.blocks.find(({ movedFrom }) => address.startsWith(`${program.name}_${movedFrom}_`));
    return block ? address.replace(`_${block.movedFrom}_`, `_${block.id}_`) : address;
  };
  const deletionOf = (address: string) => operations.indexOf(`-${moved(address)}`);
  const roundOf = (address: string) => applies.findIndex((apply) => apply.operations.includes(`-${moved(address)}`));
  const warned = after.warnings.flatMap(({ details = [] }) => details).map((line) => line.split(' used by '));
  for (const [address, { trigger, uses, diesWith }] of wantedBy(old, before.ids)) {
    const now = wanted.get(moved(address));
    const isTainted = program.producers.some((one, at) => one.isTainted && address === `${program.name}_p${at}`);
    if (now && same(now.trigger, trigger) && !isTainted && after.ids[moved(address)] !== before.ids[address])
      faults.push(`${address} lost its id`);
    for (const used of new Set([...uses, ...diesWith])) {
      if (deletionOf(used) < 0 || (deletionOf(address) >= 0 && deletionOf(address) < deletionOf(used))) continue;
      // Within one apply the engine orders by the addresses in the state, which a move has made stale.
      if (moved(used) !== used && roundOf(address) === roundOf(used)) continue;
      // The full round is a plain plan. So is a held one, for a block that does not wait and that it updates.
      const isUpdated = applies[roundOf(used)]!.operations.includes(`~${moved(address)}`);
      const isPlain = kinds[roundOf(used)] === 'full' || (isUpdated && blockOf(address) === address);
      const isNamed = warned.some(
        ([deleted, users]) => deleted!.includes(blockOf(moved(used))) && users?.includes(blockOf(moved(address))),
      );
      if (diesWith.includes(used)) faults.push(`${address} outlived ${used}`);
      else if (!isPlain && !isNamed) faults.push(`${address} outlived ${used} in silence`);
    }
  }
  return faults;
}

// Synthesis rightly warns of keys that are made from ids.
beforeAll(() => jest.spyOn(process.stderr, 'write').mockReturnValue(true));
afterAll(() => jest.restoreAllMocks());

onEachEngine('random edits to random programs', (engine) => {
  test.each(SEEDS)('deploy in order, keep ids and write nothing wrong, with seed %i', async (seed) => {
    const dice = new Dice(seed * 2 + (engine.name === 'tofu' ? 0 : 1));
    const site = new Site(engine);
    let programs = Array.from({ length: PROGRAMS }, (_, at) => randomProgram(`n${at}`, dice));
    let before: Deployed | undefined;
    for (let step = 0; step <= EDITS; step++) {
      const olds = programs;
      if (before) programs = programs.map((program) => edited(program, dice));
      for (const { name, producers } of programs)
        for (const [at, { isTainted }] of producers.entries())
          if (isTainted) mustRunEngine(engine, site.directory, ['taint', `terraform_data.${name}_p${at}`]);
      const after = await site.deploy((stack) => programs.forEach((program) => buildProgram(stack, program)));

      for (const [at, program] of programs.entries()) {
        const faults = faultsOf(olds[at]!, before, program, after);
        const rounds = after.applies.map(
          ({ operations }, round) =>
            `${after.kinds[round]}: ${operations.filter((one) => one.includes(`${program.name}_`)).join(' ')}`,
        );
        const story = [`edit ${step}`, JSON.stringify(olds[at]), JSON.stringify(program), ...rounds];
        expect(faults.length > 0 ? [...faults, ...story].join('\n') : '').toBe('');
      }
      before = after;
    }
  });
});
