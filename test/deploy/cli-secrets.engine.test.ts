import { onEachEngine } from '../support/engines';
import { Workspace } from './cli-support';

const app = (version: string) => `
const main = new Stack(app, 'main');
const secret = (id, props) => new Variable(main, id, { type: 'string', sensitive: true, ...props }).value;
const secrets = [secret('flag'), secret('file'), secret('json'), secret('env'), secret('lines'),
  secret('preset', { default: 'hush-preset-${version}' }), secret('list', { type: 'list(string)' }).at(0)];
secrets.forEach((input, at) => {
  const holder = new TerraformData(main, 'holder' + at, { input });
  new TerraformData(main, 'reader' + at, { input: { copy: holder.output }, triggersReplace: holder.output });
});
new TerraformData(main, 'nested', { input: { secrets } });
new TerraformData(main, 'loud', { triggersReplace: '${version}' }, sh('cat echoed; ls -ld .stagecraft/run-* > mode; ps -o args= -p $(ls .stagecraft | tr -c 0-9@ " " | cut -d@ -f1) > arguments'));
new Output(main, 'password', { value: secrets[0], sensitive: true });`;

onEachEngine('a sensitive value', (engine) => {
  test('is never shown or passed as an argument, as it is created, rotated and destroyed', async () => {
    const site = new Workspace(engine, '');
    const run = async (command: string, version: string) => {
      site.app(app(version));
      site.env = { TF_VAR_env: `hush-env-${version}` };
      site.write({
        'a.tfvars': `file = "hush-file-${version}"\nlines = <<-END\n  hush-one-${version}\n  hush-two-${version}\n  END\n`,
        'b.tfvars.json': JSON.stringify({ json: `hush-json-${version}` }),
        // What a provider's message may repeat, without the mark.
        echoed: ['flag', 'file', 'json', 'env', 'one', 'two', 'preset', 'list']
          .map((way) => `hush-${way}-${version}\n`)
          .join(''),
      });
      const given = ['--var', `flag=hush-flag-${version}`, '--var', `list=["hush-list-${version}"]`];
      const files = ['--var-file', 'a.tfvars', '--var-file', 'b.tfvars.json'];
      const { stdout, stderr } = await site.succeed(command, '--auto-approve', ...given, ...files);
      expect(stdout).toContain('(sensitive value)');
      expect(stdout + stderr + site.read('calls') + site.read('arguments')).not.toContain('hush');
      expect(site.read('mode')).toMatch(/^drwx------/);
      expect(site.has('.stagecraft')).toBe(false);
    };
    await run('deploy', 'old');
    await run('deploy', 'new');
    expect(JSON.parse((await site.succeed('output', '--json')).stdout)).toEqual({
      outputs: { main: { password: '(sensitive value)' } },
      withheld: { main: ['password'] },
    });
    await run('destroy', 'other');
  });
});
