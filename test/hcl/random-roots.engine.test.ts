import countBy from 'lodash/countBy';
import range from 'lodash/range';
import uniq from 'lodash/uniq';
import uniqBy from 'lodash/uniqBy';
import { blockOfAttribute, moduleOf, withoutKeys } from '../../lib/address/address';
import { explainRoot } from '../../lib/cli/explain/root';
import type { Explanation } from '../../lib/manifest/insight';
import { mustRunEngine, onEachEngineWithProviders, runEngine, scratchDirectory, type Engine } from '../support/engines';
import { writeFiles } from '../support/project';
import { ANCHOR, RandomRoot, witnessOf, type RootOptions } from '../support/random-roots';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const SEEDS = range(FIRST_SEED, FIRST_SEED + Number(process.env.RUNS ?? 1));

const MOST_ROUNDS = 12;

type Vars = Readonly<Record<string, string>>;

interface Event {
  readonly type: string;
  readonly change?: { resource: { addr: string } };
  readonly hook?: { resource: { addr: string } };
  readonly diagnostic?: {
    severity: string;
    summary: string;
    detail: string;
    snippet?: { context: string | null; code: string };
  };
}

const nameOf = (address: string) => address.slice(address.lastIndexOf('.') + 1);
const isCall = (address: string) => /(^|\.)module\.\w+$/.test(address);

/** What one plan shows of each block. A plan that fails still shows all that is not behind a failure. */
class Plan {
  /** By the block's name. */
  readonly late = new Set<string>();
  readonly refused = new Map<string, string>();
  private readonly instances: Record<string, number>;
  private readonly addresses: string[];
  private readonly changing: Set<string>;

  constructor(events: readonly Event[]) {
    this.addresses = uniq(events.flatMap(({ change, hook }) => (change ?? hook)?.resource.addr ?? []));
    this.instances = countBy(this.addresses, withoutKeys);
    this.changing = new Set(events.flatMap(({ change }) => (change ? withoutKeys(change.resource.addr) : [])));
    for (const { diagnostic } of events) {
      if (diagnostic?.severity !== 'error') continue;
      const name = /\b[a-z]\d+\b/.exec(diagnostic.snippet?.context ?? '')?.[0] ?? '';
      if (/cannot be determined until apply|known until the apply phase/.test(diagnostic.detail)) this.late.add(name);
      else this.refused.set(name, `${diagnostic.summary}: ${diagnostic.detail} ${diagnostic.snippet?.code ?? ''}`);
    }
  }

  sizeOf(address: string): number {
    return this.instances[isCall(address) ? `${address}.${ANCHOR}` : address] ?? 0;
  }

  /** The engine has planned every instance, with all that is in it. */
  isPast(address: string): boolean {
    const prefix = moduleOf(address);
    const caller = prefix.slice(0, -1);
    if (this.sizeOf(prefix + witnessOf(nameOf(address))) > 0) return true;
    return caller !== '' && this.sizeOf(caller) === 0 && this.isPast(caller);
  }

  isCounted(address: string): boolean {
    return this.isPast(address) || (isCall(address) && this.sizeOf(address) > 0);
  }

  /** One for each instance of the modules around it: without their keys, a target selects nothing. */
  targetsFor(address: string): string[] {
    const [prefix, witness] = [moduleOf(address), witnessOf(nameOf(address))];
    const found = this.addresses.filter((one) => withoutKeys(one) === prefix + witness);
    return found.map((one) => one.slice(0, -witness.length) + address.slice(prefix.length));
  }

  isInState(address: string): boolean {
    return address in this.instances && !this.changing.has(address);
  }
}

/** One root in a folder, and what the engine has contradicted of it. */
class Trial {
  readonly root: RandomRoot;
  readonly wrong = new Set<string>();
  private readonly applied = new Set<string>();
  private readonly directory = scratchDirectory();

  constructor(
    private readonly engine: Engine,
    seed: number,
    options: Omit<RootOptions, 'hasEnabled'>,
  ) {
    this.root = new RandomRoot(seed, { ...options, hasEnabled: engine.name === 'tofu' });
    this.write();
    mustRunEngine(engine, this.directory, ['init']);
  }

  write(without?: ReadonlySet<string>): void {
    writeFiles(this.directory, this.root.files(without));
  }

  explain(vars: Vars): readonly Explanation[] {
    const { counts, unread } = explainRoot(this.directory, { vars, varFiles: [] });
    expect(unread).toEqual([]);
    return counts;
  }

  plan(vars: Vars): Plan {
    const { stdout, stderr } = runEngine(this.engine, this.directory, ['plan', '-json', ...flagsOf(vars)]);
    expect(stderr).toBe('');
    const lines = stdout.trim().split('\n');
    const plan = new Plan(lines.map((line) => JSON.parse(line)));
    expect([...plan.refused].filter(([name]) => !this.root.doubtful.has(name))).toEqual([]);
    return plan;
  }

  /** The blocks that a count is said to wait for, less those that have been applied. */
  awaitedBy({ waitsFor }: Explanation, plan: Plan): string[] {
    return waitsFor.map(blockOfAttribute).filter((block) => !this.applied.has(block) && !plan.isInState(block));
  }

  apply(vars: Vars, blocks: readonly string[], plan: Plan): void {
    for (const block of blocks) this.applied.add(block);
    const targets = blocks.flatMap((block) => plan.targetsFor(block));
    if (targets.length === 0) return;
    const flags = [...flagsOf(vars), ...targets.map((target) => `-target=${target}`)];
    mustRunEngine(this.engine, this.directory, ['apply', '-auto-approve', ...flags]);
  }

  hold(counts: readonly Explanation[], plan: Plan): void {
    for (const count of counts) {
      const { path, known, value, min, max, waitsFor, source } = count;
      const fact = contradiction(count, plan, known === 'apply' && this.awaitedBy(count, plan).length > 0);
      const size = value ?? `${min}-${max ?? ''}`;
      if (fact) this.wrong.add(`${path} (${source}) is said to be ${known} ${size} [${waitsFor.join()}], but ${fact}`);
    }
  }
}

const flagsOf = (vars: Vars) => Object.entries(vars).map(([name, value]) => `-var=${name}=${value}`);

function contradiction({ path, known, value, min = 0, max = Infinity }: Explanation, plan: Plan, mayWait: boolean) {
  const refusal = plan.refused.get(nameOf(path));
  // A proof says nothing of a run in which a step of the expression fails on a value that only the engine has.
  if (refusal)
    return value !== undefined && /^Invalid (count|for_each)/.test(refusal) ? `is refused. ${refusal}` : undefined;
  if (plan.late.has(nameOf(path))) return mayWait || known === 'undetermined' ? undefined : 'is not known';
  if (!plan.isCounted(path)) return undefined;
  const size = plan.sizeOf(path);
  return known === 'undetermined' || size < (value ?? min) || size > (value ?? max) ? `has ${size}` : undefined;
}

test('random roots have counts of every class', () => {
  const counts = range(1, 6).flatMap((seed) => {
    const root = new RandomRoot(seed, { trees: 4, hasEnabled: true });
    return explainRoot(writeFiles(scratchDirectory(), root.files()), { vars: root.vars[0], varFiles: [] }).counts;
  });
  const { synth = 0, plan = 0, apply = 0, ...others } = countBy(counts, 'known');
  expect(Math.min(synth, plan, apply) / counts.length).toBeGreaterThan(0.15);
  expect(others).toEqual({});
});

test('a data source that depends on a module also waits for an input that nothing in the module uses', () => {
  const directory = writeFiles(scratchDirectory(), {
    'main.tf': `resource "terraform_data" "used" {}
      resource "terraform_data" "unused" {}
      module "m" {
        source = "./m"
        a      = terraform_data.used.id
        b      = terraform_data.unused.id
      }
      data "local_file" "d" {
        filename   = "main.tf"
        depends_on = [module.m]
      }
      resource "terraform_data" "it" { count = length(data.local_file.d.content) }`,
    'm/main.tf': 'variable "a" {}\nvariable "b" {}\nresource "terraform_data" "r" { input = var.a }',
  });
  const [it] = explainRoot(directory, { vars: {}, varFiles: [] }).counts;
  expect(it?.waitsFor).toEqual(['module.m', 'terraform_data.unused']);
});

onEachEngineWithProviders('the counts of a random root', (engine) => {
  test.each(SEEDS)('are known when they are said to be, with the size that is said: seed %i', (seed) => {
    const trial = new Trial(engine, seed, { trees: 4 });
    const [vars, otherVars] = trial.root.vars;
    const counts = trial.explain(vars);
    const ofClass = (wanted: string) => counts.filter(({ known }) => known === wanted);
    trial.hold([...ofClass('synth'), ...trial.explain(otherVars)], trial.plan(otherVars));

    const first = trial.plan(vars);
    let plan = first;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const now = plan;
      trial.hold(counts, now);
      const awaited = (count: Explanation) => trial.awaitedBy(count, now).filter((block) => now.isPast(block));
      const waiting = ofClass('apply').filter((count) => now.late.has(nameOf(count.path)) && awaited(count).length > 0);
      if (waiting.length === 0) break;
      // What is applied for one count would hide that another fails to name it, so at first each tree serves only one.
      const served = round === 0 ? uniqBy(waiting.toReversed(), ({ module }) => module?.split('.')[1]) : waiting;
      trial.apply(vars, uniq(served.flatMap(awaited)), now);
      plan = trial.plan(vars);
    }
    expect([...trial.wrong]).toEqual([]);
    expect(counts.filter(({ path }) => !plan.isCounted(path)).map(({ path }) => path)).toEqual([]);

    // The others were behind a late count, and so were tried only once something had been applied.
    const triedFirst = counts.filter(({ path }) => first.isCounted(path) || first.late.has(nameOf(path)));
    expect(triedFirst.length / counts.length).toBeGreaterThan(0.25);
  });

  test.each(SEEDS)('are undetermined only where the engine refuses them: seed %i', (seed) => {
    const trial = new Trial(engine, -seed, { trees: 2, hasDoubtful: true });
    const [vars] = trial.root.vars;
    const counts = trial.explain(vars);
    // A count that fails validation hides all the rest, so each that is refused makes way.
    const refused = new Set<string>();
    for (let before = -1; refused.size > before;) {
      before = refused.size;
      const plan = trial.plan(vars);
      trial.hold(
        counts.filter(({ path }) => !refused.has(nameOf(path))),
        plan,
      );
      for (const name of plan.refused.keys()) refused.add(name);
      trial.write(refused);
    }
    expect([...trial.wrong]).toEqual([]);
    expect(counts.some(({ path, known }) => known === 'undetermined' && refused.has(nameOf(path)))).toBe(true);
  });
});
