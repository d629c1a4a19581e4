import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';

const NOBODY = 65534;

/** A new server on loopback, from the programs in `bin`. */
export async function startPostgres(bin: string) {
  // It refuses to run as root. The other user cannot enter the run's scratch folder, so it gets one of its own.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const data = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-postgres-'));
  if (user) fs.chownSync(data, user.uid, user.gid);
  const options = { ...user, cwd: data, env: { ...process.env, LC_ALL: 'C' } };
  execFileSync(path.join(bin, 'initdb'), ['-D', data, '-U', 'test', '-A', 'trust', '--no-sync'], options);

  const port = await freePort();
  const args = ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
  const server = spawn(path.join(bin, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(server, 'exit').then(() => fs.rmSync(data, { recursive: true, force: true }));
  let log = '';
  await new Promise<void>((resolve, reject) => {
    server.stderr.on('data', (text) => (log += text).includes('ready to accept connections') && resolve());
    void ended.then(() => reject(new Error(`PostgreSQL did not start.\n${log}`)));
  });
  return {
    url: `postgres://test@127.0.0.1:${port}/postgres?sslmode=disable`,
    stop() {
      server.kill('SIGINT');
      return ended;
    },
  };
}

async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as net.AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
