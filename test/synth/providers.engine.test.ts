import fs from 'node:fs';
import path from 'node:path';
import { Aspects, attribute, blockOf, count, DataSource, dataSource, Fn, forEach, Output, Provider } from 'stagecraft';
import { RawResource, Resource, resource, Tags, token, when } from 'stagecraft';
import type { Token } from 'stagecraft';
import { deployByManifest, synthesize } from '../support/apps';
import { onEachEngineWithProviders, scratchDirectory } from '../support/engines';
import { data, deployAndDestroy, late, variable } from './emit-support';

@resource('tls_private_key')
class PrivateKey extends Resource {
  @attribute({ sensitive: true }) readonly privateKeyPem!: Token<string>;
}

@resource('tls_cert_request', { blocks: ['subject'] })
class Request extends Resource {
  @attribute() readonly subject!: Token<{ commonName: string }[]>;
}

@resource('random_integer')
class Integer extends Resource {
  @attribute() readonly result!: Token<number>;
}

@dataSource('local_file')
class FileContent extends DataSource {
  @attribute() readonly content!: Token<string>;
}

onEachEngineWithProviders('real providers', (engine) => {
  test('take aliases, versions, waitFor, data sources in repeats, and tags', () => {
    const project = scratchDirectory();
    fs.writeFileSync(path.join(project, 'a.txt'), 'x,y');
    const { instances, outputs, manifest } = deployAndDestroy(
      engine,
      (stack) => {
        new Provider(stack, 'random', { source: 'hashicorp/random', version: '>= 3.0' });
        const two = new Integer(stack, 'two', { min: 2, max: 2 });
        const provider = new Provider(stack, 'later', { source: 'hashicorp/null', alias: 'later', waitFor: [two] });
        new RawResource(stack, 'waiting', 'null_resource', { triggers: { own: 'yes' } }, { provider });
        Aspects.of(stack).add(new Tags({ team: `t${two.result}`, own: 'no' }, { argument: 'triggers' }));

        forEach(stack, 'read', ['a'], (scope, name) => {
          const file = new FileContent(scope, 'file', { filename: `${project}/${name}.txt` });
          forEach(scope, 'words', file.content.split(','), (scope, word) => data(scope, 'x', word));
        });
        const files = count(stack, 'files', two.result, (scope, i) => {
          const file = new RawResource(scope, 'out', 'local_file', { filename: `${project}/${i}`, content: `n${i}` });
          return new FileContent(scope, 'back', { filename: file.attr('filename') });
        });
        new Output(stack, 'contents', { value: files.map((file) => file.content) });
      },
      project,
    );
    expect(manifest.stacks[0]!.stages[0]!.resources).toEqual(['random_integer.two']);
    expect(instances['null_resource.waiting'].triggers).toEqual({ team: 't2', own: 'yes' });
    expect(instances['terraform_data.read_words_x["a/y"]'].input).toBe('y');
    expect(outputs.contents).toEqual(['n0', 'n1']);
  });

  test('take nested blocks, written out or from a token', () => {
    const { instances, outputs } = deployByManifest(engine, (stack) => {
      new Provider(stack, 'tls', {
        blocks: ['proxy'],
        config: { proxy: variable(stack, 'none', [], 'list(object({ fromEnv = bool }))') },
      });
      const { privateKeyPem } = new PrivateKey(stack, 'key', { algorithm: 'ED25519' });
      const request = (id: string, subject: unknown) => new Request(stack, id, { privateKeyPem, subject });
      const names = variable(stack, 'names', ['n']).as<string[]>();
      const [yes, no] = [variable(stack, 'yes', true), variable(stack, 'no', false)];
      const optional = (id: string, on: Token<boolean>) =>
        when(stack, id, on, (scope) => data(scope, 'x', 'n')).map((x) => ({ commonName: x.output }));
      const type = 'object({ commonName = string, postalCode = optional(string) })';

      const fixed = request('static', { commonName: 'n', streetAddress: ['a'] });
      const mapped = request(
        'mapped',
        names.map((commonName) => ({ commonName })),
      );
      request('typed', variable(stack, 'list', [{ commonName: 'n' }], `list(${type})`));
      request('set', variable(stack, 'unordered', [{ commonName: 'n' }], `set(${type})`));
      request('single', variable(stack, 'one', { commonName: 'n' }, type));
      request(
        'chunked',
        Fn.chunklist(
          names.map((commonName) => ({ commonName })),
          1,
        ).at(0),
      );
      request('varied', token([{ commonName: 'n' }, { country: 'NL' }]).slice(0, variable(stack, 'end', 1)));
      request('switched', [no.ifElse({ commonName: 'other' }, null), yes.ifElse({ commonName: 'n' }, null)]);
      request(
        'late',
        late(stack, 'names', ['n']).map((commonName: unknown) => ({ commonName })),
      );
      request('secret', yes.ifElse({ commonName: variable(stack, 'hidden', 'n', 'string', true) }, null));
      request('present', optional('on', yes));
      request(
        'copied',
        mapped.subject.map((subject) => ({ commonName: subject.get('commonName') })),
      );
      blockOf(request('overridden', { commonName: 'old', country: 'NL' }))!.override(
        ['subject', 0, 'common_name'],
        'n',
      );
      request('absent', optional('off', no));
      request('unset', variable(stack, 'nothing', null, `list(${type})`));
      const many = count(
        stack,
        'many',
        1,
        (scope, i) =>
          new Request(scope, 'x', { privateKeyPem, subject: names.map((name) => ({ commonName: `${name}${i}` })) }),
      );
      const read = [
        fixed.subject.at(0).get('commonName'),
        many
          .map((x) => x.subject)
          .at(0)
          .at(0)
          .get('commonName'),
      ];
      new Output(stack, 'read', { value: read });
    });
    const requests = Object.entries(instances).filter(([address]) => address.startsWith('tls_cert_request.'));
    const {
      absent,
      unset,
      'many_x[0]': repeated,
      ...others
    } = Object.fromEntries(
      requests.map(([address, { subject }]) => [address.split('.')[1], subject.map((one: any) => one.common_name)]),
    );
    expect([absent, unset, repeated]).toEqual([[], [], ['n0']]);
    expect(Object.values(others)).toEqual(Array(13).fill(['n']));
    expect(outputs.read).toEqual(['n', 'n0']);
  });
});

// None of the providers at hand has a block inside a block.
test('a dynamic block inside another reads both items', () => {
  const { json } = synthesize((stack) => {
    const names = variable(stack, 'names', []).as<string[]>();
    const rule = names.map((name) => ({ name, match: names.map((other) => ({ pair: `${name}-${other}` })) }));
    new RawResource(stack, 'x', 'some_firewall', { rule }, { blocks: ['rule.match'] });
  });
  expect(json().resource.some_firewall.x.dynamic.rule.content).toEqual({
    name: '${block1.value.name}',
    dynamic: {
      match: { for_each: '${block1.value.match}', iterator: 'block2', content: { pair: '${block2.value.pair}' } },
    },
  });
});
