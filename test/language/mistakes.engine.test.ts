import { Workspace } from '../deploy/cli-support';
import { onEngine } from '../support/engines';

const STACKS = `const { forEach, StateEncryption } = require('stagecraft');
const a = new Stack(app, 'a'), b = new Stack(app, 'b');`;

// None of this depends on the engine, except that only OpenTofu encrypts.
onEngine('tofu', 'a mistake in a move between stacks', (engine) => {
  test('is refused before any state changes', async () => {
    const each = `${STACKS}\nconst keys = new Variable(a, 'keys', { type: 'list(string)', default: ['k'] }).value;
      forEach(a, 'e', keys, (scope) => new TerraformData(scope, 'x'));`;
    const site = new Workspace(engine, `${each}\nnew TerraformData(a, 'db');`);
    await site.deploy();
    const before = site.read('terraform.a.tfstate');
    const moving = (scope: string, from: string) =>
      `new TerraformData(${scope}, 'db', {}, { movedFrom: 'a:terraform_data.${from}' })`;
    for (const [line, message, ...args] of [
      [moving('b', 'dbb'), '"a" would destroy terraform_data.db.'],
      [`forEach(b, 'r', ['k'], (scope) => ${moving('scope', 'db')})`, 'it has no key'],
      [moving('b', 'e_x["k"]'), '"a" still declares that instance'],
      [`new Output(a, 'o', { value: ${moving('b', 'db')}.id })`, 'Deploy "b" first', 'a', '--exclusively'],
    ] as const) {
      site.app(`${each}\n${line};`);
      expect((await site.fail('deploy', '--auto-approve', ...args)).stderr).toContain(message);
    }
    expect([site.read('terraform.a.tfstate'), site.ids('b')]).toEqual([before, {}]);

    // "b" was deployed empty, which is no state that has vanished.
    site.app(`${STACKS}\nnew TerraformData(b, 'new');`);
    expect((await site.succeed('plan', 'b')).stderr).not.toContain('empty or gone');
  });

  test('a saved move asks again for an ephemeral variable', async () => {
    const stacks = `${STACKS}\nnew Variable(a, 'pass', { type: 'string', ephemeral: true });`;
    const site = new Workspace(engine, `${stacks}\nnew TerraformData(a, 'db');`);
    await site.deploy('a', '--var', 'pass=secret');
    site.app(`${stacks}\nnew TerraformData(b, 'db', {}, { movedFrom: 'a:terraform_data.db' });`);
    await site.succeed('plan', '--out', 'round', '--var', 'pass=secret');
    expect((await site.fail('deploy', '--plan', 'round')).stderr).toContain('"pass" is ephemeral');
    expect(site.has('round')).toBe(true);
  });
});

onEngine('tofu', 'a state that needs its fallback', (engine) => {
  const passphrase = 'a passphrase that is long enough';

  test('is written again by a saved round with no changes', async () => {
    const body = "const main = new Stack(app, 'main'); new TerraformData(main, 'x');";
    const site = new Workspace(engine, body);
    await site.deploy();
    const keyProvider = { type: 'pbkdf2', config: { passphrase, iterations: 200000, hashFunction: 'sha256' } };
    site.app(
      `${body}\nnew (require('stagecraft').StateEncryption)(main, 'e', ${JSON.stringify({ keyProvider, fallback: 'unencrypted' })});`,
    );
    await site.succeed('plan', '--out', 'round');
    await site.succeed('deploy', '--plan', 'round');
    expect(site.read('terraform.main.tfstate')).toContain('"encrypted_data"');
    await site.succeed('plan', '--detailed-exitcode');
  });

  test('is written again in a plain root', async () => {
    const site = new Workspace(engine, '');
    site.write({ 'root/main.tf': 'resource "terraform_data" "x" {}' });
    await site.deploy('--dir', 'root');
    site.write({
      'root/encryption.tf': `terraform {
        encryption {
          key_provider "pbkdf2" "k" {
            passphrase = "${passphrase}"
            iterations = 200000
            hash_function = "sha256"
          }
          method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
          method "unencrypted" "u" {}
          state {
            method = method.aes_gcm.m
            fallback { method = method.unencrypted.u }
          }
        }
      }`,
    });
    await site.deploy('--dir', 'root');
    expect(site.read('root/terraform.tfstate')).toContain('"encrypted_data"');
  });
});
