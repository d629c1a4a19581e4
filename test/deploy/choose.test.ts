import { chooseRound, waitingOf } from '../../lib/deploy/policy/choose';
import type { Past as Applied } from '../../lib/deploy/policy/history';
import type { Waiting } from '../../lib/deploy/policy/round';
import type { Change, EngineProblem } from '../../lib/engine/report';
import type { CountManifest, GateManifest } from '../../lib/manifest/manifest';

type Past = Pick<Applied, 'waiting' | 'changes'>;

const late = (name: string, producer: string): CountManifest => ({
  path: `main/${name}`,
  kind: 'count',
  known: 'apply',
  pass: 1,
  resources: [`t.${name}`],
  waitsFor: [`t.${producer}.output`],
  source: 'main.ts:1',
});
const gate = (kind: GateManifest['kind'], block: string, awaited: string): GateManifest => ({
  path: `main/${kind}`,
  kind,
  resources: [block],
  waitsFor: [awaited],
  source: 'main.ts:2',
});
const MANIFEST = {
  counts: [late('c', 'p'), late('d', 'q')],
  gates: [gate('provider', 'k.pod', 't.server'), gate('import', 't.adopted', 't.name.id')],
};

const problem = (summary: string, detail: string, context?: string, file = 'main.tf.json'): EngineProblem => ({
  severity: 'error',
  summary,
  detail,
  context,
  file,
  text: '',
});
const UNKNOWN = 'It cannot be determined\nuntil apply.';
const unknown = (name: string, file?: string) => problem('Invalid count argument', UNKNOWN, `resource.t.${name}`, file);
const refused = problem('Connection refused', '');
const negative = problem('Invalid count argument', 'It must not be negative.', 'resource.t.c');
const lateImport = problem('Invalid import id argument', UNKNOWN, 'import[0]');

const ACTIONS = { '+': 'create', '~': 'update', '!': 'replace', '-': 'delete', '<': 'read', '>': 'move' } as const;
const changesOf = (text: string): Change[] =>
  (text.match(/\S+/g) ?? []).map((one) => ({ action: ACTIONS[one[0] as '+'], address: `t.${one.slice(1)}` }));
const after = (changes: string): Past[] => [{ waiting: [waitingOf(late('c', 'p'))], changes: changesOf(changes) }];
const trace = (more: Partial<Waiting>): Waiting[] => [
  { name: 't.raw', source: undefined, blocks: ['t.raw'], waitsFor: [], awaited: [], ...more },
];
const guessed = (changes: string): Past[] => [{ waiting: trace({}), changes: changesOf(changes) }];
const targeted = (...names: string[]) => ({ kind: 'targeted', targets: names.map((name) => `t.${name}`) });
const stuck = (...names: string[]) => ({ kind: 'stuck', perpetualDiffs: names.map((name) => `t.${name}`) });

type Row = [string, changes: string, EngineProblem[], expected: object, { past?: Past[]; traced?: Waiting[] }];

test.each<Row>([
  ['nothing to change', '', [], { kind: 'done' }, {}],
  ['a plan that succeeds', '!p +c[0]', [], { kind: 'full' }, {}],
  ['an unknown count', '+p +other -old', [unknown('c')], targeted('p'), {}],
  ['two unknown counts', '+p ~q', [unknown('c'), unknown('d')], targeted('p', 'q'), {}],
  ['a count hidden behind another', '+p +q', [unknown('c')], targeted('p', 'q'), {}],
  ['a producer that only moves', '+p >q', [unknown('c')], targeted('p'), {}],
  ['a negative count', '+p', [negative], { kind: 'fail' }, {}],
  ['another error beside an unknown count', '+p', [unknown('c'), refused], { kind: 'fail' }, {}],
  ['a producer that changes again', '!p', [unknown('c')], stuck('p'), { past: after('!p') }],
  ['that, while a bystander is new', '!p +other', [unknown('c')], stuck('p'), { past: after('!p') }],
  ['a producer with a new instance', '+p[1]', [unknown('c')], targeted('p'), { past: after('+p[0]') }],
  ['a late import', '+name +other', [lateImport], targeted('name'), {}],
  ['a new server', '+server +other', [], targeted('server'), {}],
  ['a replaced server that refuses', '!server', [refused], targeted('server'), {}],
  ['an updated server', '~server', [], { kind: 'full' }, {}],
  ['an updated server that refuses', '~server', [refused], targeted('server'), {}],
  ['an untouched server that refuses', '+other', [refused], { kind: 'fail' }, {}],
  ['an untraced count', '+a ~b !x -y <z', [unknown('raw')], targeted('a', 'b'), {}],
  ['an untraced count with one block to replace', '!x[0] !x[1]', [unknown('raw')], targeted('x[0]', 'x[1]'), {}],
  ['an untraced count with two deletions', '!x -y', [unknown('raw')], { kind: 'stuck', suspects: ['t.x', 't.y'] }, {}],
  ['an untraced count beside a foreseen one', '!p !x', [unknown('raw'), unknown('c')], targeted('p'), {}],
  ['an untraced count after a perpetual diff', '~b !x', [unknown('raw')], targeted('b', 'x'), { past: guessed('~b') }],
  [
    'an untraced count with only a removal left',
    '~b -y',
    [unknown('raw')],
    targeted('b', 'y'),
    { past: guessed('~b') },
  ],
  ['an untraced count with only a perpetual diff', '~b', [unknown('raw')], stuck('b'), { past: guessed('~b') }],
  ['an untraced count with nothing to apply', '', [unknown('raw')], stuck(), {}],
  ['a namesake inside a module', '+a', [unknown('c', 'module/main.tf.json')], targeted('a'), {}],
  ['a traced count', '!x +a ~b', [unknown('raw')], targeted('x'), { traced: trace({ awaited: ['t.x'] }) }],
  ['a count that is never known', '+a', [unknown('raw')], stuck(), { traced: trace({ never: 'uuid()' }) }],
])('chooses the round for %s', (_title, text, problems, expected, { past = [], traced = [] }) => {
  const changes = changesOf(text);
  const plan = { succeeded: problems.length === 0, hasChanges: changes.length > 0, changes, problems };
  expect(chooseRound(plan, MANIFEST, traced, past)).toMatchObject(expected);
});
