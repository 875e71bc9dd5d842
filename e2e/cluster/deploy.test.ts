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

const PROFILE = '{ci-operator.openshift.io/cloud-cluster-profile: gpu}';
const VOLUMES: Record<string, string> = {
  config: scratchDir({
    'config.yaml': `prowjob_namespace: ${NAMESPACE}\npod_namespace: ${NAMESPACE}\n`,
    'acme-_prowconfig.yaml': 'plank: {job_queue_capacities: {gpu: 1}}\n',
  }),
  'job-config': scratchDir({
    'jobs.yaml': `periodics: [{name: e2e, interval: 1h, job_queue_name: gpu, labels: ${PROFILE}}]\n`,
  }),
  'boskos-config': scratchDir({ config: 'resources: [{type: gpu-quota-slice, names: [a]}]\n' }),
};

const documentedOverlays = ['docs/deployment.md', 'docs/pods.md'].flatMap((page) => [
  ...readFileSync(join(ROOT, page), 'utf8').matchAll(/```yaml\n# (kustomization.*)\n([^`]*)```/g),
]);

function overlayOf(text: string) {
  const folder = realpathSync(scratchDir());
  writeFileSync(
    join(folder, 'kustomization.yaml'),
    text.replaceAll('../berth/', `${relative(folder, ROOT)}/`),
  );
  return folder;
}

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
      expect(apply(overlayOf(text), '--dry-run=server')).toMatch(/deployment.apps\/berth/);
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

  /** What an account may do in a namespace, beyond what every account may. */
  async function extraRights(as: string, namespace: string) {
    await cluster.apply(`/api/v1/namespaces/${NAMESPACE}/serviceaccounts/bare`, {
      apiVersion: 'v1',
      kind: 'ServiceAccount',
    });
    const bare = cluster.kubeconfigFor({ user: { token: await cluster.tokenFor('bare', NAMESPACE) } });
    const [everyones, own] = [bare, as].map((account) =>
      kubectl(['auth', 'can-i', '--list', '--no-headers', '--namespace', namespace], { as: account })
        .replace(/ +/g, ' ')
        .split('\n'),
    );
    return own!.filter((line) => !everyones!.includes(line)).sort();
  }

  it('give the account nothing beyond reading ProwJobs in its namespace', async () => {
    expect(await extraRights(kubeconfig, NAMESPACE)).toEqual(['prowjobs.prow.k8s.io [] [] [get list watch]']);
    expect(await extraRights(kubeconfig, 'default')).toEqual([]);
  });

  /** Runs a container's arguments on the account's token, with a folder in place of each of its mounts. */
  async function startReplica({ args, volumeMounts }: any) {
    const folders = Object.fromEntries(
      volumeMounts.map(({ name, mountPath }: any) => [mountPath, VOLUMES[name]]),
    );
    const flags = args
      .filter((arg: string) => arg !== 'serve')
      .map((arg: string) =>
        arg.replace(/\/etc\/[\w-]+/, (path) => folders[path]).replace('0.0.0.0', '127.0.0.1'),
      );
    const replica = await serveBerth(flags, { env: { KUBECONFIG: kubeconfig } });
    onTestFinished(async () => void (await replica.stop()));
    return replica;
  }

  it("run two replicas that give the same answers, on the account's token alone", async () => {
    const [container] = template.spec.containers;
    const create = (name: string, more = {}) =>
      cluster.createJob({ name, namespace: NAMESPACE, job: 'e2e', queue: 'gpu', ...more });

    // The first learns of the jobs from its watch, and the second from its list, in another order.
    const first = await startReplica(container);
    await create('z-holder', { state: 'pending' });
    await create('y-hidden', { spec: { hidden: true } });
    await create('x-waiter');
    const second = await startReplica(container);
    await eventually(async () => (await first.json('/api/v1/status')).waiting.length === 2);
    for (const replica of [first, second])
      await eventually(async () => (await replica.json('/api/v1/queues/gpu')).pools.length === 1);
    expect((await first.json('/api/v1/queues/gpu/members')).items).toMatchObject([{ job: 'e2e' }]);
    await eventually(async () => /403.*get on leases/.test((await first.json('/api/v1/status')).plank.error));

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

  it('gain with the component just what it takes to read pods and the Lease', async () => {
    apply(overlayOf('resources: [../berth/deploy]\ncomponents: [../berth/deploy/components/pods]\n'));
    await expect
      .poll(() => extraRights(kubeconfig, NAMESPACE), { timeout: 60_000 })
      .toEqual([
        'leases.coordination.k8s.io [] [prow-controller-manager-leader-lock] [get]',
        'pods [] [] [list watch]',
        'prowjobs.prow.k8s.io [] [] [get list watch]',
      ]);
    expect(await extraRights(kubeconfig, 'default')).toEqual([]);

    await cluster.request('POST', `/apis/coordination.k8s.io/v1/namespaces/${NAMESPACE}/leases`, {
      metadata: { name: 'prow-controller-manager-leader-lock' },
      spec: { leaseDurationSeconds: 3600, renewTime: new Date().toISOString().replace('Z', '000Z') },
    });
    const replica = await startReplica(
      (await read('/apis/apps/v1', 'deployments')).spec.template.spec.containers[0],
    );
    await expect
      .poll(() => replica.json('/api/v1/clusters'), { timeout: 60_000 })
      .toMatchObject({
        plank: { alive: true },
        items: expect.arrayContaining([
          expect.objectContaining({ access: expect.objectContaining({ status: 'ok' }) }),
        ]),
      });
  });

  it("give a build cluster's account nothing beyond reading pods", async () => {
    apply(join(BASE, 'build-cluster'));
    const token = await cluster.tokenFor('berth-pod-reader', NAMESPACE);
    await expect
      .poll(() => extraRights(cluster.kubeconfigFor({ user: { token } }), NAMESPACE), { timeout: 60_000 })
      .toEqual(['pods [] [] [list watch]']);
  });
});
