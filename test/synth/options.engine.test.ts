import fs from 'node:fs';
import path from 'node:path';
import {
  blockOf,
  count,
  Fn,
  forEach,
  Output,
  raw,
  RawResource,
  self,
  TerraformData,
  token,
  Variable,
  when,
} from 'stagecraft';
import type { Construct, ResourceOptions } from 'stagecraft';
import { deployByManifest, type Build } from '../support/apps';
import { mustRunEngine, onEachEngine, runEngine } from '../support/engines';
import { APPLY, data, deployAndDestroy, deployUntilFailure, late, prepare, variable } from './emit-support';

const withOptions = (scope: Construct, id: string, options: ResourceOptions, input?: unknown) =>
  new TerraformData<any>(scope, id, { input }, options);

onEachEngine('options', (engine) => {
  test('lifecycle decides what a change does', () => {
    const { root } = prepare(engine, (stack) => {
      const v = variable(stack, 'v', 'old', 'string');
      const following = (scope: Construct, id: string, ...replaceTriggeredBy: any[]) =>
        withOptions(scope, id, { lifecycle: { replaceTriggeredBy } });
      new TerraformData(stack, 'cbd', { triggersReplace: v }, { lifecycle: { createBeforeDestroy: true } });
      new TerraformData(
        stack,
        'ignored',
        { triggersReplace: v },
        { lifecycle: { ignoreChanges: ['triggersReplace'] } },
      );
      withOptions(stack, 'all', { lifecycle: { ignoreChanges: 'all', preventDestroy: true } }, v);
      withOptions(stack, 'part', { lifecycle: { ignoreChanges: ['input["my key"]'] } }, { 'my key': v });
      const pairs = count(stack, 'c', 2, (scope, i) => {
        const source = data(scope, 'source', i.equals(1).ifElse(v, 'same'));
        following(scope, 'x', source);
        when(scope, 'w', true, (scope) => following(scope, 'x', source.output));
        forEach(scope, 'f', ['k'], (scope) => following(scope, 'x', data(scope, 'source', source.output)));
      });
      following(stack, 'any', pairs);
      when(stack, 'w', true, (scope) => {
        const source = data(scope, 'source', v);
        forEach(scope, 'f', ['k'], (scope) => following(scope, 'x', source));
      });
    });
    mustRunEngine(engine, root, APPLY);
    mustRunEngine(engine, root, ['plan', '-var=v=new', '-out=saved']);
    const changes = JSON.parse(mustRunEngine(engine, root, ['show', '-json', 'saved']))
      .resource_changes.filter((one: any) => one.change.actions[0] !== 'no-op' && !one.name.endsWith('source'))
      .map((one: any) => `${one.address.slice('terraform_data.'.length)} ${one.change.actions}`);
    const replaced = ['any', 'c_f_x["1/k"]', 'c_w_x[1]', 'c_x[1]', 'w_f_x["k"]'].map((name) => `${name} delete,create`);
    expect(changes.sort()).toEqual([...replaced, 'cbd create,delete'].sort());
    expect(runEngine(engine, root, ['plan', '-destroy']).stderr).toContain('prevent_destroy');
  });

  test('conditions and validations stop with their message', () => {
    const { errors } = deployUntilFailure(engine, (stack) => {
      const word = data(stack, 'word', 'w').output;
      count(stack, 'c', 2, (scope, i) => {
        const preconditions = [{ condition: word.equals('w').and(i.equals(0)), message: `pre ${word}${i} \${kept}` }];
        withOptions(scope, 'pre', { lifecycle: { preconditions } });
        const postconditions = [{ condition: self('output').equals('w0'), message: `post ${self('output')}` }];
        withOptions(scope, 'post', { lifecycle: { postconditions } }, `${word}${i}`);
      });
      new Output(stack, 'out', { value: 1, preconditions: [{ condition: word.equals(''), message: `out ${word}` }] });
    });
    expect(errors.map((one) => /(pre w1 \$\{kept\}|post w1|out w) $/.exec(one)?.[1]).sort()).toEqual([
      'out w',
      'post w1',
      'pre w1 ${kept}',
    ]);

    const { root } = prepare(engine, (stack) => {
      new Variable(stack, 'n', {
        type: 'number',
        validations: (n) => [{ condition: n.lessThan(3), message: `Not ${n}.` }],
      });
    });
    expect(runEngine(engine, root, ['plan', '-var=n=2']).status).toBe(0);
    expect(runEngine(engine, root, ['plan', '-var=n=4']).stderr).toContain('Not 4.');
  });

  test('provisioners run for each instance, in the order of dependsOn', () => {
    const log = (text: string, when: 'create' | 'destroy' = 'create') => ({
      type: 'local-exec',
      when,
      command: `echo ${text} >> log`,
    });
    const { root } = deployAndDestroy(engine, (stack) => {
      const first = count(stack, 'c', late(stack, 'n', 2), (scope, i) =>
        when(scope, 'w', i.equals(1), (scope) =>
          withOptions(
            scope,
            'x',
            { provisioners: [log(`+${i}${self('output')}`), log(`-${i}${self('output')}`, 'destroy')] },
            'c',
          ),
        ),
      );
      forEach(stack, 'f', ['k'], (scope, _, key) => {
        const failing = { type: 'local-exec', command: 'exit 1', onFailure: 'continue' } as const;
        withOptions(scope, 'x', {
          dependsOn: [first],
          provisioners: [failing, log(`+${key}`), log(`-${key}`, 'destroy')],
        });
      });
    });
    expect(fs.readFileSync(path.join(root, 'log'), 'utf8')).toBe('+1c\n+k\n-k\n-1c\n');
  });

  test('importId adopts an object for each instance that has one', () => {
    const { instances } = deployAndDestroy(engine, (stack) => {
      const adopt = (scope: Construct, importId: ResourceOptions['importId'], id = 'x') =>
        withOptions(scope, id, { importId });
      const word = late(stack, 'word', 'late');
      adopt(stack, 'id-${literal}', 'single');
      adopt(stack, variable(stack, 'nothing', null), 'fresh');
      adopt(stack, `id-${word}`, 'late');
      count(stack, 'c', 2, (scope, i) => adopt(scope, i.equals(0).ifElse(null, `id-${i}`)));
      when(stack, 'w', true, (scope) => adopt(scope, 'id-when'));
      forEach(stack, 'f', { 'a/b': 'v' }, (scope, value) => {
        adopt(scope, `id-${value}`);
        count(scope, 'c', word.length.minus(3), (scope, i) => adopt(scope, `id-${value}${i}`));
      });
    });
    const ids = Object.entries(instances).map(([address, { id }]) => [address.split('.')[1], id]);
    expect(Object.fromEntries(ids.filter(([, id]) => id.startsWith('id-')))).toEqual({
      single: 'id-${literal}',
      late: 'id-late',
      'c_x[1]': 'id-1',
      'w_x[0]': 'id-when',
      'f_x["a/b"]': 'id-v',
      'f_c_x["a%2Fb/0"]': 'id-v0',
    });
    expect(Object.keys(instances)).toEqual(expect.arrayContaining(['terraform_data.fresh', 'terraform_data.c_x[0]']));
  });

  test('movedFrom keeps the objects', () => {
    const key = 'a "${b}"';
    const before = deployByManifest(engine, (stack) => {
      for (const id of ['path', 'address', 'lone']) data(stack, id);
      count(stack, 'old', 2, (scope) => data(scope, 'x'));
    });
    const moved: Build = (stack) => {
      withOptions(stack, 'a', { movedFrom: 'path' });
      withOptions(stack, 'b', { movedFrom: 'terraform_data.address' });
      count(stack, 'c', 2, (scope) => withOptions(scope, 'x', { movedFrom: 'old/x' }));
      forEach(stack, 'd', [key], (scope) => withOptions(scope, 'x', { movedFrom: { from: 'lone', key } }));
    };
    const after = deployByManifest(engine, moved, {}, before.project);
    const ids = ({ instances }: typeof before) =>
      Object.values(instances)
        .map((one) => one.id)
        .sort();
    expect(ids(after)).toEqual(ids(before));
  });

  test('set, override and raw change just what they name', () => {
    const { inputs } = deployAndDestroy(engine, (stack) => {
      const edited = (id: string, input: unknown) => blockOf(data(stack, id, input))!;
      edited('set', 1).set('input', raw`upper(${variable(stack, 'v', 'a')}) # a comment`);
      const large = token(Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`k${at}`, at])));
      data(stack, 'bystander', large);
      edited('shared', large).override('input.k0', 'new');
      const map = variable(stack, 'map', { a: 1, b: { c: 2 }, list: [1, 2, 3] });
      for (const [id, input] of Object.entries({ token: map, plain: { a: 1, b: { c: 2 }, list: [1, 2, 3] } })) {
        const block = edited(id, input);
        block.override(['input', 'b', '${d}'], 3);
        block.override('input.a', undefined);
        block.override('input.missing.deeper', undefined);
        block.override('input.fresh.deeper', true);
        block.override(['input', 'list', 0], 'one');
        block.override(['input', 'list', 1], undefined);
      }
      const added = edited('added', undefined);
      added.override('input', map);
      added.override('input.b', undefined);
      blockOf(new RawResource(stack, 'meta', 'terraform_data'))!.override('lifecycle.create_before_destroy', true);
    });
    const expected = { b: { c: 2, '${d}': 3 }, fresh: { deeper: true }, list: ['one', 3] };
    expect([inputs.set, inputs.token, inputs.plain]).toEqual(['A', expected, expected]);
    expect(inputs.added).toEqual({ a: 1, list: [1, 2, 3] });
    expect(inputs.shared).toEqual({ ...inputs.bystander, k0: 'new' });
  });

  test('an output may index a later stage', () => {
    const { outputs } = deployAndDestroy(engine, (stack) => {
      const n = late(stack, 'n', 2);
      const first = count(stack, 'first', n, (scope, i) => data(scope, 'x', Fn.jsonencode(i.plus(1))));
      const last = first.map((x) => x.output).at(1);
      const second = count(stack, 'second', Fn.jsondecode<number>(last), (scope, i) => data(scope, 'x', i));
      new Output(stack, 'text', { value: `${n} ${last} ${second.map((x) => x.output).at(1)}` });
      const latest = () => second.map((x) => x.output).at(1);
      const preconditions = [{ condition: latest().equals(1), message: `Not ${latest()} of ${n}.` }];
      new Output(stack, 'checked', { value: n, preconditions });
      new Output(stack, 'ordered', { value: latest(), dependsOn: [stack.node.findChild('source_n')] });
    });
    expect(outputs).toEqual({ text: '2 2 1', checked: 2, ordered: 1 });
  });
});
