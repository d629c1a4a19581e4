import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client } from 'pg';
import type { AwsToolchain } from '../support/aws';
import { Emulator } from '../support/emulator';
import { startPostgres } from '../support/postgres';

/** A real backend, and the faults that a test can give it. A state is named as in `dev_net`. */
export interface Backend {
  readonly env: NodeJS.ProcessEnv;
  /** JavaScript for the `backend` of the state whose name the expression gives. */
  declare(name: string): string;
  read(name: string): Promise<any>;
  refuseWrites(name: string, refuses: boolean): Promise<void>;
  /** As a run leaves it that has died. Gives who that was. */
  leaveLock(name: string): Promise<string>;
  stop(): Promise<void>;
}

export const BUCKET = 'acme-states';
export const STALE_LOCK = '9db590f1-b6fe-c5f2-2678-8804f089deba';

export async function serve(
  handler: (request: http.IncomingMessage, body: Buffer, response: http.ServerResponse) => void,
) {
  const server = http.createServer(async (request, response) =>
    handler(request, Buffer.concat(await request.toArray()), response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export async function startS3(toolchain: AwsToolchain): Promise<Backend> {
  const aws = await Emulator.start(toolchain);
  await aws.request('s3', `/${BUCKET}`, { method: 'PUT' });
  const pathOf = (name: string) => `/${BUCKET}/${name.replace('_', '/')}.tfstate`;
  const refused = new Set<string>();
  const proxy = await serve(({ url = '', method, headers }, body, response) => {
    if (method === 'PUT' && refused.has(url.split('?')[0]!))
      return response.writeHead(403).end('<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>');
    http
      .request(aws.url + url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      )
      .end(body);
  });
  const credentials = Object.entries(toolchain.env).filter(([name]) => name.startsWith('AWS_'));
  const endpoints = ['', '_S3', '_STS', '_IAM'].map((one) => [
    `AWS_ENDPOINT_URL${one}`,
    `http://127.0.0.1:${proxy.port}`,
  ]);
  return {
    env: Object.fromEntries([...credentials, ...endpoints]),
    declare: (name) =>
      `{ type: 's3', config: { bucket: '${BUCKET}', key: (${name}).replace('_', '/') + '.tfstate', region: 'us-east-1', useLockfile: true, usePathStyle: true, skipCredentialsValidation: true, skipRequestingAccountId: true } }`,
    read: async (name) => JSON.parse(await aws.request('s3', pathOf(name))),
    refuseWrites: async (name, refuses) => void refused[refuses ? 'add' : 'delete'](pathOf(name)),
    async leaveLock(name) {
      const lock = {
        ID: STALE_LOCK,
        Operation: 'OperationTypeApply',
        Who: 'ci@runner-7',
        Created: '2026-01-05T09:30:00Z',
      };
      await aws.request('s3', `${pathOf(name)}.tflock`, { method: 'PUT', body: JSON.stringify(lock) });
      return lock.Who;
    },
    stop: async () => void (await Promise.all([proxy.stop(), aws.stop()])),
  };
}

export async function startPg(bin: string): Promise<Backend> {
  const server = await startPostgres(bin);
  const clients: Client[] = [];
  const connect = async () => {
    // The server ends the connection of a stale lock.
    const client = new Client(server.url).on('error', () => {});
    clients.push(client);
    await client.connect();
    return client;
  };
  const admin = await connect();
  return {
    env: { PG_CONN_STR: server.url, PATH: `${process.env.PATH}:${bin}` },
    declare: (name) => `{ type: 'pg', config: { schemaName: ${name} } }`,
    read: async (name) => JSON.parse((await admin.query(`select data from ${name}.states`)).rows[0].data),
    async refuseWrites(name, refuses) {
      const change = refuses ? 'add constraint refusal check (false) not valid' : 'drop constraint refusal';
      await admin.query(`alter table ${name}.states ${change}`);
    },
    async leaveLock(name) {
      await (await connect()).query(`select pg_advisory_lock(id) from ${name}.states`);
      return 'test@127.0.0.1';
    },
    async stop() {
      await Promise.all(clients.map((client) => client.end()));
      await server.stop();
    },
  };
}

/** The `http` backend's server, with a state for each path. */
export async function startHttp() {
  const states = new Map<string, string>();
  const requests: string[] = [];
  const faults = { refusesWrites: false, password: '' };
  const server = await serve(({ url = '', method, headers }, body, response) => {
    requests.push(url);
    const password = Buffer.from(headers.authorization?.slice(6) ?? '', 'base64')
      .toString()
      .replace(/^.*?:/, '');
    if (password !== faults.password || (method !== 'GET' && faults.refusesWrites))
      return response.writeHead(403).end();
    if (method !== 'GET') states.set(url, body.toString());
    response.writeHead(states.has(url) ? 200 : 404).end(method === 'GET' ? states.get(url) : undefined);
  });
  return { ...server, url: `http://127.0.0.1:${server.port}`, states, requests, faults };
}

/** The id of each managed object. */
export function idsIn(state: any): Record<string, string> {
  const blocks = (typeof state === 'string' ? JSON.parse(state) : state).resources.filter(
    ({ mode }: any) => mode === 'managed',
  );
  return Object.fromEntries(
    blocks.flatMap(({ name, instances }: any) =>
      instances.map(({ index_key: key, attributes }: any) => [
        key === undefined ? name : `${name}[${key}]`,
        attributes.id,
      ]),
    ),
  );
}
