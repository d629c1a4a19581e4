import { Workspace } from '../deploy/cli-support';
import { onEachEngine } from '../support/engines';
import { idsIn, serve } from './backends';

/** As much of the API of HCP Terraform as the engines need to keep one workspace's state. */
async function startService() {
  const service = { mode: 'remote', state: '', runs: 0 };
  const server = await serve(({ url = '', method }, body, response) => {
    const [route = ''] = url.split('?');
    const send = (data: unknown, more = {}) => response.end(JSON.stringify({ data, ...more }));
    const permissions = { 'can-queue-run': true, 'can-queue-apply': true, 'can-update': true };
    const attributes = {
      name: 'w',
      operations: service.mode === 'remote',
      'execution-mode': service.mode,
      'terraform-version': 'latest',
      permissions,
    };
    const workspace = { id: 'ws-1', type: 'workspaces', attributes };
    const version = {
      id: 'sv-1',
      type: 'state-versions',
      attributes: { 'hosted-state-download-url': `http://127.0.0.1:${server.port}/state` },
    };
    response.setHeader('Content-Type', 'application/vnd.api+json').setHeader('TFP-API-Version', '2.6');
    if (route.endsWith('/ping')) return response.writeHead(204).end();
    if (route.endsWith('/entitlement-set'))
      return send({ id: 'o', type: 'entitlement-sets', attributes: { operations: true } });
    if (/\/workspaces\/(w|ws-1(\/actions\/\w+)?)$/.test(route)) return send(workspace);
    if (route.endsWith('/workspaces'))
      return send([workspace], { meta: { pagination: { 'current-page': 1, 'total-pages': 1 } } });
    if (route === '/state') return response.end(service.state);
    if (route.endsWith('/current-state-version') && service.state) return send(version);
    if (route.endsWith('/state-versions') && method === 'POST') {
      const { state } = JSON.parse(body.toString()).data.attributes;
      // This makes the client send the state in the request itself.
      if (!state)
        return response.writeHead(422).end('{"errors":[{"detail":"param is missing or the value is empty: state"}]}');
      service.state = Buffer.from(state, 'base64').toString();
      return send(version);
    }
    if (/\/(runs|configuration-versions)$/.test(route)) service.runs++;
    response.writeHead(404).end();
  });
  return Object.assign(service, server);
}

onEachEngine('a hosted workspace', (engine) => {
  test.each(['backend "remote"', 'cloud'])(
    'of %s is refused if it runs plans, and works if it does not',
    async (block) => {
      const service = await startService();
      const host = `localhost:${service.port}`;
      const services = ['tfe.v2', 'tfe.v2.1', 'state.v2'].map(
        (id) => `"${id}" = "http://127.0.0.1:${service.port}/api/v2/"`,
      );
      const site = new Workspace(engine, '');
      site.write({
        'cli.tfrc': `host "${host}" { services = { ${services.join(', ')} } }
credentials "${host}" { token = "test" }`,
        'infra/main.tf': `terraform {\n ${block} {\n hostname = "${host}"\n organization = "o"\n workspaces { name = "w" }\n}\n}
resource "terraform_data" "p" { input = "a,b" }
resource "terraform_data" "c" { count = length(split(",", terraform_data.p.output)) }`,
      });
      site.env = { TF_CLI_CONFIG_FILE: site.file('cli.tfrc') };
      try {
        const { stderr } = await site.fail('deploy', '--dir', 'infra', '--auto-approve');
        expect(stderr).toMatch(/runs its plans remotely[^]*execution mode to Local/);
        if (block === 'cloud') service.mode = 'local';
        else site.env.TF_FORCE_LOCAL_BACKEND = '1';
        expect((await site.deploy('--dir', 'infra')).applies).toBe(2);
        expect([Object.keys(idsIn(service.state)), service.runs]).toEqual([['c[0]', 'c[1]', 'p'], 0]);
        if (block !== 'cloud') return;
        const config = `{ hostname: '${host}', organization: 'o', workspaces: { name: 'w' } }`;
        site.app(`const p = new TerraformData(new Stack(app, 'main', { backend: { type: 'cloud', config: ${config} } }), 'p', { input: 'a,b' });
          new Output(new Stack(app, 'reader'), 'read', { value: p.output });`);
        expect((await site.deploy()).outputs.reader).toEqual({ read: 'a,b' });
      } finally {
        await service.stop();
      }
    },
  );
});
