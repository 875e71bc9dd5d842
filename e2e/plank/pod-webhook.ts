import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { TestCluster } from '../support/apiserver';
import { eventually } from '../support/berth';

export const POD_SPEC = { containers: [{ name: '', image: 'example.org/test', command: ['true'] }] };

/**
 * An admission webhook for one namespace's pods. It fails for any pod that it has no decision on, so Plank
 * gets a 500 and leaves the job triggered. That shows which jobs Plank wants to start while Berth can still
 * be asked about them, and needs no race with Plank.
 */
export async function startPodWebhook(cluster: TestCluster, namespace: string) {
  const requested = new Set<string>();
  const decisions = new Map<string, 'allow' | 'forbid'>();
  const cert = readFileSync(cluster.tls.certFile);

  const server = createServer({ cert, key: readFileSync(cluster.tls.keyFile) }, async (incoming, reply) => {
    // The API server hangs up when Plank is killed in the middle of a request.
    const review: any = await json(incoming).catch(() => null);
    if (!review) return;
    const { uid, name, dryRun } = review.request;
    if (!dryRun) requested.add(name);
    const decision = decisions.get(name);
    if (!decision) return void reply.writeHead(500).end();
    const response =
      decision === 'allow'
        ? { uid, allowed: true }
        : { uid, allowed: false, status: { code: 403, message: 'exceeded quota' } };
    reply.setHeader('Content-Type', 'application/json');
    reply.end(JSON.stringify({ apiVersion: review.apiVersion, kind: review.kind, response }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  await cluster.apply(`/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/${namespace}`, {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    webhooks: [
      {
        name: 'pods.example.org',
        admissionReviewVersions: ['v1'],
        sideEffects: 'NoneOnDryRun',
        failurePolicy: 'Fail',
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        clientConfig: {
          url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
          caBundle: cert.toString('base64'),
        },
      },
    ],
  });
  // The API server takes a moment to start calling a new webhook.
  const pod = { metadata: { name: 'trial' }, spec: { containers: [{ name: 'test', image: 'test' }] } };
  await eventually(() =>
    cluster.request('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, pod).then(
      () => false,
      (error) => error.message.includes('failed calling webhook'),
    ),
  );

  return {
    /** The pods that Plank has asked for. A pod has its ProwJob's name. */
    requested,
    decisions,
    stop: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
