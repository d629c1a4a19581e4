import fs from 'node:fs';
import path from 'node:path';
import {
  count,
  dataSource,
  DataSource,
  Fn,
  forEach,
  Provider,
  raw,
  RawResource,
  TerraformData,
  when,
} from 'stagecraft';
import type { Stack } from 'stagecraft';
import { onEachEngine, onEachEngineWithProviders, takingTurns } from '../support/engines';
import { expectOrder, make, producer, Site } from './support';

@dataSource('terraform_remote_state')
class State extends DataSource {}

onEachEngineWithProviders('a provider that waits', (engine) => {
  const build = (version: number) => (stack: Stack) => {
    new Provider(stack, 'null', { source: 'hashicorp/null', waitFor: [producer(stack, [], version)] });
    new RawResource(stack, 'pod', 'null_resource', {});
  };

  test('follows its server, which is replaced only once the user has chosen how', async () => {
    const site = new Site(engine);
    const first = await site.deploy(build(1));
    expect(first.applies.map(({ operations }) => operations)).toEqual([['+p'], ['+null_resource.pod']]);

    await expect(site.deploy(build(2))).rejects.toThrow(/p is used by null_resource\.pod.*--dependents keep/s);
    expect(site.observe().ids).toEqual(first.ids);

    expect(await site.deploy(build(2), { dependents: 'keep' })).toMatchObject({
      operations: ['-p', '+p'],
      warnings: [{ details: ['terraform_data.p is used by null_resource.pod'] }],
    });
    expect(await site.deploy(build(3), { dependents: 'recreate' })).toMatchObject({
      kinds: ['teardown', 'targeted', 'full'],
      operations: ['-null_resource.pod', '-p', '+p', '+null_resource.pod'],
    });
  });
});

onEachEngine('a deploy', (engine) => {
  const test = takingTurns(engine);
  test('imports by a late id, and asks before it replaces the producer under the object', async () => {
    const site = new Site(engine);
    const build = (version: number) => (stack: Stack) =>
      new TerraformData(stack, 'adopted', {}, { importId: producer(stack, ['found'], version).output.at(0) });
    expect(await site.deploy(build(1))).toMatchObject({ kinds: ['targeted', 'full'], ids: { adopted: 'found' } });
    await expect(site.deploy(build(2))).rejects.toThrow(/--dependents keep.*Do not pass.*terraform_data\.adopted/);
    expect(await site.deploy(build(2), { dependents: 'keep' })).toMatchObject({
      operations: ['-p', '+p'],
      ids: { adopted: 'found' },
    });
  });

  test('reads a late repeat of data sources, also while their producer is replaced', async () => {
    const site = new Site(engine);
    for (const name of ['a', 'b', 'c']) {
      const outputs = { word: { value: name.toUpperCase(), type: 'string' } };
      fs.writeFileSync(path.join(site.project, name), JSON.stringify({ version: 4, outputs }));
    }
    const build = (items: string[], version: number) => (stack: Stack) => {
      const p = producer(stack, items, version);
      forEach(stack, 'c', p.output, (scope, name) => {
        const state = new State(scope, 'state', { backend: 'local', config: { path: `${site.project}/${name}` } });
        make(scope, raw`${state.attr('outputs')}.word`, p.id);
      });
    };
    expect((await site.deploy(build(['a', 'b'], 1))).inputs).toMatchObject({ 'c_x["a"]': 'A', 'c_x["b"]': 'B' });
    const { inputs, operations } = await site.deploy(build(['b', 'c'], 2));
    expect(inputs).toEqual({ p: ['b', 'c'], 'c_x["b"]': 'B', 'c_x["c"]': 'C' });
    expectOrder(operations, ['-c_x["a"]', '-c_x["b"]'], ['-p']);
  });

  test('creates nothing beyond an exceeded max, and goes on once the list fits', async () => {
    const site = new Site(engine);
    const build = (items: string[], version: number) => (stack: Stack) =>
      forEach(stack, 'c', producer(stack, items, version).output, (scope, item) => make(scope, item), { max: 2 });
    const instances = () => Object.entries(site.observe().ids).filter(([address]) => address.startsWith('c_x'));
    const exceeded = /has 3 instances, and its max is 2/;
    await expect(site.deploy(build(['a', 'b', 'c'], 1))).rejects.toThrow(exceeded);
    expect(instances()).toEqual([]);
    await site.deploy(build(['a'], 1));
    const fitting = instances();
    await expect(site.deploy(build(['a', 'b', 'c'], 2))).rejects.toThrow(exceeded);
    expect(instances()).toEqual(fitting);
  });

  test('finds its way past an unknown count that the manifest did not foresee', async () => {
    const site = new Site(engine);
    const build = (items: string[], version: number) => (stack: Stack) => {
      const p = producer(stack, items, version);
      count(stack, 'c', raw<number>('length(terraform_data.p.output)'), (scope, i) => make(scope, i, p.id));
    };
    expect((await site.deploy(build(['a'], 1))).kinds).toEqual(['targeted', 'full']);
    expect((await site.deploy(build(['a', 'b'], 1))).operations).toEqual(['~p', '+c_x[1]']);
    const { operations } = await site.deploy(build(['a'], 2));
    expectOrder(operations, ['-c_x[0]', '-c_x[1]'], ['-p'], ['+p'], ['+c_x[0]']);
  });

  test('holds a late when inside a count', async () => {
    const site = new Site(engine);
    const build = (items: string[], version: number) => (stack: Stack) => {
      const p = producer(stack, items, version);
      count(stack, 'c', 3, (scope, i) =>
        when(scope, 'w', Fn.element(p.output, i).equals('on'), (scope) => make(scope, i, p.id)),
      );
    };
    await site.deploy(build(['on', 'off', 'on'], 1));
    const { operations, inputs, kinds } = await site.deploy(build(['off', 'on', 'on'], 2));
    expect(kinds).toEqual(['held', 'full']);
    expectOrder(operations, ['-c_w_x["0"]', '-c_w_x["2"]'], ['-p'], ['+p'], ['+c_w_x["1"]', '+c_w_x["2"]']);
    expect(operations).toHaveLength(6);
    expect(inputs).toMatchObject({ 'c_w_x["1"]': 1, 'c_w_x["2"]': 2 });
  });
});
