import fs from 'node:fs';
import path from 'node:path';
import { App } from 'stagecraft';
import { assertKeepsAddresses } from 'stagecraft/testing';
import { mustRunEngine, onEachEngine } from '../../support/engines';
import { project, readFiles, synth } from '../../support/project';
import { build } from './v1/main';

const V1 = readFiles(path.join(__dirname, 'v1'));
const OUTPUT = Object.fromEntries(
  Object.entries(V1).flatMap(([name, text]) =>
    name.startsWith('output/') ? [[name.replace('output/', 'cdk.out/'), text]] : [],
  ),
);
const EDITION_2 = [
  'busy_alarm[0]',
  'records_copies_copy["b/0"]',
  'records_copies_copy["b/1"]',
  'records_copies_copy["c/0"]',
  'records_copies_copy["c/1"]',
  'records_record["b"]',
  'records_record["c"]',
  'slots_slot[0]',
  'slots_slot[1]',
  'zone[]',
];

test('the saved addresses of version 1 still guard the program', () => {
  const saved = JSON.parse(V1['addresses.json']!);
  assertKeepsAddresses(build(new App(), '1'), saved);
  expect(() => assertKeepsAddresses(new App(), saved)).toThrow(/records_copies_copy.* would be destroyed/);
});

onEachEngine('what version 1 stored', (engine) => {
  const deployed = (more = {}) =>
    project({
      'cdk.json': V1['cdk.json']!,
      'main.ts': V1['main.ts']!,
      'terraform.main.tfstate': V1[`${engine.name}/main.state`]!,
      'terraform.web.tfstate': V1[`${engine.name}/web.state`]!,
      ...more,
    });
  const run = (directory: string, ...args: string[]) =>
    synth(directory, [...args, '--no-check', '--engine', engine.path]);
  const instancesIn = (directory: string) =>
    JSON.parse(fs.readFileSync(path.join(directory, 'terraform.main.tfstate'), 'utf8'))
      .resources.flatMap(({ name, instances }: any) =>
        instances.map(({ index_key: key }: any) => `${name}[${JSON.stringify(key) ?? ''}]`),
      )
      .sort();

  test('plans no change from its cdk.json and its states', () => {
    expect(run(deployed(), 'plan', '--detailed-exitcode')).toMatchObject({ status: 0 });
  });

  test('deploys from its manifest', () => {
    const directory = deployed(OUTPUT);
    expect(run(directory, 'deploy', '--auto-approve', '--app', 'cdk.out')).toMatchObject({ status: 0 });
    expect(instancesIn(directory)).toEqual(EDITION_2);
  });

  test('applies its saved round, and a deploy finishes the job', () => {
    const saved = V1[`${engine.name}/round.plan`]!;
    const directory = deployed({ ...OUTPUT, 'round.plan': saved });
    const applied = run(directory, 'deploy', '--plan', 'round.plan', '--app', 'cdk.out');
    const maker = JSON.parse(saved).content.engine.version;
    // An engine applies only the plans of its own version. CI pins Terraform to the one that made this.
    if (JSON.parse(mustRunEngine(engine, directory, ['version', '-json'])).terraform_version === maker)
      expect(applied).toMatchObject({ status: 0, stdout: expect.stringContaining('More rounds remain.') });
    else expect(applied).toMatchObject({ status: 1, stderr: expect.stringContaining(`${maker}, and this is`) });
    expect(run(directory, 'deploy', '--auto-approve', '-c', 'edition=2')).toMatchObject({ status: 0 });
    expect(instancesIn(directory)).toEqual(EDITION_2);
  });
});
