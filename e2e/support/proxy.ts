import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import type { TestCluster } from './apiserver';

/** One request on its way to the API server. */
export interface Exchange {
  /** Changes to it reach the server. */
  url: URL;
  isWatch: boolean;
  at: number;
  /** The server's status, once it has answered. */
  status?: number;
  response: ServerResponse;
  forward(): void;
}

const forward = (exchange: Exchange) => exchange.forward();
const deliver = (chunk: Buffer | null, { response }: Exchange) =>
  void (chunk ? response.write(chunk) : response.end());

/** A loopback proxy in front of the test API server, with that server's certificate, for causing faults. */
export async function startProxy(cluster: TestCluster) {
  const [cert, key] = [readFileSync(cluster.tls.certFile), readFileSync(cluster.tls.keyFile)];
  const server = https.createServer({ cert, key }, (request, response) => {
    const url = new URL(cluster.url + request.url);
    const exchange: Exchange = {
      url,
      isWatch: url.searchParams.has('watch'),
      at: Date.now(),
      response,
      forward() {
        const upstream = https.get(url, { ca: cert, headers: request.headers, agent: false }, (answer) => {
          exchange.status = answer.statusCode;
          response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
          answer.on('data', (chunk) => proxy.onData(chunk, exchange));
          answer.on('end', () => proxy.onData(null, exchange));
          answer.on('error', () => response.destroy());
        });
        upstream.on('error', () => response.destroy());
        response.on('close', () => upstream.destroy());
      },
    };
    proxy.exchanges.push(exchange);
    proxy.onRequest(exchange);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const proxy = {
    url,
    kubeconfig: cluster.kubeconfigFor({ server: url }),
    exchanges: [] as Exchange[],
    /** Replace it to answer, hold or alter requests. */
    onRequest: forward as (exchange: Exchange) => void,
    /** Replace it to alter answers. Null is an answer's end. */
    onData: deliver,
    /** Breaks every open connection, and treats new requests as told. */
    cut(onRequest: (exchange: Exchange) => void = ({ response }) => response.destroy()) {
      proxy.onRequest = onRequest;
      server.closeAllConnections();
    },
    /** Keeps connections open, but lets nothing through. */
    stall() {
      proxy.onRequest = proxy.onData = () => {};
    },
    heal() {
      proxy.onRequest = forward;
      proxy.onData = deliver;
    },
    openConnections: () =>
      new Promise<number>((resolve) => server.getConnections((_, count) => resolve(count))),
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return proxy;
}
