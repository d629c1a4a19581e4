import { blockOf, RawResource, TerraformData } from 'stagecraft';
import { synthesize } from '../support/apps';
import { variable } from './emit-support';

test.each([1, 200, 201, 450])('%i blocks of each of two types come out as JSON.stringify would write them', (size) => {
  const { configurations } = synthesize((stack) => {
    for (let i = 0; i < size; i++) {
      new TerraformData(stack, `r${i}`, { input: { text: '{\n}', list: [[]] } });
      new RawResource(stack, `n${i}`, 'null_resource');
    }
  });
  const text = configurations.get('main')!;
  const { resource } = JSON.parse(text);
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), undefined, 2)}\n`);
  expect(Object.values(resource).map((blocks) => Object.keys(blocks!).length)).toEqual([size, size]);
});

test('a constant that many undeclared nested blocks share stays written out, since a block cannot be a local', () => {
  const action = { allow: { header: 'x', status: 200, log: true } };
  const rule = Array.from({ length: 300 }, (_, priority) => ({ priority, action }));
  const { json } = synthesize((stack) => new RawResource(stack, 'x', 'some_firewall', { rule }));
  expect(json().resource.some_firewall.x.rule).toEqual(rule);
});

test('an override reaches into written-out blocks, dynamic blocks and meta-arguments', () => {
  const { json } = synthesize((stack) => {
    const route = variable(stack, 'routes', [], 'list(object({ to = string }))');
    const args = { rule: [{ port: 1 }, { port: 2 }, { port: 3 }], route };
    const block = blockOf(new RawResource(stack, 'x', 'some_firewall', args, { blocks: ['rule', 'route'] }))!;
    block.override('rule.log', true);
    block.override('rule.1.port', 20);
    block.override(['rule', 2], undefined);
    block.override('route.via', 'gateway');
    block.override('timeouts.create', '10m');
    block.override('lifecycle.prevent_destroy', true);
  });
  expect(json().resource.some_firewall.x).toEqual({
    '//': expect.any(String),
    rule: [
      { port: 1, log: true },
      { port: 20, log: true },
    ],
    dynamic: {
      route: {
        for_each: expect.any(String),
        iterator: 'block1',
        content: { to: '${block1.value.to}', via: 'gateway' },
      },
    },
    timeouts: { create: '10m' },
    lifecycle: { prevent_destroy: true },
  });
});
