import { Workspace } from '../deploy/cli-support';
import { idsIn, startPg, type Backend } from '../state/backends';
import { onEachEngine, onEachEngineWithProviders, takingTurns, type Engine } from '../support/engines';
import { findPostgres } from '../support/toolchain';

const MORE = "const { Construct, Module, RawResource, Removed, forEach, moved, when } = require('stagecraft');";

/** As a shared library would have it: a late repeat with a claim, a module, and a block with a name of its own. */
const LIBRARY = `${MORE}
function network(scope, id) {
  const net = new Construct(scope, id);
  const vpc = new TerraformData(net, 'vpc', { input: 'a,b' });
  forEach(net, 'zone', vpc.output.split(','), (inner) => new TerraformData(inner, 'subnet', { input: vpc.id }), { max: 3 });
  new Module(net, 'dns', { source: './dns' });
  return Object.assign(net, { vpc });
}`;
const DNS = { 'dns/main.tf': 'resource "terraform_data" "record" { count = 2 }' };

const sortedIds = (site: Workspace, ...stacks: string[]) =>
  stacks
    .flatMap((stack) =>
      Object.entries(site.ids(stack)).flatMap(([name, id]) => (name.startsWith('stagecraft_') ? [] : id)),
    )
    .sort();
const actionsOf = (rounds: any[]) => [
  ...new Set(
    rounds.flatMap(({ changes }) =>
      changes.filter(({ address }: any) => !address.includes('stagecraft_')).map(({ action }: any) => action),
    ),
  ),
];

onEachEngine('a construct that moves', (engine) => {
  const test = takingTurns(engine);
  test('keeps its objects when it is renamed, put into a when, and moved to another stack', async () => {
    const stacks = "const main = new Stack(app, 'main'); const other = new Stack(app, 'other');";
    const site = new Workspace(
      engine,
      `${LIBRARY}\n${stacks}\nnetwork(main, 'vpc'); new TerraformData(main, 'flag'); new TerraformData(main, 'kept');`,
    );
    site.write(DNS);
    await site.deploy();
    const { kept, ...rest } = site.ids();
    const ids = sortedIds(site, 'main').filter((id) => id !== kept);
    const flag = "when(main, 'w', true, (scope) => moved(new TerraformData(scope, 'flag'), { from: 'flag', key: 0 }));";

    site.app(`${LIBRARY}\n${stacks}\nmoved(network(new Construct(main, 'core'), 'net'), { from: 'vpc' });\n${flag}
      new Removed(main, 'gone', { from: 'terraform_data.kept', destroy: false });`);
    expect(actionsOf((await site.deploy()).rounds).sort()).toEqual(['forget', 'move']);
    expect(site.ids()).toMatchObject({
      core_net_vpc: rest.vpc_vpc,
      stagecraft_guard_core_net_zone: rest.stagecraft_guard_vpc_zone,
    });
    expect([sortedIds(site, 'main'), site.plainPlan()]).toEqual([ids, 0]);

    site.app(`${LIBRARY}\n${stacks}\nconst net = network(other, 'net'); moved(net, { from: 'main:core/net' });\n${flag}
      new Output(main, 'vpc', { value: net.vpc.id });`);
    const before = site.read('terraform.main.tfstate');
    const planned = await site.succeed('plan', '--json');
    expect(actionsOf(JSON.parse(planned.stdout).stacks).filter((action) => action !== 'read')).toEqual(['move']);
    expect(planned.stdout).toContain(
      'main:module.core_net_dns.terraform_data.record[1] will move to other:module.net_dns.terraform_data.record[1]',
    );
    expect([site.read('terraform.main.tfstate'), site.ids('other')]).toEqual([before, {}]);
    expect((await site.fail('engine', 'main', '--', 'apply')).stderr).toContain('Objects have yet to move');

    await site.succeed('plan', '--out', 'round');
    await site.succeed('deploy', '--plan', 'round');
    expect(Object.keys(site.ids('other'))).toHaveLength(5);
    const deployed = await site.deploy();
    expect([actionsOf(deployed.rounds), deployed.outputs.main.vpc]).toEqual([[], rest.vpc_vpc]);
    expect(sortedIds(site, 'main', 'other')).toEqual(ids);
    await site.succeed('plan', '--detailed-exitcode');
  });
});

/** Kills `synth` before and after each write of a move, and runs it again. */
async function survivesKills(engine: Engine, backend?: Backend) {
  const prefix = `moves_${engine.name}_`;
  const stack = (name: string) =>
    `new Stack(app, '${name}', ${backend ? `{ backend: ${backend.declare(`'${prefix}${name}'`)} }` : '{}'})`;
  const appWith = (home: string, from?: string) =>
    `const a = ${stack('a')}, b = ${stack('b')};\nnew TerraformData(b, 'other');\nnew TerraformData(${home}, 'table', {}, ${from ? `{ movedFrom: '${from}:terraform_data.table' }` : '{}'});`;
  const site = new Workspace(engine, appWith('a'));
  site.env = { ...backend?.env };
  const idIn = async (name: string) => (backend ? idsIn(await backend.read(prefix + name)) : site.ids(name)).table;
  await site.deploy();
  const id = await idIn('a');
  const killing = (when: string) => `#!/bin/sh
push() { [ "$1 $2" = "state push" ]; }
push "$@" && [ ${when} = before ] && kill -9 $PPID && exit 1
'${engine.path}' "$@"; status=$?
push "$@" && [ ${when} = after ] && kill -9 $PPID
exit $status`;

  site.app(appWith('b', 'a'));
  // Before the first write, after it, before the second, and after that.
  for (const [when, holders] of [
    ['before', [id, undefined]],
    ['after', [id, id]],
    ['before', [id, id]],
    ['after', [undefined, id]],
  ] as const) {
    site.script('engine', killing(when));
    expect((await site.run('deploy', 'a', '--auto-approve')).status).toBeNull();
    expect([await idIn('a'), await idIn('b')]).toEqual(holders);
  }
  site.script('engine', killing('never'));
  expect((await site.deploy()).applies).toBe(0);
  expect([await idIn('a'), await idIn('b')]).toEqual([undefined, id]);
}

onEachEngine('a move between local states', (engine) => {
  const test = takingTurns(engine);
  test('survives a kill at each step', () => survivesKills(engine));

  test('finds a module by a key that the engine spells otherwise, and is not reported as "No changes"', async () => {
    const stacks = `${MORE}\nconst a = new Stack(app, 'a'), b = new Stack(app, 'b');`;
    const keys = "['मुंबई', '東京\\u3000本社']";
    const site = new Workspace(
      engine,
      `${stacks} forEach(a, 'city', ${keys}, (scope) => new Module(scope, 'dns', { source: './dns' }));`,
    );
    site.write(DNS);
    await site.deploy();
    const ids = sortedIds(site, 'a');
    site.app(`${stacks} const movedFrom = ${keys}.map((key) => ({ from: 'a:module.city_dns["' + key + '"]', key }));
      forEach(b, 'city', ${keys}, (scope) => new Module(scope, 'dns', { source: './dns' }, { movedFrom }));`);
    const { stderr } = await site.succeed('deploy', '--auto-approve');
    expect([sortedIds(site, 'a'), sortedIds(site, 'b')]).toEqual([[], ids]);
    expect(stderr.match(/No (further )?changes/g)).toEqual(['No further changes', 'No further changes']);
  });
});

const bin = findPostgres();

(bin ? describe : describe.skip)('with PostgreSQL', () => {
  let backend: Backend;
  beforeAll(async () => (backend = await startPg(bin as string)));
  afterAll(() => backend?.stop());

  onEachEngine('a move between states', (engine) => {
    const test = takingTurns(engine, 'terraform');
    test('survives a kill at each step', () => survivesKills(engine, backend));
  });
});

onEachEngineWithProviders('an object that one stack drops and another imports', (engine) => {
  const NUMBER = "'random_integer', { min: 7, max: 7 }";
  test.each([
    ['no key', `new RawResource(a, 'n', ${NUMBER});`, 'random_integer.n', { n: '7' }],
    [
      'a key that the plan and the state spell in different ways',
      `forEach(a, 'n', ['मुंबई'], (scope) => new RawResource(scope, 'x', ${NUMBER}));`,
      String.raw`random_integer.n_x["म\u0941\u0902बई"]`,
      { 'n_x[मुंबई]': '7' },
    ],
  ])('is not destroyed, with %s', async (_, declared, address, ids) => {
    const stacks = `${MORE}\nconst a = new Stack(app, 'a'), b = new Stack(app, 'b');`;
    const site = new Workspace(engine, `${stacks}\n${declared}`);
    await site.deploy();
    // The id that imports it is not the id that it has.
    site.app(`${stacks}\nnew RawResource(b, 'n', ${NUMBER}, { importId: '7,7,7' });`);
    for (const args of [['plan'], ['deploy', 'a', '--auto-approve']])
      expect((await site.fail(...args)).stderr).toContain(
        `${site.lineOf('importId')}: error: The plan of "a" would destroy ${address}, which "b" imports`,
      );
    expect(site.ids('a')).toEqual(ids);
  });
});
