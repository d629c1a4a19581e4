import { fold } from '../../lib/cli/graph/fold';
import { toMermaid, toSvg } from '../../lib/cli/graph/formats';
import type { GraphBlock } from '../../lib/manifest/insight';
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
  expect(stdout.replaceAll('<br/>terraform#95;data', '')).toBe(`flowchart LR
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
  classDef late stroke:#c2410c,fill:#fff7ed,color:#000
`);
  expect(synth(directory, ['graph', '--no-check']).stdout).toMatch(/<svg[^]*late\/x × \?[^]*<\/svg>\n$/);
});

test('folds 500 blocks into their constructs, and keeps what causes a stage in a box of its own', () => {
  const many = Array.from({ length: 500 }, (_, at) => blockAt([`team${at % 10}`, `app${at % 100}`, `r${at}`]));
  const late = blockAt(['late', 'x'], { stage: 2, instances: null, needs: [7], waitsFor: [7] });
  const { boxes, arrows } = fold([...many, late]);
  expect(boxes).toHaveLength(12);
  expect(boxes.map(({ lines }) => lines)).toContainEqual(['team0', '50 blocks']);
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
