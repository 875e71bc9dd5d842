import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { eventually, ROOT, scratchDir, serveBerth } from '../support/berth';
import { findTool } from '../support/tools';

const KUBECTL = findTool('kubectl');
const NAMESPACE = 'prow';
const BASE = join(ROOT, 'deploy');

const documentedOverlays = [
  ...readFileSync(join(ROOT, 'docs/deployment.md'), 'utf8').matchAll(
    /```yaml\n# (kustomization.*)\n([^`]*)```/g,
  ),
];

describe.skipIf(clusterToolsMissing || !KUBECTL)('the manifests', () => {
  let cluster: TestCluster;
  let kubeconfig: string;
  let template: any;

  function kubectl(args: string[], { input = '', as = cluster.kubeconfig } = {}) {
    const common = ['--kubeconfig', as, '--cache-dir', scratchDir(), '--namespace', NAMESPACE];
    return execFileSync(KUBECTL!, [...common, ...args], { input, encoding: 'utf8', stdio: 'pipe' });
  }
  // The namespace warns of a pod template that is not `restricted`.
  const apply = (folder: string, ...flags: string[]) =>
    kubectl(['apply', '--validate=strict', '--warnings-as-errors', '-f', '-', ...flags], {
      input: kubectl(['kustomize', folder]),
    });
  const read = (api: string, kind: string) =>
    cluster.request('GET', `${api}/namespaces/${NAMESPACE}/${kind}/berth`);

  beforeAll(async () => {
    cluster = await startCluster();
    const labels = { 'pod-security.kubernetes.io/warn': 'restricted' };
    await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: NAMESPACE, labels } });
    apply(BASE);
    ({ template } = (await read('/apis/apps/v1', 'deployments')).spec);
    const token = await cluster.tokenFor(template.spec.serviceAccountName, NAMESPACE);
    kubeconfig = cluster.kubeconfigFor({ user: { tokenFile: join(scratchDir({ token }), 'token') } });
  });
  afterAll(() => cluster?.stop());

  it('are accepted, with a Service and a disruption budget that select the two replicas', async () => {
    expect((await read('/apis/apps/v1', 'deployments')).spec.replicas).toBe(2);
    expect((await read('/api/v1', 'services')).spec.selector).toEqual(template.metadata.labels);
    expect((await read('/apis/policy/v1', 'poddisruptionbudgets')).spec.selector.matchLabels).toEqual(
      template.metadata.labels,
    );
    expect(template.spec.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
  });

  it.each(documentedOverlays.map(([, title, text]) => [title, text!]))(
    'take the documented %s',
    (_, text) => {
      const folder = realpathSync(scratchDir());
      writeFileSync(
        join(folder, 'kustomization.yaml'),
        text.replace('../berth/deploy', relative(folder, BASE)),
      );
      expect(apply(folder, '--dry-run=server')).toMatch(/deployment.apps\/berth/);
    },
  );

  it.each([
    ['sqlite', 1, { value: '/var/lib/berth/history.db' }],
    ['postgres', 2, { valueFrom: { secretKeyRef: { name: 'berth-history', key: 'url' } } }],
  ])('take the %s overlay over the base', (name, replicas, history) => {
    const applied = JSON.parse(apply(join(ROOT, 'overlays', name), '--dry-run=server', '-o', 'json')).items;
    const { spec } = applied.find(({ kind }) => kind === 'Deployment');
    expect(spec.replicas).toBe(replicas);
    expect(spec.template.spec.containers[0].env).toContainEqual({ name: 'BERTH_HISTORY', ...history });
    expect(applied.some(({ kind }) => kind === 'PodDisruptionBudget')).toBe(replicas > 1);
  });

  it('give the account nothing beyond reading ProwJobs in its namespace', async () => {
    await cluster.request('POST', `/api/v1/namespaces/${NAMESPACE}/serviceaccounts`, {
      metadata: { name: 'bare' },
    });
    const bare = cluster.kubeconfigFor({ user: { token: await cluster.tokenFor('bare', NAMESPACE) } });
    const rights = (as: string, namespace: string) =>
      kubectl(['auth', 'can-i', '--list', '--no-headers', '--namespace', namespace], { as })
        .replace(/ +/g, ' ')
        .split('\n');
    const extra = (namespace: string) => {
      const everyones = rights(bare, namespace);
      return rights(kubeconfig, namespace).filter((line) => !everyones.includes(line));
    };
    expect(extra(NAMESPACE)).toEqual(['prowjobs.prow.k8s.io [] [] [get list watch]']);
    expect(extra('default')).toEqual([]);
  });

  it("run two replicas that give the same answers, on the account's token alone", async () => {
    const [container] = template.spec.containers;
    const mount = scratchDir({
      'config.yaml': `prowjob_namespace: ${NAMESPACE}\n`,
      'acme-_prowconfig.yaml': 'plank: {job_queue_capacities: {gpu: 1}}\n',
    });
    const args = container.args
      .filter((arg: string) => arg !== 'serve')
      .map((arg: string) =>
        arg.replace(container.volumeMounts[0].mountPath, mount).replace('0.0.0.0', '127.0.0.1'),
      );
    async function startReplica() {
      const replica = await serveBerth(args, { env: { KUBECONFIG: kubeconfig } });
      onTestFinished(async () => void (await replica.stop()));
      return replica;
    }
    const create = (name: string, more = {}) =>
      cluster.createJob({ name, namespace: NAMESPACE, job: 'e2e', queue: 'gpu', ...more });

    // The first learns of the jobs from its watch, and the second from its list, in another order.
    const first = await startReplica();
    await create('z-holder', { state: 'pending' });
    await create('y-hidden', { spec: { hidden: true } });
    await create('x-waiter');
    const second = await startReplica();
    await eventually(async () => (await first.json('/api/v1/status')).waiting.length === 2);

    const [one, other] = await Promise.all(
      [first, second].map(async (replica) => {
        const { global, queues, running, waiting } = await replica.json('/api/v1/status');
        // Each is asked at its own moment, so an elapsed time may differ.
        return JSON.parse(
          JSON.stringify({ global, queues, running, waiting }).replace(/ \d+s\b/g, ' a while'),
        );
      }),
    );
    expect(one).toMatchObject({ queues: [{ name: 'gpu', state: 'full', running: 1, waiting: 2 }] });
    expect(other).toEqual(one);
    for (const { httpGet } of [container.livenessProbe, container.readinessProbe]) {
      expect((await fetch(first.url + httpGet.path)).status).toBe(200);
    }
  });
});
