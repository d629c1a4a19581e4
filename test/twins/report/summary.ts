import { stagesOf } from '../model/program';
import { outcomeOf, type Comparison } from '../run/steps';
import { featuresOf } from './coverage';

const OUTCOMES = ['matched', 'announced', 'differed', 'no twin'] as const;

class Tally extends Map<string, number> {
  add(name: string) {
    this.set(name, this.of(name) + 1);
  }

  of(name: string) {
    return this.get(name) ?? 0;
  }

  lines(title: string) {
    const sorted = [...this].sort(([one], [other]) => one.localeCompare(other));
    return this.size === 0 ? [] : ['', title, ...sorted.map(([name, count]) => `${`${count}`.padStart(7)}  ${name}`)];
  }
}

export class Summary {
  comparisons = 0;
  private readonly outcomes = new Map([['all', new Tally()]]);
  private readonly faults = new Tally();
  private readonly announced = new Tally();
  private readonly features = new Tally();
  private readonly applies = new Tally();
  private overLimit = 0;
  private engineCalls = 0;

  get differed() {
    return this.outcomes.get('all')!.of('differed');
  }

  add(comparison: Comparison, engine: string) {
    const { program, staged, differences } = comparison;
    for (const group of ['all', `engine ${engine}`, `form ${program.form}`]) {
      if (!this.outcomes.has(group)) this.outcomes.set(group, new Tally());
      this.outcomes.get(group)!.add(outcomeOf(comparison));
    }
    if (!staged) return;

    this.comparisons++;
    this.engineCalls += staged.engineCalls;
    for (const [tally, wanted] of [[this.faults, false] as const, [this.announced, true] as const]) {
      const kinds = differences.filter(({ isAnnounced }) => isAnnounced === wanted).map(({ kind }) => kind);
      for (const kind of new Set(kinds)) tally.add(kind);
    }
    for (const feature of featuresOf(comparison)) this.features.add(feature);
    if (staged.exitCode !== 0) return;
    this.applies.add(`stages ${stagesOf(program)}, applies ${staged.applies.length}`);
    if (staged.applies.length > stagesOf(program) + 1) this.overLimit++;
  }

  text(seconds: number) {
    const row = (name: string, cells: readonly (string | number)[]) =>
      `${name.padEnd(20)}${cells.map((cell) => `${cell}`.padStart(11)).join('')}`;
    const counts = (group: string) => OUTCOMES.map((outcome) => this.outcomes.get(group)!.of(outcome));
    const callsEach = (this.engineCalls / (this.comparisons || 1)).toFixed(1);
    return [
      ...this.features.lines('Comparisons that cover'),
      ...this.applies.lines('Finished deploys'),
      `${`${this.overLimit}`.padStart(7)}  took more than one apply beyond their stages`,
      ...this.announced.lines('Comparisons with an announced difference'),
      ...this.faults.lines('Comparisons with a fault'),
      '',
      row('', OUTCOMES),
      ...[...this.outcomes.keys()].sort().map((group) => row(group, counts(group))),
      '',
      `${this.comparisons} comparisons in ${Math.round(seconds)} s, with ${callsEach} engine calls by synth in each.`,
    ].join('\n');
  }
}
