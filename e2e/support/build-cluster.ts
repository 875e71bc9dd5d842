import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestCluster } from './apiserver';
import { scratchDir } from './berth';

/** Merges kubeconfigs of one context each into one file, with the contexts under these names. */
export function mergedKubeconfig(files: Record<string, string>) {
  const parts = Object.entries(files).map(([name, file]) => ({
    name,
    ...JSON.parse(readFileSync(file, 'utf8')),
  }));
  const config = JSON.stringify({
    clusters: parts.map(({ name, clusters }) => ({ ...clusters[0], name })),
    users: parts.map(({ name, users }) => ({ ...users[0], name })),
    contexts: parts.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  });
  return join(scratchDir({ config }), 'config');
}

/** Makes a namespace ready for pods, and does there what a kubelet would. */
export async function podsIn(cluster: TestCluster, namespace: string) {
  const path = `/api/v1/namespaces/${namespace}/pods`;
  await cluster.createNamespace(namespace);
  await cluster.request('POST', `/api/v1/namespaces/${namespace}/serviceaccounts`, {
    metadata: { name: 'default' },
  });
  const setStatus = (name: string, status: object) =>
    cluster.request('PATCH', `${path}/${name}/status`, { status });
  return {
    setStatus,
    get: (name: string) => cluster.request('GET', `${path}/${name}`),
    delete: (name: string) => cluster.request('DELETE', `${path}/${name}?gracePeriodSeconds=0`),
    async create(name: string, status: object, labels: object = { 'created-by-prow': 'true' }) {
      const spec = { containers: [{ name: 'test', image: 'example.org/test' }] };
      await cluster.request('POST', path, { metadata: { name, labels }, spec });
      await setStatus(name, status);
    },
  };
}

/** Registers a node that is ready, as its kubelet and the node controller would. */
export async function addNode(cluster: TestCluster, name: string, cpu: string) {
  const room = { cpu, memory: '64Gi', pods: '100' };
  const status = { capacity: room, allocatable: room, conditions: [{ type: 'Ready', status: 'True' }] };
  await cluster.request('POST', '/api/v1/nodes', { metadata: { name }, status });
  await cluster.request('PATCH', `/api/v1/nodes/${name}`, { spec: { taints: null } });
}
