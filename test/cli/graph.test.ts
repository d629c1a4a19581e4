import { App, count, Stack, TerraformData, Variable } from 'stagecraft';
import { fold } from '../../lib/cli/graph/fold';
import { toMermaid, toSvg } from '../../lib/cli/graph/formats';
import type { GraphBlock } from '../../lib/manifest/insight';
import { analyse } from '../../lib/synth/analyse';
import { graphOf } from '../../lib/analysis/graph';
import { project, synth } from '../support/project';

const blockAt = (path: string[], rest: Partial<GraphBlock> = {}): GraphBlock => ({
  stack: 's',
  address: `terraform_data.${path.join('_')}`,
  path,
  stage: 1,
  needs: [],
  waitsFor: [],
  ...rest,
});

test('groups by stack and stage, numbers the repeats, and sets apart the edge that causes a stage', () => {
  const directory = project({
    'cdk.json': '{ "app": "main.ts" }',
    'main.ts': `import { App, count, Stack, TerraformData } from 'stagecraft';
      const app = new App();
      const one = new Stack(app, 'one');
      const pool = new TerraformData(one, 'pool', { input: 'a,b' });
      count(one, 'late', pool.output.split(',').length, (scope) => new TerraformData(scope, 'x'));
      count(new Stack(app, 'two'), 'proved', 3, (scope) => new TerraformData(scope, 'x', { input: pool.id }));
      app.synth();`,
  });
  const { stdout } = synth(directory, ['graph', '--format', 'mermaid', '--no-check']);
  expect(stdout.replace(/<br\/>terraform_data| +direction LR\n/g, '')).toBe(`flowchart LR
  subgraph s0["Stack one"]
    subgraph s0_1["Stage 1"]
      n0["pool"]
    end
    subgraph s0_2["Stage 2"]
      n1["late/x × ?"]:::late
    end
  end
  subgraph s1["Stack two"]
    subgraph s1_1["Stage 1"]
      n2["proved/x × 3"]
    end
  end
  n0 ==>|decides| n1
  n0 --> n2
  linkStyle 0 stroke:#c2410c
  classDef late stroke:#c2410c,fill:#fff7ed,color:#000
`);
  expect(synth(directory, ['graph', '--no-check']).stdout).toMatch(/<svg[^]*late\/x × \?[^]*<\/svg>\n$/);
});

test('folds 500 blocks into their constructs, and keeps what causes a stage in a box of its own', () => {
  const many = Array.from({ length: 500 }, (_, at) => blockAt([`team${at % 10}`, `app${at % 100}`, `r${at}`]));
  const late = blockAt(['late', 'x'], { stage: 2, instances: null, needs: [7], waitsFor: [7] });
  const { boxes, arrows } = fold([...many, late]);
  expect(boxes).toHaveLength(12);
  expect(boxes.map(({ lines }) => lines)).toContainEqual(['team0/app*', 'terraform_data', '50 blocks']);
  const nameOf = (id: string) => boxes.find((box) => box.id === id)?.lines[0];
  expect(arrows.map(({ from, to, causesStage }) => [nameOf(from), nameOf(to), causesStage])).toEqual([
    ['team7/app7/r7', 'late/x × ?', true],
  ]);
});

test('keeps a name as text in every format', async () => {
  const picture = fold([blockAt(['"]; <b>&amp; \\N %%{x}'], { address: 'a.b' })]);
  expect(await toSvg(picture)).toContain('>&quot;]; &lt;b&gt;&amp;amp; \\N %%{x}</text>');
  expect(toMermaid(picture)).toContain('n0["#34;#93;#59; #60;b#62;#38;amp#59; #92;N #37;#37;#123;x#125;<br/>a"]');
});

test.each([
  ['direction TB', 'direction#32;TB'],
  ['\\n', '#92;#8288;n'],
  ['fa:fa-car', 'fa#58;#8288;fa-car'],
  ['$$x$$', '#36;#8288;#36;x#36;#8288;#36;'],
  ['1. _a_ b_c', '1#46; #95;a#95; b_c'],
  [' a  b', '#160;a #160;b'],
  ['日本語', '日本語'],
])('keeps Mermaid from reading %s', (name, written) => {
  expect(toMermaid(fold([blockAt([name], { address: 'a.b' })]))).toContain(`n0["${written}<br/>a"]`);
});

test('spells out what XML cannot hold', async () => {
  expect(await toSvg(fold([blockAt(['\uffff\ud800\n'], { address: 'a.b' })]))).toContain('>\\uffff\\ud800\\u000a<');
});

test.each([
  ['語', 1],
  ['한', 1],
  ['😀', 1.25],
  ['Ж', 0.9],
])('makes room for a name of %s, in a box and over a stack', async (character, ems) => {
  const name = character.repeat(30);
  const widthOf = (svg: string) => Number(/<svg width="(\d+)pt"/.exec(svg)?.[1]);
  const [box, stack] = await Promise.all(
    [blockAt([name]), blockAt(['a'], { stack: name })].map((one) => toSvg(fold([one]))),
  );
  const xs = /class="node">[^]*?points="([^"]+)"/.exec(box)![1].split(' ').map(parseFloat);
  expect(Math.max(...xs) - Math.min(...xs)).toBeGreaterThan(30 * ems * 11 + 10);
  expect(widthOf(stack)).toBeGreaterThan(30 * ems * 12 + 60);
  expect(box).toContain(`>${name}</text>`);
});

describe('500 blocks', () => {
  const late = blockAt(['late', 'x'], { stage: 2, instances: null, needs: [7], waitsFor: [7] });
  const many = (make: (at: number) => GraphBlock) => [...Array.from({ length: 500 }, (_, at) => make(at)), late];
  const labelsOf = (blocks: GraphBlock[]) => fold(blocks).boxes.map(({ lines }) => lines.join(' '));

  test('with no constructs and one type fold by their names, and the late repeat stays in sight', () => {
    expect(labelsOf(many((at) => blockAt([`${at % 2 ? 'db' : 'web'}${at}`])))).toEqual([
      'web* terraform_data 250 blocks',
      'db* terraform_data 249 blocks',
      'db7 terraform_data',
      'late/x × ? terraform_data',
    ]);
  });

  test('of many types fold by service, with few arrows', () => {
    const blocks = many((at) =>
      blockAt([`${at}`], {
        address: `aws_s${at % 11}_t${at % 13}.r`,
        needs: at ? [at >> 1, Math.floor(at / 3), at - 1] : [],
      }),
    );
    expect(labelsOf(blocks)).toContain('aws_s0_* 46 blocks');
    const { boxes, arrows, caption } = fold(blocks);
    expect(arrows.length).toBeLessThanOrEqual(2 * boxes.length);
    expect(arrows.filter(({ causesStage }) => causesStage)).toHaveLength(1);
    expect(caption).toMatch(/arrows are left out/);
  });

  test('in many stacks fold by the order of their deployment', () => {
    const blocks = many((at) => blockAt([`r${at}`], at < 10 ? {} : { stack: `t${Math.floor(at / 5)}`, needs: [0] }));
    expect(labelsOf(blocks)).toContain('Stack t2 and 97 more 490 blocks');
  });

  test.each([3, 10, 40, 501])('are all in a picture of at most %i boxes', (most) => {
    const { boxes } = fold(
      many((at) => blockAt([`a${at % 7}`, `b${at % 50}`, `c${at}`])),
      most,
    );
    expect(boxes.length).toBeLessThanOrEqual(most);
    const sizes = boxes.map(({ lines }) => Number(/^(\d+) blocks/.exec(lines.at(-1)!)?.[1] ?? 1));
    expect(sizes.reduce((sum, size) => sum + size)).toBe(501);
  });
});

test('marks only the last wait as a cause, and joins stacks by a length or by dependsOn', () => {
  const app = new App();
  const [one, two, three] = ['one', 'two', 'three'].map((id) => new Stack(app, id));
  const pool = new TerraformData<string[]>(one, 'pool');
  const first = count(one, 'first', pool.output.length, (scope) => new TerraformData(scope, 'x'));
  count(one, 'second', first.map(({ id }) => id).distinct().length, (scope) => new TerraformData(scope, 'x'));
  count(two, 'copy', first.length, (scope) => new TerraformData(scope, 'x'));
  const { value } = new Variable(three, 'n', { type: 'number' });
  count(three, 'planned', value, (scope) => new TerraformData(scope, 'x', {}, { dependsOn: [pool] }));
  const { boxes, arrows } = fold(graphOf(analyse(app)));
  const nameOf = (id: string) => boxes.find((box) => box.id === id)!.lines[0].split('/')[0];
  expect(
    arrows.map(({ from, to, causesStage }) => `${nameOf(from)} ${causesStage ? '=>' : '->'} ${nameOf(to)}`),
  ).toEqual(['pool => first', 'first => second', 'first -> copy', 'second -> planned']);
  expect(boxes.filter(({ isLate }) => isLate).map(({ id }) => nameOf(id))).toEqual(['first', 'second']);
});
