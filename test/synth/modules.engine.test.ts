import fs from 'node:fs';
import path from 'node:path';
import { App, count, Fn, forEach, Module, Output, projectPath, Provider, RawResource, Stack } from 'stagecraft';
import type { Construct } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import { deployByManifest, errorsOf, synthesize } from '../support/apps';
import { onEachEngine, onEachEngineWithProviders, scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';
import { data, deployAndDestroy, instancesOf, late } from './emit-support';

const ECHO = `
variable "inValue" {}
resource "terraform_data" "this" { input = var.inValue }
output "outValue" { value = terraform_data.this.output }
output "id" { value = terraform_data.this.id }
`;
const withEcho = () => writeFiles(scratchDirectory(), { 'modules/echo/main.tf': ECHO });
const echo = (scope: Construct, id: string, inValue: unknown, options = {}) =>
  new Module(scope, id, { source: './modules/echo', inputs: { inValue } }, options);
const out = (module: Module) => module.output<any>('outValue');

onEachEngine('a Module', (engine) => {
  test('takes and gives tokens, in repeats and across stacks, and may decide a count', () => {
    const { inputs, outputs, manifest } = deployAndDestroy(
      engine,
      (stack, app) => {
        const base = new Stack(app, 'base');
        const shared = echo(base, 'shared', '$${kept}');
        const far = count(base, 'far', 2, (scope, i) => echo(scope, 'm', i));

        const size = echo(stack, 'size', late(stack, 'two', 2));
        const counted = count(stack, 'counted', out(size), (scope, i) => {
          const module = echo(scope, 'm', i.plus(10));
          data(scope, 'x', out(module));
          return module;
        });
        const nested = forEach(stack, 'keyed', { a: 1, 'b/c': 2 }, (scope, n, key) => {
          const outer = echo(scope, 'm', key);
          return count(scope, 'in', n, (scope, i) => echo(scope, 'm', `${out(outer)}${i}`, { dependsOn: [size] }));
        });
        const value = {
          counted: counted.map(out),
          nested: nested.map((inner) => inner.map(out)),
          shared: out(echo(stack, 'reader', out(shared))),
          far: far.map(out),
        };
        new Output(stack, 'all', { value });
      },
      withEcho(),
    );
    expect(instancesOf(inputs, 'counted_x')).toEqual({ 0: 10, 1: 11 });
    expect(outputs.all).toEqual({
      counted: [10, 11],
      nested: { a: ['a0'], 'b/c': ['b/c0', 'b/c1'] },
      shared: '$${kept}',
      far: [0, 1],
    });
    expect(manifest.stacks.find(({ name }) => name === 'main')!.stages).toHaveLength(2);
  });

  test('keeps its resources when it is renamed, or moved into a repeat', () => {
    const project = withEcho();
    const first = deployByManifest(
      engine,
      (stack) => new Output(stack, 'ids', { value: ['a', 'b', 'c'].map((id) => echo(stack, id, id).output('id')) }),
      {},
      project,
    );
    const second = deployByManifest(
      engine,
      (stack) => {
        const a = echo(stack, 'a2', 'a', { movedFrom: 'a' });
        const b = echo(stack, 'b2', 'b', { movedFrom: 'module.b' });
        const movedFrom = { from: 'module.c', key: 0 };
        const c = count(stack, 'many', 1, (scope) => echo(scope, 'c', 'c', { movedFrom }));
        new Output(stack, 'ids', { value: [a.output('id'), b.output('id'), c.map((one) => one.output('id')).at(0)] });
      },
      {},
      project,
    );
    expect(second.outputs).toEqual(first.outputs);
  });
});

onEachEngineWithProviders('with providers', (engine) => {
  test('a Module is given those that it names', () => {
    const project = writeFiles(scratchDirectory(), {
      'pet/main.tf': `
        terraform {
          required_providers {
            random = { source = "hashicorp/random", configuration_aliases = [random.inner] }
          }
        }
        resource "random_pet" "this" {
          provider = random.inner
          prefix   = "pet"
        }
        output "name" { value = random_pet.this.id }`,
    });
    const { outputs } = deployAndDestroy(
      engine,
      (stack) => {
        const providers = { 'random.inner': new Provider(stack, 'r', { source: 'hashicorp/random', alias: 'outer' }) };
        const pets = count(stack, 'pets', 1, (scope) => new Module(scope, 'm', { source: './pet' }, { providers }));
        new Output(stack, 'names', { value: pets.map((pet) => pet.output('name')) });
      },
      project,
    );
    expect(outputs.names).toEqual([expect.stringMatching(/^pet-/)]);
  });

  test('paths start at cdk.json', () => {
    const project = writeFiles(scratchDirectory(), {
      'files/a.txt': 'A',
      'files/b.tftpl': 'B${n}',
      'reader/main.tf': 'variable "path" {}\noutput "text" { value = file(var.path) }',
    });
    const { outputs } = deployByManifest(
      engine,
      (stack) => {
        const content = `${Fn.file('files/a.txt')}${Fn.templatefile('./files/b.tftpl', { n: 1 })}`;
        const made = new RawResource(stack, 'made', 'local_file', { filename: 'out/made.txt', content });
        const filename = late(stack, 'name', 'out/copy.txt');
        new RawResource(stack, 'copy', 'local_file', { filename, source: made.attr('filename') });
        const reader = new Module(stack, 'reader', {
          source: './reader',
          inputs: { path: projectPath('files/a.txt') },
        });
        new Output(stack, 'text', { value: reader.output('text') });
      },
      {},
      project,
    );
    expect(outputs.text).toBe('A');
    for (const name of ['made.txt', 'copy.txt'])
      expect(fs.readFileSync(path.join(project, 'out', name), 'utf8')).toBe('AB1');
  });
});

test('simulate takes the outputs of a Module as given', () => {
  const stack = new Stack(new App(), 'main');
  const size = echo(stack, 'size', 0);
  const all = count(stack, 'all', out(size), (scope, i) => out(echo(scope, 'm', i)));
  let inner: any;
  new Output(stack, 'read', { value: all.map((one) => (inner = one)) });
  const given: any = [
    [out(size), 2],
    [inner, ({ key }: any) => `m${key}`],
  ];
  expect(simulate(stack, { given }).outputs).toEqual({ read: ['m0', 'm1'] });
});

test('a source that is not a relative path is written as it is', () => {
  const { json } = synthesize((stack) => new Module(stack, 'm', { source: 'acme/vpc/aws', version: '~> 6.0' }));
  expect(json().module.m).toMatchObject({ source: 'acme/vpc/aws', version: '~> 6.0' });
});

test.each([
  [undefined, /./],
  [{}, /no source/],
  [{ source: './a', cidr: 'x' }, /inputs/],
  [{ source: './a', inputs: { version: '1' } }, /input named "version"/],
  [{ source: './a', inputs: 'text' }, /plain object/],
  [{ source: './a', version: '1.0' }, /local module has no version/],
])('the props %j are refused', (props, message) => {
  const errors = errorsOf((stack) => new Module(stack, 'm', props as never));
  expect(errors.map((one) => one.message)).toContainEqual(expect.stringMatching(message));
});
