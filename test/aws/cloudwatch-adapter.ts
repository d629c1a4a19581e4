import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { decodeFirstSync, encodeOne } from 'cbor';

/** The provider speaks CBOR to CloudWatch, and moto 5.1 only JSON and XML. This translates, and keeps no state. */
export async function startCloudWatchAdapter(motoUrl: string) {
  async function forward(request: http.IncomingMessage, response: http.ServerResponse) {
    const [, , service, , operation] = request.url!.split('/');
    const answer = await fetch(motoUrl, {
      method: 'POST',
      headers: {
        authorization: request.headers.authorization!,
        'content-type': 'application/x-amz-json-1.0',
        'x-amz-target': `${service}.${operation}`,
      },
      body: JSON.stringify(decodeFirstSync(await buffer(request))),
    });
    const body = JSON.parse((await answer.text()) || '{}', (key, value) =>
      key.endsWith('Timestamp') && typeof value === 'number' ? new Date(value * 1000) : value,
    );
    response.writeHead(answer.status, { 'content-type': 'application/cbor', 'smithy-protocol': 'rpc-v2-cbor' });
    response.end(encodeOne(body, { highWaterMark: 1 << 20 }));
  }

  const server = http.createServer((request, response) => {
    forward(request, response).catch((thrown) => {
      console.error(thrown);
      // The provider would retry a 500 for minutes.
      response.writeHead(400).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, stop: () => server.close() };
}
