import { Stack } from 'stagecraft';
import { synthesize } from '../support/apps';
import { onEachEngine } from '../support/engines';
import { startPostgres } from '../support/postgres';
import { findPostgres } from '../support/toolchain';
import { stacksOf, Workspace } from './cli-support';

test.each([
  ['pg', {}, {}],
  ['s3', { bucket: 'b', key: 'k', useLockfile: true }, { use_lockfile: true, key: 'k', bucket: 'b' }],
  ['local', { path: 'one.tfstate' }, { path: 'one.tfstate' }],
])('two stacks with the same %s settings are refused', (type, one, other) => {
  expect(() =>
    synthesize((_, app) => {
      new Stack(app, 'one', { backend: { type, config: one } });
      new Stack(app, 'other', { backend: { type, config: other } });
    }),
  ).toThrow(/"one" and "other" have the same backend settings/);
});

const bin = findPostgres();

(bin ? describe : describe.skip)('with PostgreSQL', () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => (server = await startPostgres(bin as string)));
  afterAll(() => server?.stop());

  onEachEngine('the pg backend', (engine) => {
    function workspace(body: string) {
      const stack = `const stack = (name) => new Stack(app, name, { backend: { type: 'pg', config: { schemaName: '${engine.name}_' + name } } });`;
      const site = new Workspace(engine, stack + body);
      site.env = { PG_CONN_STR: server.url };
      return site;
    }

    test('holds a stack in each schema, and one reads the others', async () => {
      const site = workspace(`
const values = ['left', 'right'].map((name) => new TerraformData(stack(name), 'x', { input: name }).output);
new Output(stack('top'), 'both', { value: Fn.join('+', values) });`);
      expect(await site.deploy()).toMatchObject({ applies: 3, outputs: { top: { both: 'left+right' } } });
      expect(site.has('terraform.left.tfstate')).toBe(false);
      expect(
        stacksOf(await site.destroy())
          .slice(1)
          .sort(),
      ).toEqual(['left', 'right']);
    });

    test('locks out a deploy from another folder', async () => {
      const app = `new TerraformData(stack('main'), 'x', {}, gate('x'));`;
      const [one, other] = [workspace(app), workspace(app)];
      const run = one.start(['deploy', '--auto-approve']);
      await run.reaches('x');
      const refused = await other.run('deploy', '--auto-approve');
      one.write({ 'x.open': '' });
      expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('Another run holds the state') });
      expect((await run.ended).status).toBe(0);
      expect(await other.deploy()).toMatchObject({ applies: 0 });
    });
  });
});
