import { count, Fn, forEach, Module, Output, TerraformData, when } from 'stagecraft';
import type { Stack } from 'stagecraft';
import { mustRunEngine, onEachEngine, takingTurns } from '../support/engines';
import { writeFiles } from '../support/project';
import { expectOrder, make, producer, Site } from './support';

onEachEngine('a later deploy', (engine) => {
  const test = takingTurns(engine);
  test('follows a list that grows, loses a middle key and empties, and leaves the other instances alone', async () => {
    const site = new Site(engine);
    const deploy = (items: string[]) =>
      site.deploy((stack) => {
        const all = forEach(stack, 'c', producer(stack, items).output, (scope, item) => make(scope, item, item));
        new Output(stack, 'n', { value: all.length });
      });
    const first = await deploy(['a', 'b']);
    expect(first.kinds).toEqual(['targeted', 'full']);
    expect((await deploy(['a', 'b'])).kinds).toEqual([]);
    expect((await deploy(['a', 'b', 'c'])).operations).toEqual(['~p', '+c_x["c"]']);
    const shrunk = await deploy(['a', 'c']);
    expect(shrunk.operations).toEqual(['~p', '-c_x["b"]']);
    expect(shrunk.ids['c_x["a"]']).toBe(first.ids['c_x["a"]']);
    expect(await deploy([])).toMatchObject({ outputs: { n: 0 }, inputs: { p: [] } });
  });

  describe.each([false, true])('with create_before_destroy %s', (createBeforeDestroy) => {
    const lifecycle = { createBeforeDestroy };
    const counted = (items: string[], version: number) => (stack: Stack) => {
      const p = producer(stack, items, version, { lifecycle });
      count(stack, 'c', p.output.length, (scope, i) => make(scope, p.output.at(i), p.id, { lifecycle }));
    };

    test('replaces a producer in the order of a plain plan, while its list grows and shrinks', async () => {
      const site = new Site(engine);
      await site.deploy(counted(['a', 'b'], 1));
      const grown = await site.deploy(counted(['a', 'b', 'c'], 2));
      const [olds, news] = [
        ['-c_x[0]', '-c_x[1]'],
        ['+c_x[0]', '+c_x[1]'],
      ];
      expect(grown.kinds).toEqual(['held', 'full']);
      if (createBeforeDestroy) expectOrder(grown.operations, ['+p'], olds, ['-p']);
      else expectOrder(grown.operations, olds, ['-p'], ['+p'], news);
      expect(grown.inputs).toMatchObject({ 'c_x[0]': 'a', 'c_x[1]': 'b', 'c_x[2]': 'c' });

      const shrunk = await site.deploy(counted(['z'], 3));
      expectOrder(shrunk.operations, [...olds, '-c_x[2]'], ['-p']);
      expect(shrunk.kinds).toEqual(['held', 'full']);
      expect(shrunk.operations).not.toContain('+c_x[1]');
      expect(shrunk.inputs).toEqual({ p: ['z'], 'c_x[0]': 'z' });
    });

    test('replaces one that is tainted, or named with --replace, once', async () => {
      const site = new Site(engine);
      await site.deploy(counted(['a'], 1));
      mustRunEngine(engine, site.directory, ['taint', 'terraform_data.p']);
      for (const options of [{}, { replace: ['terraform_data.p'] }]) {
        const { operations } = await site.deploy(counted(['a'], 1), options);
        expect(operations).toEqual(
          createBeforeDestroy ? ['+p', '+c_x[0]', '-c_x[0]', '-p'] : ['-c_x[0]', '-p', '+p', '+c_x[0]'],
        );
      }
    });

    test.each(['plain', 'hashed', 'cut'] as const)(
      'deletes an instance keyed by a %s id before that object',
      async (form) => {
        const site = new Site(engine);
        const build = (version: number) => (stack: Stack) => {
          const keys = [producer(stack, [], version, { lifecycle }), new TerraformData(stack, 'q')].map(
            ({ id }) => ({ plain: id, hashed: Fn.md5(id), cut: Fn.substr(id, 0, 8) })[form],
          );
          forEach(stack, 'c', keys, (scope, key) => make(scope, key));
        };
        const before = await site.deploy(build(1));
        const after = await site.deploy(build(2));
        const [gone] = Object.keys(before.ids).filter((address) => !(address in after.ids));
        expectOrder(after.operations, [`-${gone}`], ['-p']);
        expect(after.operations).toHaveLength(4);
      },
    );
  });

  describe('after a held round under create_before_destroy', () => {
    const lifecycle = { createBeforeDestroy: true };
    const build = (items: string[], version: number) => (stack: Stack) => {
      const p = producer(stack, items, version, { lifecycle });
      const gateway = new TerraformData(stack, `gateway${version}`);
      forEach(stack, 'c', p.output, (scope, item) => {
        const { id } = make(scope, item, [p.id, gateway.id], { lifecycle });
        new TerraformData(scope, 'user', { triggersReplace: id }, { lifecycle });
      });
    };

    test('deletes deposed objects after their users, and before a replaced or removed object that they use', async () => {
      const site = new Site(engine);
      await site.deploy(build(['a', 'b'], 1));
      const { warnings, kinds, operations } = await site.deploy(build(['a'], 2));
      expect(kinds).toEqual(['held', 'full']);
      expectOrder(operations, ['-c_user["a"]', '-c_user["b"]'], ['-c_x["a"]', '-c_x["b"]'], ['-p', '-gateway1']);
      expect(warnings).toEqual([]);
    });

    test('keeps them through another early round, if the deploy is abandoned and edited again', async () => {
      const site = new Site(engine);
      await site.deploy(build(['a', 'b'], 1));
      const abandoned = await site.loop(build(['a'], 2));
      await abandoned.apply((await abandoned.next())!);
      const { applies, inputs } = await site.deploy(build(['a', 'b'], 3));
      expect(applies[0]!.operations).toEqual(['+p']);
      expectOrder(applies[1]!.operations, ['-c_x["a"]', '-c_x["b"]'], ['-p']);
      expect(inputs).toMatchObject({ 'c_x["a"]': 'a', 'c_x["b"]': 'b' });
    });
  });

  test('deletes a deposed object before a removed one that only it used', async () => {
    const site = new Site(engine);
    const build = (version: number) => (stack: Stack) => {
      const { id } = new TerraformData(stack, `gateway${version}`);
      const lifecycle = { createBeforeDestroy: true };
      const p = new TerraformData(stack, 'p', { input: Fn.tolist(['a']), triggersReplace: id }, { lifecycle });
      forEach(stack, 'c', p.output, (scope) => make(scope, p.id));
    };
    await site.deploy(build(1));
    const { operations, warnings } = await site.deploy(build(2));
    expect(operations).toEqual(['+gateway2', '+p', '~c_x["a"]', '-p', '-gateway1']);
    expect(warnings).toEqual([]);
  });

  test('keeps the instances that a replaced producer does not touch', async () => {
    const site = new Site(engine);
    const build = (items: string[], version: number) => (stack: Stack) => {
      const p = producer(stack, items, version);
      forEach(stack, 'c', p.output, (scope, item) => make(scope, item, item));
      when(stack, 'w', p.output.length.greaterThan(1), (scope) => make(scope, 1));
      new TerraformData(stack, 'bystander', { input: version, triggersReplace: version });
    };
    const before = await site.deploy(build(['a', '${b}/%'], 1));
    const after = await site.deploy(build(['${b}/%', 'c'], 2));
    expect(after.kinds).toEqual(['targeted', 'full']);
    expect(Object.keys(after.ids).filter((address) => after.ids[address] === before.ids[address])).toEqual([
      'c_x["$${b}/%"]',
      'w_x[0]',
    ]);
    expectOrder(after.operations, ['+p'], ['-bystander']);
    expect(after.warnings).toMatchObject([
      { details: [expect.stringContaining('terraform_data.p is used by terraform_data.c_x')] },
    ]);
  });

  test('keeps an instance whose key an id only selects', async () => {
    const site = new Site(engine);
    const build = (version: number) => (stack: Stack) => {
      const { id } = producer(stack, [], version);
      forEach(stack, 'c', id.length.greaterThan(3).ifElse('a,b', 'a').split(','), (scope, key) => make(scope, key));
    };
    await site.deploy(build(1));
    expect((await site.deploy(build(2))).operations).toEqual(['-p', '+p']);
  });

  test('deletes the children of a renamed outer key before their parent', async () => {
    const site = new Site(engine);
    const build = (teams: Record<string, string[]>) => (stack: Stack) =>
      forEach(stack, 't', teams, (scope, members) => {
        const team = make(scope, Fn.tolist(members));
        forEach(scope, 'm', team.output as any, (scope, member) => make(scope, member, team.id), { max: 5 });
      });
    const before = await site.deploy(build({ old: ['a', 'b'], kept: ['a'] }));
    const after = await site.deploy(build({ new: ['a', 'b'], kept: ['a'] }));
    expectOrder(after.operations, ['-t_m_x["old/a"]', '-t_m_x["old/b"]'], ['-t_x["old"]']);
    expectOrder(after.operations, ['+t_x["new"]'], ['+t_m_x["new/a"]', '+t_m_x["new/b"]']);
    expect(after.ids['t_m_x["kept/a"]']).toBe(before.ids['t_m_x["kept/a"]']);
  });

  test('keeps the instances of later counts while a key of the first is swapped', async () => {
    const site = new Site(engine);
    const build = (items: string[]) => (stack: Stack) => {
      const first = forEach(stack, 'a', producer(stack, items).output, (scope, item) => make(scope, item));
      const names = first
        .map(({ output }) => output)
        .values()
        .distinct();
      const second = count(stack, 'b', names.length, (scope) => make(scope, 'kept'));
      count(stack, 'c', second.map(({ id }) => id).distinct().length, (scope, i) => make(scope, names.at(i)));
    };
    await site.deploy(build(['x', 'y']));
    const { operations, inputs } = await site.deploy(build(['x', 'z']));
    expect(operations.toSorted()).toEqual(['+a_x["z"]', '-a_x["y"]', '~c_x[1]', '~p']);
    expect(inputs['c_x[1]']).toBe('z');
  });

  test.each(['resources', 'modules'])(
    'never takes a held table, which lacks the new keys, for the number of %s',
    async (what) => {
      const site = new Site(engine);
      writeFiles(site.project, { 'm/main.tf': 'resource "terraform_data" "b_x" {}' });
      const build = (version: number) => (stack: Stack) => {
        const ids = [producer(stack, [], version).id, new TerraformData(stack, 'q').id];
        const byId = forEach(stack, 'a', Fn.compact(ids), (scope, id) => make(scope, id));
        count(stack, 'b', byId.length, (scope) =>
          what === 'modules' ? new Module(scope, 'x', { source: './m' }) : make(scope, 'kept'),
        );
      };
      await site.deploy(build(1));
      const { operations } = await site.deploy(build(2));
      expect(operations.filter((operation) => operation.includes('b_x'))).toEqual([]);
    },
  );

  test('moves a waiting block and a bystander, and keeps their ids', async () => {
    const site = new Site(engine);
    const before = await site.deploy((stack) => {
      forEach(stack, 'old', producer(stack, ['a']).output, (scope, item) => make(scope, item));
      new TerraformData(stack, 'one');
    });
    const after = await site.deploy((stack) => {
      forEach(stack, 'new', producer(stack, ['a', 'b']).output, (scope, item) =>
        make(scope, item, undefined, { movedFrom: 'old/x' }),
      );
      new TerraformData(stack, 'two', {}, { movedFrom: 'one' });
    });
    expect(after.operations).toEqual(['~p', '+new_x["b"]']);
    expect([after.ids['new_x["a"]'], after.ids.two]).toEqual([before.ids['old_x["a"]'], before.ids.one]);
  });

  test('deletes the users of a producer that is both moved and replaced before it', async () => {
    const site = new Site(engine);
    const build = (name: string, options?: { movedFrom: string }) => (stack: Stack) => {
      const p = new TerraformData(stack, name, { input: Fn.tolist(['a']), triggersReplace: name }, options);
      forEach(stack, 'c', p.output, (scope, item) => make(scope, item, p.id));
    };
    await site.deploy(build('old'));
    const { operations } = await site.deploy(build('new', { movedFrom: 'old' }));
    expect(operations).toEqual(['-c_x["a"]', '-new', '+new', '+c_x["a"]']);
  });

  test.each([1, 2])(
    'keeps a removed resource until the waiting block has let go of it, with producer version %i',
    async (version) => {
      const site = new Site(engine);
      const build = (gateway: string, items: string[], p: number) => (stack: Stack) => {
        const { id } = new TerraformData(stack, gateway);
        forEach(stack, 'route', producer(stack, items, p).output, (scope) => make(scope, id, id));
      };
      await site.deploy(build('old', ['a', 'b'], 1));
      const { operations } = await site.deploy(build('new', ['b', 'c'], version));
      expectOrder(operations, ['-route_x["a"]', '-route_x["b"]'], ['-old']);
    },
  );

  test('stops at a producer that is replaced at every plan', async () => {
    const deploying = new Site(engine).deploy((stack) => {
      const p = new TerraformData(stack, 'p', { input: Fn.tolist(['a']), triggersReplace: Fn.timestamp() });
      count(stack, 'c', p.output.length, (scope) => make(scope, 1));
    });
    await expect(deploying).rejects.toThrow(
      /test\.ts:\d+.*terraform_data\.c_x.*terraform_data\.p is changed or replaced again at every plan/,
    );
  });

  test('warns before it deletes on an unchecked claim, and creates nothing on a false one', async () => {
    const site = new Site(engine);
    const build = (items: string[], length: number) => (stack: Stack) => {
      const first = count(stack, 'c', producer(stack, items).output.assume({ length }).length, (scope) =>
        make(scope, 1),
      );
      count(stack, 'd', first.length, (scope) => make(scope, 1));
    };
    await expect(site.deploy(build(['a', 'b'], 3))).rejects.toThrow(/assume\(\{ length: 3 \}\) is false/);
    expect(Object.keys(site.observe().ids)).toEqual(['p']);
    expect((await site.deploy(build(['a', 'b'], 2))).warnings).toEqual([]);
    const { warnings } = await site.deploy(build(['a'], 1));
    expect(warnings.map(({ message }) => /deletes (\S+) because of an assume/.exec(message)?.[1])).toEqual([
      'terraform_data.c_x[1]',
      'terraform_data.d_x[1]',
    ]);
  });
});
