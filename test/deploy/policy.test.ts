import fs from 'node:fs';
import path from 'node:path';
import { afterRound, startOf, type Situation } from '../../lib/deploy/policy/history';
import { nextRound } from '../../lib/deploy/policy/next';
import { faultsIn, taintsAfter } from '../../lib/deploy/policy/outcome';
import type { Round } from '../../lib/deploy/policy/round';
import { configurationOf } from '../../lib/deploy/workspace/configuration';
import { scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';
import { SCENARIOS, unitIn } from './recorded/scenarios';

type Name = keyof typeof SCENARIOS;

const FAILED = { succeeded: false, completed: [], failed: ['terraform_data.other'], outputs: undefined, problems: [] };

const recordingOf = (name: Name): any[] =>
  JSON.parse(fs.readFileSync(path.join(__dirname, `recorded/${name}.json`), 'utf8'));

/** Runs the policy on what the engine once answered. It must ask for the very same plans. */
function replay(name: Name, recording = recordingOf(name), more: Partial<Situation> = {}) {
  const directory = writeFiles(scratchDirectory(), SCENARIOS[name]);
  const configuration = configurationOf(unitIn(directory), { vars: {}, varFiles: [] }, ['-var']);
  let history = startOf([]);
  return recording.map(({ exchanges, report }) => {
    const manifest = { stages: [], counts: [] };
    const steps = nextRound({
      manifest,
      dependents: undefined,
      isSelective: false,
      needsJson: false,
      history,
      ...more,
    });
    let step = steps.next();
    while (!step.done) {
      const question = step.value;
      const exchange =
        question.kind === 'configuration' ? { kind: question.kind, answer: configuration } : exchanges.shift();
      if (!exchange) throw new Error(`The policy asks for more: ${JSON.stringify(question)}`);
      expect([question.kind, 'request' in question ? question.request : undefined]).toEqual([
        exchange.kind,
        exchange.request,
      ]);
      step = steps.next(exchange.answer);
    }
    expect(exchanges).toEqual([]);
    history = afterRound(history, step.value!, report);
    return step.value!;
  });
}

const summaryOf = ({ kind, plan }: Round) =>
  [
    kind,
    ...plan.changes.map(({ action, address }) => `${action} ${address.replace(/^.*terraform_data\./, '')}`).sort(),
  ].join(', ');

/** The entry of one object in the last plan of a round. */
const entryIn = (round: any, name: string) =>
  round.exchanges.at(-1).answer.planned.find(({ address }: any) => address.endsWith(`.${name}`));

describe('the policy, on recorded plans,', () => {
  test('deletes the users of a replaced producer with it, and leaves a bystander for the last round', () => {
    const rounds = replay('replaced');
    expect(rounds.map(summaryOf)).toEqual(['held, delete c["a"], replace p', 'full, create c["a"], update bystander']);
    expect(rounds[0]).toMatchObject({ pause: { createdLater: ['terraform_data.c["a"]'] }, warnings: [], taints: [] });
  });

  test('carries out a trigger in the same round, and taints what must be created first', () => {
    const rounds = replay('triggered');
    expect(rounds.map(summaryOf)).toEqual(['targeted, replace restart, update p', 'full, create c[1], replace c[0]']);
    const taintedAfter = (...completed: string[]) =>
      taintsAfter(rounds[0]!, { ...FAILED, completed: completed.map((address) => ({ address, action: 'update' })) });
    expect(taintsAfter(rounds[0]!, { ...FAILED, succeeded: true, failed: [] })).toEqual(['terraform_data.c[0]']);
    expect([taintedAfter('terraform_data.p'), taintedAfter('terraform_data.other')]).toEqual([
      ['terraform_data.c[0]'],
      [],
    ]);
  });

  test('keeps to the last the old object of an inherited create_before_destroy, inside a module', () => {
    const rounds = replay('inherited');
    expect(rounds.map(summaryOf)).toEqual(['held, replace p', 'full, delete p']);
    expect(rounds[0]).toMatchObject({ pause: { deletedLater: ['module.m.terraform_data.p'] }, warnings: [] });
  });

  test('drops a key that is made from a replaced id, and names the one that it keeps', () => {
    const [early] = replay('keyedById');
    expect(summaryOf(early!)).toMatch(/^held, delete c\["[\da-f]{32}"\], replace p$/);
    expect(early!.warnings).toMatchObject([
      { details: expect.arrayContaining(['terraform_data.p is used by terraform_data.c["fixed"]']) },
    ]);
  });
});

describe('the gate', () => {
  test('stops a later round that deletes what the first plan only updated, unless the user has chosen', () => {
    const worse = () => {
      const recording = recordingOf('replaced');
      entryIn(recording[1], 'bystander').action = 'replace';
      return recording;
    };
    expect(() => replay('replaced', worse())).toThrow(
      /is more destructive[^]*bystander was to stay, and would be replaced/,
    );
    expect(replay('replaced', worse(), { dependents: 'keep' })).toHaveLength(2);
  });

  test('stops a round that deletes first what was to be created first', () => {
    const recording = recordingOf('replaced');
    const shown = recording[0].exchanges[1].answer.planned.find(({ address }: any) => address.endsWith('bystander'));
    Object.assign(shown, { action: 'replace', createsFirst: true, reason: 'replace_because_tainted' });
    entryIn(recording[1], 'bystander').action = 'replace';
    expect(() => replay('replaced', recording)).toThrow(/bystander was to be deleted after its replacement is created/);
  });

  test('stops an action that it does not know', () => {
    const recording = recordingOf('replaced');
    entryIn(recording[1], 'bystander').action = 'unknown';
    expect(() => replay('replaced', recording)).toThrow(/something for terraform_data\.bystander that this version/);
  });

  test('warns of an object that this run has made and now replaces again', () => {
    const recording = recordingOf('replaced');
    entryIn(recording[1], 'p').action = 'replace';
    expect(replay('replaced', recording)[1]!.warnings).toMatchObject([{ details: ['terraform_data.p'] }]);
  });

  test.each([
    [
      'deletes something else',
      (entry: any) => Object.assign(entry, { address: 'terraform_data.other', action: 'delete' }),
    ],
    ['would write the path of the shadow', (entry: any) => Object.assign(entry, { after: { input: '/shadow/x' } })],
  ])('is never reached by a held plan that %s', (_, tamper) => {
    const [early] = recordingOf('replaced');
    tamper(entryIn(early, 'p'));
    expect(() => replay('replaced', [early])).toThrow(/asks for more.*"targets":\["terraform_data.p"\]/);
  });
});

test.each([
  ['its own pause', 'Stagecraft ends this round here, as planned. The next round does the rest.', 0],
  ["a precondition of the user's", 'The list is too long.', 1],
])('a held apply that ends at %s has that many faults', (_, detail, faults) => {
  const problems = [
    { severity: 'error', summary: 'Resource precondition failed', detail, file: 'main.tf', text: '' },
  ] as const;
  const report = { succeeded: false, completed: [], failed: [], outputs: undefined, problems };
  expect(faultsIn(replay('replaced')[0]!, report)).toHaveLength(faults);
});
