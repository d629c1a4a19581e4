import fs from 'node:fs';
import path from 'node:path';
import { describeLocation, locate } from '../../lib/deploy/state/backend';
import { credentialsIn, withoutCredentialsIn } from '../../lib/deploy/state/credentials';
import { Environment } from '../../lib/deploy/state/environment';
import { KnownStates, type KnownState } from '../../lib/deploy/state/known-states';
import { select } from '../../lib/deploy/workspace/order';
import type { Unit } from '../../lib/deploy/workspace/unit';
import { scratchDirectory } from '../support/engines';

const at = (type: string, settings: Record<string, unknown>, workspace = 'default') =>
  locate({ type, settings }, workspace);
const s3 = (key: string, bucket = 'b') => at('s3', { bucket, key });

test.each([
  ['s3', { bucket: 'b', key: 'k', region: 'r', access_key: 'hush1', secret_key: 'hush2' }, 's3 (bucket b, key k)'],
  ['s3', { key: 'k', assume_role_with_web_identity: { web_identity_token: 'hush' } }, 's3 (key k)'],
  ['pg', { conn_str: 'postgres://me:hush@db:5432/app?sslmode=disable' }, 'pg (conn_str db:5432/app)'],
  ['pg', { conn_str: "user=me password='hush word' host=db dbname=app" }, 'pg (conn_str dbname=app host=db)'],
  ['http', { address: 'https://me:hush@a.example/s?sig=hush2&v=1' }, 'http (address https://me:@a.example/s?sig=&v=1)'],
  [
    'http',
    { address: 'https://hush@a.example/s?key=dev&auth=hush' },
    'http (address https://@a.example/s?key=dev&auth=)',
  ],
  ['kubernetes', { secret_suffix: 'net', token: 'hush' }, 'kubernetes (secret_suffix net)'],
  [
    'remote',
    { organization: 'o', workspaces: [{ name: 'w' }], token: 'hush' },
    'remote (organization o, workspaces name=w)',
  ],
  ['future', { place: 'p', api_token: 'hush' }, 'future (place p)'],
])('a %s state is named by where it is, and stored with no credential', (type, settings, description) => {
  expect(describeLocation(at(type, settings))).toBe(description);
  const stored = withoutCredentialsIn(settings);
  expect(JSON.stringify(stored)).not.toContain('hush');
  expect(describeLocation(at(type, stored))).toBe(description);
  expect(credentialsIn(settings).join()).toContain('hush');
});

test('a setting about a credential is none', () => {
  const settings = { skip_credentials_validation: 'false', shared_credentials_files: ['a/b'], key: 'key=1' };
  expect([credentialsIn(settings), withoutCredentialsIn(settings)]).toEqual([[], settings]);
});

describe('an earlier state', () => {
  interface Run {
    location: ReturnType<typeof at>;
    context?: Record<string, string>;
    env?: Record<string, string>;
    library?: Record<string, string>;
    chosen?: string[];
  }

  function isOfThisEnvironment(earlier: Run[], now: Run) {
    const during = <Result>(
      { location, context = {}, env = {}, library = {} }: Run,
      work: (one: Environment) => Result,
    ) => {
      const inputs = (kind: 'context' | 'env', values: Record<string, string>, isDirect = true) =>
        Object.entries(values).map(([name, value]) => ({ kind, name, value, isDirect }));
      const all = [...inputs('context', context), ...inputs('env', env), ...inputs('env', library, false)];
      return work(new Environment(all, [{ stack: 'net', location }]));
    };
    let usedWith: KnownState['usedWith'];
    for (const run of earlier)
      usedWith = during(run, (one) => one.usage({ stack: 'net', ...run }, run.chosen ?? [], usedWith));
    const [stack, { location }] = ['net', earlier[0]!];
    const selection = { workspace: now.location.workspace, backend: now.location, chosen: now.chosen ?? [] };
    return during(now, (one) => one.includes({ stack, status: 'deployed', location, usedWith }, selection));
  }

  const [dev, prod] = [{ location: s3('dev/net') }, { location: s3('prod/net') }];
  test.each<[string, Run[], Run]>([
    ['the context', [{ ...dev, context: { env: 'dev' } }], { ...prod, context: { env: 'prod' } }],
    ['a context that has a default', [dev, { ...dev, context: { env: 'dev' } }], { ...prod, context: { env: 'prod' } }],
    ['a flag', [dev], { ...prod, chosen: ['key'] }],
    ['a flag that is now left out', [{ ...prod, chosen: ['key'] }], dev],
    ['the workspace', [dev], { location: at('s3', dev.location.settings, 'pr') }],
    ['an environment variable', [dev], { ...prod, env: { STAGE: 'prod' } }],
    ['a variable that no name shows', [dev], { ...prod, env: { STAGE: 'production' } }],
    ['a variable, and the code too', [dev], { location: s3('new/prod/net'), env: { STAGE: 'prod' } }],
    ['a variable that a library reads', [dev], { ...prod, library: { STAGE: 'prod' } }],
    ['an environment variable that is now unset', [{ ...prod, env: { STAGE: 'prod' } }], dev],
  ])('is of another environment if %s differs', (_, earlier, now) =>
    expect(isOfThisEnvironment(earlier, now)).toBe(false),
  );

  test.each<[string, Run[], Run]>([
    ['a default is spelled out', [dev], { location: s3('new/dev'), context: { env: 'dev' } }],
    ['a default is left unsaid', [{ ...dev, env: { STAGE: 'dev' } }], { location: s3('new/dev') }],
    ['a password differs', [{ ...dev, env: { DB_PW: 'dev' } }], { ...prod, library: { CI: 'true' } }],
    ['nothing else differs', [dev], { location: s3('new/net') }],
    [
      'the context differs at every deploy',
      ['1', '2'].map((tag) => ({ ...dev, context: { tag } })),
      { ...prod, context: { tag: '4' } },
    ],
    ['a flag gives the same bucket', [{ ...dev, chosen: ['bucket'] }], { location: s3('new'), chosen: ['bucket'] }],
    ['the backend is of another type', [{ location: at('pg', {}) }], { ...dev, chosen: ['key'] }],
  ])('was left behind if %s', (_, earlier, now) => expect(isOfThisEnvironment(earlier, now)).toBe(true));
});

describe('the list of states', () => {
  const listIn = (home: string) => new KnownStates(path.join(home, 'cdk.states.json'), home);

  test('opens in another checkout, with a byte order mark and other line ends', () => {
    const [here, there] = [scratchDirectory(), scratchDirectory()];
    const location = (home: string) => at('local', { path: path.join(home, 'a'), workspace_dir: path.join(home, 'd') });
    listIn(here).put({ stack: 'net', status: 'deployed', location: location(here) });
    const text = fs.readFileSync(path.join(here, 'cdk.states.json'), 'utf8');
    fs.writeFileSync(path.join(there, 'cdk.states.json'), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect(listIn(there).at(location(there))).toMatchObject({ stack: 'net' });
  });

  test.each([
    ['<<<<<<< HEAD\n{}', /merge conflict/],
    ['{"version":2}', /newer version/],
  ])('is refused as %j', (text, message) => {
    const home = scratchDirectory();
    fs.writeFileSync(path.join(home, 'cdk.states.json'), text);
    expect(() => listIn(home)).toThrow(message);
  });
});

test.each([
  [['dev*'], ['dev_net', 'dev_web']],
  [
    ['*_net', 'dev/net'],
    ['dev_net', 'prod_net'],
  ],
  [['a.?'], ['a.b']],
])('%j selects %j', (patterns, names) => {
  const units = ['dev_net', 'dev_web', 'prod_net', 'a.b', 'axb'].map((name) => ({ name }) as Unit);
  expect(select(units, patterns).map(({ name }) => name)).toEqual(names);
  expect(() => select(units, [...patterns, 'stage*'])).toThrow('No stack matches "stage*"');
});
