import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { AwsToolchain } from './aws';

/** moto, on loopback. */
export class Emulator {
  private constructor(
    private readonly server: ChildProcess,
    readonly url: string,
  ) {}

  static async start(toolchain: AwsToolchain) {
    const env = { ...toolchain.env, MOTO_ACM_VALIDATION_WAIT: '0' };
    const args = ['--host', '127.0.0.1', '--port', '0'];
    const server = spawn(toolchain.motoServer, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    const url = await new Promise<string>((resolve, reject) => {
      server.stderr.on('data', (chunk) => {
        const found = /Running on (http:\/\/127\.0\.0\.1:\d+)\s/.exec((log = log.slice(-2000) + chunk));
        if (found) resolve(found[1]!);
      });
      server.on('error', reject).on('exit', () => reject(new Error(`moto ended:\n${log}`)));
    });
    return new Emulator(server, url);
  }

  async stop() {
    if (this.server.kill('SIGKILL')) await once(this.server, 'close');
  }

  /** moto checks no signature, but takes the service and the region from it. */
  async request(
    service: string,
    resource: string,
    { method = 'GET', region = 'us-east-1', body = undefined as string | undefined } = {},
  ) {
    const credential = `testing/20200101/${region}/${service}/aws4_request`;
    const authorization = `AWS4-HMAC-SHA256 Credential=${credential}, SignedHeaders=host, Signature=0`;
    const response = await fetch(this.url + resource, { method, body, headers: { authorization } });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${resource} gave ${response.status}: ${text}`);
    return text;
  }

  describe(what: string, vpcId?: string, region?: string) {
    const filter = vpcId ? `&Filter.1.Name=vpc-id&Filter.1.Value.1=${vpcId}` : '';
    return this.request('ec2', `/?Action=Describe${what}&Version=2016-11-15${filter}`, { region });
  }
}
