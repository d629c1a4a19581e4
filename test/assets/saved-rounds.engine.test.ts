import fs from 'node:fs';
import { Workspace } from '../deploy/cli-support';
import { onEachEngine } from '../support/engines';

/** The provisioner runs in the engine's own folder, and leaves what it finds there in the project. */
const APP = `const { Asset, projectPath } = require('stagecraft');
const main = new Stack(app, 'main');
const tool = new Asset(main, 'tool', { path: 'tool' });
const zip = new Asset(app, 'zip', { path: 'tool', zip: true });
new Asset(app, 'unused', { path: 'unused.txt' });
const command = \`\${tool.path}/run > \${projectPath('seen')}; cp \${zip.path} \${projectPath('seen.zip')}\`;
new TerraformData(main, 'user', { input: zip.hash }, { provisioners: [{ type: 'local-exec', command }] });`;

onEachEngine('a saved round', (engine) => {
  test('applies the planned assets in a checkout where one source has changed and another is gone', async () => {
    const checkout = (says: string) => {
      const workspace = new Workspace(engine, APP);
      workspace.write({ 'tool/empty': '' });
      workspace.script('tool/run', `#!/bin/sh\necho ${says}`);
      return workspace;
    };
    const planner = checkout('planned');
    planner.write({ 'unused.txt': 'no stack needs this' });
    await planner.succeed('plan', '--out', 'round');
    const saved = fs.readFileSync(planner.file('round'));
    expect(saved.includes('no stack needs this')).toBe(false);
    const zip = fs.readdirSync(planner.file('cdk.out/assets')).find((name) => name.endsWith('.zip'));

    const deployer = checkout('edited');
    const flipped = Buffer.concat([saved.subarray(0, -1), Buffer.from('!')]);
    for (const damaged of [saved.subarray(0, -1), flipped]) {
      fs.writeFileSync(deployer.file('round'), damaged);
      expect((await deployer.fail('deploy', '--plan', 'round')).stderr).toContain('is damaged');
    }
    fs.writeFileSync(deployer.file('round'), saved);
    await deployer.succeed('deploy', '--plan', 'round');
    expect(deployer.read('seen')).toBe('planned\n');
    expect(fs.readFileSync(deployer.file('seen.zip'))).toEqual(fs.readFileSync(planner.file(`cdk.out/assets/${zip}`)));
    expect(deployer.plainPlan()).toBe(0);
  });
});
