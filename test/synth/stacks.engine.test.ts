import fs from 'node:fs';
import path from 'node:path';
import { count, Fn, forEach, Output, RawResource, RemoteState, Stack, when } from 'stagecraft';
import type { Construct } from 'stagecraft';
import { deployByManifest, synthesize, synthesizeInto, type Build } from '../support/apps';
import { mustRunEngine, onEachEngine, onEachEngineWithProviders, scratchDirectory } from '../support/engines';
import { APPLY, data, deployAndDestroy, instancesOf, late, variable } from './emit-support';

onEachEngine('several stacks', (engine) => {
  test('read attributes, variables, nulls and whole repeats of one another', () => {
    const { inputs, outputs, manifest } = deployAndDestroy(engine, (stack, app) => {
      const base = new Stack(app, 'base');
      const names = late(base, 'names', ['a/b', 'c']).as<string[]>();
      const hosts = forEach(base, 'hosts', names, (scope, name) => ({
        name,
        host: data(scope, 'host', name),
        disks: count(scope, 'disks', name.length, (scope, i) => data(scope, 'disk', `${name}:${i}`)),
      }));
      const pair = count(base, 'pair', 2, (scope, i) => data(scope, 'x', i));
      const off = when(base, 'off', variable(base, 'no', false), (scope) => data(scope, 'x', 'on'));
      const own = variable(stack, 'own', '!');

      count(stack, 'copies', hosts.length, (scope, i) => data(scope, 'x', [names.at(i), own]));
      const disks = hosts.map((host) => host.disks.map((disk) => `${disk.output}${own}`));
      forEach(stack, 'backups', disks, (scope, all) =>
        count(scope, 'of', all.length, (scope, i) => data(scope, 'x', all.at(i))),
      );
      count(stack, 'mixed', 2, (scope, i) =>
        data(
          scope,
          'x',
          pair.map((x) => x.output.plus(i)),
        ),
      );
      const value = {
        hosts: hosts.map(({ name, host, disks }, key) => [key, name, host.output, disks.length]),
        region: variable(base, 'region', 'north'),
        nulls: [variable(base, 'nothing', null), data(base, 'empty').output],
        off: off.map((x) => x.output).orElse('absent'),
      };
      new Output(stack, 'read', { value });
    });
    expect(instancesOf(inputs, 'copies_x')).toEqual({ 0: ['a/b', '!'], 1: ['c', '!'] });
    expect(instancesOf(inputs, 'backups_of_x')).toEqual({
      'a%2Fb/0': 'a/b:0!',
      'a%2Fb/1': 'a/b:1!',
      'a%2Fb/2': 'a/b:2!',
      'c/0': 'c:0!',
    });
    expect(instancesOf(inputs, 'mixed_x')).toEqual({ 0: [0, 1], 1: [1, 2] });
    expect(outputs.read).toEqual({
      hosts: { 'a/b': ['a/b', 'a/b', 'a/b', 3], c: ['c', 'c', 'c', 1] },
      region: 'north',
      nulls: [null, null],
      off: 'absent',
    });
    expect(manifest.stacks.map(({ name, stages }) => [name, stages.length])).toEqual([
      ['base', 2],
      ['main', 1],
    ]);
    expect(manifest.stacks[1]!.counts[0]!.known).toBe('upstream');
  });

  test('keep their state, and find files, beside cdk.json', () => {
    const project = scratchDirectory();
    fs.writeFileSync(path.join(project, 'note.txt'), 'hello');
    const outputs = { port: { value: 80, type: 'number' } };
    const state = { version: 4, terraform_version: '1.5.0', serial: 1, lineage: 'other', outputs, resources: [] };
    fs.writeFileSync(path.join(project, 'other.tfstate'), JSON.stringify(state));
    const build: Build = (stack, app) => {
      const other = new RemoteState(stack, 'other', { backend: { type: 'local', config: { path: 'other.tfstate' } } });
      data(stack, 'x', [Fn.file('note.txt'), other.get('port'), data(new Stack(app, 'base'), 'x').id]);
    };
    const first = deployByManifest(engine, build, {}, project);
    fs.rmSync(path.join(project, 'cdk.out'), { recursive: true });
    expect(first.inputs.x).toEqual(['hello', 80, expect.any(String)]);
    expect(deployByManifest(engine, build, {}, project).stacks).toEqual(first.stacks);
  });
});

onEachEngineWithProviders('a secret of another stack', (engine) => {
  test('is printed by neither, while what stands beside it can be a key', () => {
    const project = scratchDirectory();
    const password = (scope: Construct) =>
      new RawResource(scope, 'password', 'random_password', { length: 20, special: false });
    const { directory, manifest } = synthesizeInto(project, (stack, app) => {
      const base = new Stack(app, 'base');
      const declared = variable(base, 'declared', 'declared-secret', 'string', true);
      const single = password(base);
      const users = forEach(base, 'users', variable(base, 'names', ['ann']), password);
      const vault = forEach(base, 'vault', { key: declared }, (_, value) => value);
      const use = (scope: Construct, id: string, secret: unknown) =>
        new RawResource(scope, id, 'null_resource', { triggers: { secret } });
      use(stack, 'declared', declared);
      use(stack, 'marked', single.attr('result'));
      forEach(
        stack,
        'users',
        users.map((user) => user.attr('result')),
        (scope, secret) => use(scope, 'x', secret),
      );
      forEach(
        stack,
        'vault',
        vault.map((value) => value),
        (scope, secret) => use(scope, 'x', secret),
      );
      forEach(stack, 'sizes', [`${single.attr('length')}`], (scope) => use(scope, 'x', 'none'));
    });
    let printed = JSON.stringify(manifest);
    for (const stack of manifest.stacks) {
      mustRunEngine(engine, path.join(directory, stack.directory), ['init']);
      printed += mustRunEngine(engine, path.join(directory, stack.directory), APPLY);
    }
    const { resources } = JSON.parse(fs.readFileSync(path.join(project, 'terraform.main.tfstate'), 'utf8'));
    const secrets = resources
      .filter((one: any) => one.type === 'null_resource' && one.name !== 'sizes_x')
      .map((one: any) => one.instances[0].attributes.triggers.secret);
    expect(secrets.map((secret: string) => secret.length).sort()).toEqual([15, 15, 20, 20]);
    for (const secret of secrets) expect(printed).not.toContain(secret);
    for (const address of ['users_x["ann"]', 'vault_x["key"]', 'sizes_x["20"]']) expect(printed).toContain(address);
  });
});

test('a backend that is not local is written for its stack and for its readers', () => {
  const { json } = synthesize((stack, app) => {
    const config = { bucket: 'states', key: 'base', useLockfile: true, assumeRole: { role_arn: 'role' } };
    data(stack, 'x', data(new Stack(app, 'base', { backend: { type: 's3', config } }), 'x').id);
  });
  const config = { bucket: 'states', key: 'base', use_lockfile: true, assume_role: { role_arn: 'role' } };
  expect(json('base').terraform.backend).toEqual({ s3: config });
  expect(json().data.terraform_remote_state.stagecraft_base).toMatchObject({ backend: 's3', config });
});
