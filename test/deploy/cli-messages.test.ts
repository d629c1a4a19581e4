import fs from 'node:fs';
import { twoStages, Workspace } from './cli-support';

const APP = `${twoStages()}\nnew Variable(new Stack(app, 'last'), 'region', { type: 'string' });`;

function withEngineVersion(version: string) {
  const site = new Workspace({ name: 'tofu', path: 'unused' }, APP);
  site.script('engine', `#!/bin/sh\necho "$*" >> '${site.file('calls')}'\necho '${version}'`);
  return site;
}

async function expectRefusal(site: Workspace, args: string[], message: RegExp) {
  const { status, stdout, stderr } = await site.run(...args);
  expect(stderr).toMatch(message);
  expect(stderr.trim()).toMatch(/^.*error: .*\n {2}fix: .*$/);
  expect([status, stdout, site.takeCalls()]).toEqual([1, '', []]);
}

test.each([
  ['a missing engine', ['deploy', '--engine', './absent'], /not installed[^]*Give tofu for OpenTofu/],
  ['an unknown stack', ['destroy', 'mian'], /no stack "mian"[^]*main, last/],
  ['a missing variable', ['deploy'], /^app\.js:\d+: .*"region"[^]*TF_VAR_region/],
  ['a variable that the file lacks', ['deploy', '--var-file', 'a.tfvars'], /^app\.js:\d+: .*"region"[^]*--var region=/],
  ['a variable that the JSON file lacks', ['deploy', '--var-file', 'a.tfvars.json'], /"region" of "last" has no value/],
  ['a missing variable file', ['deploy', '--var-file', 'absent.tfvars'], /absent\.tfvars does not exist/],
  ['one state for all stacks', ['deploy', '--backend-config', 'path=one.tfstate'], /share one state/],
])('%s gets one paragraph, before any stack is touched', async (_, args, message) => {
  const site = withEngineVersion('OpenTofu v1.11.0');
  site.write({ 'a.tfvars': '# region = "a"\ntags = {\n  region = "b"\n}\n', 'a.tfvars.json': '{}' });
  await expectRefusal(site, args, message);
});

test.each(['OpenTofu v1.6.2', 'Terraform v1.5.7'])('%s is too old', async (version) => {
  await expectRefusal(withEngineVersion(version), ['deploy'], /too old[^]*Upgrade it to 1\.8/);
});

describe('behind a version manager', () => {
  function managed() {
    const site = withEngineVersion('unused');
    site.script('engine', '#!/bin/sh\ncat .pinned 2>/dev/null || { echo "No version is set here." >&2; exit 126; }');
    site.write({ '.pinned': 'OpenTofu v1.6.2', 'old/.pinned': 'Terraform v1.7.5', 'old/a.tf': '', 'bare/a.tf': '' });
    fs.mkdirSync(site.file('bin'));
    fs.renameSync(site.file('engine'), site.file('bin/tofu'));
    site.env = { STAGECRAFT_ENGINE: site.file('bin/tofu') };
    return site;
  }

  test("the version is that of the app's folder, or of the root", async () => {
    await expectRefusal(managed(), ['deploy'], /OpenTofu 1\.6\.2, .* too old/);
    await expectRefusal(managed(), ['deploy', '--dir', 'old'], /Terraform 1\.7\.5, .* too old/);
  });

  test('its own complaint is shown', async () => {
    const { status, stderr } = await managed().run('deploy', '--dir', 'bare');
    expect(stderr).toMatch(/does not report a version[^]*No version is set here\./);
    expect(status).toBe(1);
  });
});

test('a manifest from a newer version is refused', async () => {
  const site = withEngineVersion('OpenTofu v1.11.0');
  site.write({
    'newer.js': `require('./app.js');
const fs = require('node:fs');
const file = require('node:path').join(process.env.STAGECRAFT_HANDOVER, 'assembly.json');
const assembly = JSON.parse(fs.readFileSync(file, 'utf8'));
assembly.manifest.version += 1;
fs.writeFileSync(file, JSON.stringify(assembly));`,
  });
  await expectRefusal(site, ['deploy', '--app', 'newer.js'], /manifest has version \d+[^]*Upgrade the stagecraft/);
});
