import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import type { TestCluster } from '../support/apiserver';

/**
 * One address for two clusters: pods go to the build cluster, and the rest to the service cluster. That gives any
 * build of Plank a `default` cluster apart from the one that holds its ProwJobs, from a kubeconfig of one context.
 */
export async function startPodRouter(service: TestCluster, build: TestCluster) {
  const tls = { cert: readFileSync(service.tls.certFile), key: readFileSync(service.tls.keyFile) };
  const server = https.createServer(tls, (request, reply) => {
    const target = /\/pods\b/.test(request.url!) ? build : service;
    const headers = { ...request.headers, authorization: `Bearer ${target.adminToken}` };
    const options = { method: request.method, headers, ca: readFileSync(target.tls.certFile), agent: false };
    const upstream = https.request(target.url + request.url, options, (answer) => {
      reply.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.on('error', () => reply.destroy()).pipe(reply);
    });
    request.pipe(upstream).on('error', () => reply.destroy());
    reply.on('close', () => upstream.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    kubeconfig: service.kubeconfigFor({
      server: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    }),
    stop: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
