import { compareRefusal, type Difference } from './judge/compare';
import type { Block, Program, Use } from './model/program';
import { blockOf, Scripted } from './scripted';

const using = (block: string, how: Use['how']): Use[] => [{ block, how, reads: 'id' }];
const producer = (items: string, rest: Partial<Block> = {}) => blockOf('p', { items: [...items], ...rest });
const repeat = (rest: Partial<Block> = {}) => blockOf('r', { repeat: { kind: 'set', sources: ['p'] }, ...rest });
const programOf = (blocks: Block[], rest: Partial<Program> = {}): Program => ({ form: 'root', blocks, ...rest });
const kindsOf = (differences: Difference[]) => [
  ...new Set(differences.map(({ kind, isAnnounced }) => (isAnnounced ? `${kind}, announced` : kind))),
];

/** The producer is replaced, and its items go from `a, b` to `a, c`. */
function swap(others: Block[], rest: Partial<Program> = {}) {
  return new Scripted([producer('ab'), ...others], programOf([producer('ac', { version: 1 }), ...others], rest));
}

describe('instances that are replaced with their producer', () => {
  const scripted = swap([repeat({ uses: using('p', 'trigger') })]);
  const twin = '-r["a"] -r["b"] -p +p +r["a"] +r["c"] out=new';
  const right = '-r["b"] -r["a"] -p +p | +r["c"] +r["a"] out=new';

  test.each([
    ['nothing in rounds and in an accidental order', right, []],
    ['nothing in the blocks of the deployer', `+stagecraft_gate -stagecraft_gate ${right}`, []],
    ['a block of the deployer that stays', `+stagecraft_gate ${right}`, ['helper in state']],
    ['a creation that is left out', '-r["a"] -r["b"] -p +p | +r["a"] out=new', ['missing operation']],
    ['a second replacement', `${right} | -r["a"] +r["a"]`, ['extra operation']],
    ['a needless update', `${right} | ~r["a"]`, ['extra operation']],
    ['a late deletion', '-r["a"] -p +p | -r["b"] +r["a"] +r["c"] out=new', ['deleted after what it uses']],
    ['an early creation', '-r["a"] -r["b"] -p +r["a"] +p | +r["c"] out=new', ['written before what it uses']],
    ['a replacement turned around', '-r["a"] -r["b"] +p -p | +r["a"] +r["c"] out=new', ['replaced in the wrong order']],
    [
      'a value that is corrected',
      '-r["a"] -r["b"] -p +p +r["a"]=x | ~r["a"] +r["c"] out=new',
      ['extra operation', 'wrong value written'],
    ],
    [
      'a value that stays',
      '-r["a"] -r["b"] -p +p | +r["a"]=x +r["c"] out=new',
      ['wrong value written', 'wrong final state'],
    ],
    ['an output that is corrected', `out=x ${right}`, ['wrong output between rounds']],
    ['an output that stays', `${right} out=x`, ['wrong final output']],
  ])('the comparison finds %s', (_, script, kinds) => {
    expect(kindsOf(scripted.compare(twin, scripted.staged(script)))).toEqual(kinds);
  });

  test.each([
    ['exit code', { exitCode: 1 }],
    ['still pending', { pending: '  # terraform_data.p will be updated in-place' }],
    ['file changed', { changedFiles: ['main.tf'] }],
  ])('the comparison finds: %s', (kind, ending) => {
    expect(kindsOf(scripted.compare(twin, scripted.staged(right, ending)))).toEqual([kind]);
  });

  test('no warning excuses a deletion that could be foreseen', () => {
    const said = ['warning: terraform_data.r["b"] may be deleted after terraform_data.p.'];
    const staged = scripted.staged('-r["a"] -p +p | -r["b"] +r["a"] +r["c"] out=new', {}, said);
    expect(kindsOf(scripted.compare(twin, staged))).toEqual(['deleted after what it uses']);
  });

  test('an order that the twin does not show is not required', () => {
    const late = '-r["a"] -p +p -r["b"] +r["a"] +r["c"]';
    expect(scripted.compare(late, scripted.staged(late))).toEqual([]);
  });
});

describe('an instance that turns out to be unwanted', () => {
  const scripted = swap([repeat()]);
  const warning = (address: string) => `main.tf:3: warning: These may be deleted after what they use.\n    ${address}`;
  const named = warning('terraform_data.r["b"]');

  test.each([
    ['in a detail line', [named], true],
    ['in the message', ['warning: terraform_data.r["b"] may be deleted after terraform_data.p.'], true],
    ['nowhere', [], false],
    ['only after the round', ['', named], false],
    ['by its block alone', [warning('terraform_data.r')], false],
    ['as a part of another address', [warning('module.m.terraform_data.r["b"]')], false],
    ['below the end of the warning', [`${warning('terraform_data.r["a"]')}\nterraform_data.r["b"]`], false],
    ['in another warning', [`${warning('x')}\nwarning: terraform_data.r["b"] is odd.`], false],
  ])('named %s', (_, said, isAnnounced) => {
    const staged = scripted.staged('-p +p | -r["b"] +r["c"]', {}, said);
    expect(scripted.compare('-r["b"] -p +p +r["c"]', staged)).toMatchObject([
      { kind: 'found unwanted too late', isAnnounced },
    ]);
  });

  test('may not outlive a bystander that could have waited', () => {
    const blocks = (items: string, version: number) => [
      blockOf('g', { version }),
      producer(items),
      repeat({ uses: using('g', 'depends_on') }),
    ];
    const other = new Scripted(blocks('ab', 0), programOf(blocks('a', 1)));
    const differences = other.compare('-r["b"] -g +g ~p', other.staged('-g +g ~p | -r["b"]', {}, [named]));
    expect(kindsOf(differences)).toEqual(['found unwanted after an unrelated deletion']);
  });

  test('is told apart from a reader that is replaced because of it', () => {
    const other = swap([repeat(), blockOf('s', { uses: using('r', 'trigger') })]);
    const staged = other.staged('-p +p | -s -r["b"] +r["c"] +s', {}, [named]);
    expect(kindsOf(other.compare('-s -r["b"] -p +p +r["c"] +s', staged))).toEqual([
      'found replaced too late',
      'found unwanted too late, announced',
    ]);
  });
});

describe('create_before_destroy', () => {
  const scripted = swap([repeat({ uses: using('p', 'input'), createBeforeDestroy: true })]);

  test.each([
    ['+p | ~r["a"] +r["c"] -r["b"] -p', []],
    ['+p +r["c"] -r["b"] -p | ~r["a"]', ['old object deleted under a dependent']],
    ['+p ~r["a"] -r["b"] -p | +r["c"]', ['old object deleted before a new dependent']],
  ])('%s', (script, kinds) => {
    expect(kindsOf(scripted.compare('+p ~r["a"] +r["c"] -r["b"] -p', scripted.staged(script)))).toEqual(kinds);
  });

  test('is missed when the old object goes first', () => {
    const differences = scripted.compare(
      '+p ~r["a"] +r["c"] -r["b"] -p',
      scripted.staged('-r["b"] -p +p | ~r["a"] +r["c"]'),
    );
    expect(kindsOf(differences)).toContain('replaced in the wrong order');
  });
});

describe('keys made from ids', () => {
  const scripted = swap([repeat({ repeat: { kind: 'ids', sources: ['p'] } })]);

  test.each([
    ['-r["^p"] -p +p | +r["@p"]', []],
    ['-p +p | -r["^p"] +r["@p"]', ['deleted after what it uses']],
    ['-r["^p"] -p +p | +r["^p"]', ['extra operation', 'missing operation']],
  ])('%s', (script, kinds) => {
    expect(kindsOf(scripted.compare('-r["^p"] -p +p +r["@p"]', scripted.staged(script)))).toEqual(kinds);
  });
});

describe('a failed create', () => {
  const scripted = swap([repeat({ uses: using('p', 'trigger') })], { failing: { block: 'p' } });

  test.each([
    ['-r["a"] -r["b"] -p +p!', 1, []],
    ['-r["a"] -r["b"] -p +p!', 0, ['exit code', 'missing operation']],
    ['-r["a"] -r["b"]', 1, ['exit code']],
    ['-r["a"] -p +p!', 1, ['deleted after what it uses']],
    ['-r["a"] -r["b"] -p +p! | +r["a"]', 1, ['written before what it uses']],
  ])('%s with exit code %i', (script, exitCode, kinds) => {
    const staged = scripted.staged(script, { exitCode });
    expect(kindsOf(scripted.compare('-r["a"] -r["b"] -p +p +r["a"] +r["c"]', staged))).toEqual(kinds);
  });
});

describe('prevent_destroy', () => {
  const scripted = swap([repeat()]);

  test.each([
    ['-p +p', 1, []],
    ['-p +p', 0, ['exit code']],
    ['-r["b"]', 1, ['protected object deleted']],
  ])('%s with exit code %i', (script, exitCode, kinds) => {
    const staged = scripted.staged(script, { exitCode });
    expect(kindsOf(compareRefusal(programOf([], { protected: 'r' }), scripted.start, staged))).toEqual(kinds);
  });
});
