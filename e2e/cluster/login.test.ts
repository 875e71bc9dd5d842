import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { freePorts } from '../support/apiserver-process';
import { eventually, ROOT, scratchDir, serveBerth } from '../support/berth';
import { findTool } from '../support/tools';

// Follows the manual's steps for an instance behind a login, and runs each of the pod's containers as a process.

const [KUBECTL, NGINX, OAUTH2_PROXY] = ['kubectl', 'nginx', 'oauth2-proxy'].map(findTool);
const HIDDEN_JOB = 'embargoed-e2e';
const PRIVATE_PATHS = ['/', '/waiting', '/api/v1/status', '/api/v1/events'];

/** The one code block of a page that holds this text. */
function example(page: string, text: string) {
  const blocks = [...readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(/```\w+\n([^`]*)```/g)];
  const found = blocks.map(([, block]) => block!).filter((block) => block.includes(text));
  expect(found).toHaveLength(1);
  return found[0]!;
}

const basic = (user: string, password: string) => ({ authorization: `Basic ${btoa(`${user}:${password}`)}` });

describe.skipIf(clusterToolsMissing || !KUBECTL || !NGINX)('the documented private instance', () => {
  let cluster: TestCluster;
  let pod: any;
  let berthUrl: string;
  let metricsUrl: string;
  let prometheus: Record<string, string>;
  const stops: (() => unknown)[] = [];

  const shell = (script: string, cwd = scratchDir()) =>
    execFileSync('sh', ['-ec', script], {
      cwd,
      stdio: 'pipe',
      env: {
        PATH: `${dirname(KUBECTL!)}:${process.env.PATH}`,
        HOME: scratchDir(),
        KUBECONFIG: cluster.kubeconfig,
        CLIENT_ID: 'id',
        CLIENT_SECRET: 'secret',
      },
    });
  const read = (path: string, api = '/api/v1') => cluster.request('GET', `${api}/namespaces/prow/${path}`);
  const templateOf = async (name: string) =>
    (await read(`deployments/${name}`, '/apis/apps/v1')).spec.template;
  const container = (wanted: string) => pod.containers.find(({ name }) => name === wanted);
  const secret = async (name: string) =>
    Object.fromEntries(
      Object.entries<string>((await read(`secrets/${name}`)).data).map(([key, value]) => [key, atob(value)]),
    );

  function install(title: string) {
    const folder = realpathSync(scratchDir());
    const text = example('deployment.md', title).replaceAll('../berth/', `${relative(folder, ROOT)}/`);
    writeFileSync(join(folder, 'kustomization.yaml'), text);
    shell('kubectl apply --validate=strict -k .', folder);
  }

  /** Starts a container's program, and gives the loopback address that stands for its port. */
  async function run(start: (address: string) => [program: string, args: string[], env?: object]) {
    const address = `127.0.0.1:${(await freePorts(1))[0]}`;
    const [program, args, env = {}] = start(address);
    const child = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
    const exited = once(child, 'exit');
    stops.push(() => (child.kill(), exited));
    await eventually(() => {
      if (child.exitCode !== null) throw new Error(`${program} exited with ${child.exitCode}`);
      return fetch(`http://${address}/healthz`).catch(() => null);
    });
    return `http://${address}`;
  }

  async function startBerth() {
    const config = scratchDir({ 'config.yaml': 'prowjob_namespace: prow\n' });
    const flags = container('berth')
      .args.slice(1)
      .filter((arg: string) => !/job-config|boskos/.test(arg))
      .map((arg: string) => arg.replace('/etc/config', config));
    expect(flags.filter((arg: string) => arg.startsWith('--host'))).toEqual(['--host=127.0.0.1']);
    const token = await cluster.tokenFor(pod.serviceAccountName, 'prow');
    const berth = await serveBerth(flags, {
      env: { KUBECONFIG: cluster.kubeconfigFor({ user: { token } }) },
    });
    stops.push(berth.stop);
    return berth.url;
  }

  async function startMetricsProxy() {
    const { command, volumeMounts, ports } = container('metrics-proxy');
    const folders: Record<string, string> = {};
    for (const { name, mountPath } of volumeMounts) {
      const volume = pod.volumes.find((other) => other.name === name);
      if (volume.secret) folders[mountPath] = scratchDir(await secret(volume.secret.secretName));
      else
        folders[mountPath] = scratchDir(
          volume.configMap && (await read(`configmaps/${volume.configMap.name}`)).data,
        );
    }
    const mounted = (text: string) => text.replace(/\/(etc|var)\/[\w-]+/g, (path) => folders[path]!);
    const args = command.slice(1).map(mounted);
    return run((address) => {
      const config = mounted(readFileSync(args.at(-1), 'utf8'))
        .replace(`0.0.0.0:${ports[0].containerPort}`, address)
        .replace('http://127.0.0.1:3000', berthUrl);
      expect(config.match(/listen .*/g)).toEqual([`listen ${address};`]);
      writeFileSync(args.at(-1), config);
      // Root's workers would run as nobody, who cannot see into a scratch folder.
      return [NGINX!, [...args, '-g', 'master_process off;']];
    });
  }

  beforeAll(async () => {
    cluster = await startCluster();
    const spec = { hidden: true, max_concurrency: 1 };
    await cluster.createJob({ name: 'a', namespace: 'prow', job: HIDDEN_JOB, spec });
    for (const name of ['berth-oauth', 'berth-metrics']) shell(example('deployment.md', `generic ${name}`));
    install('# kustomization.yaml\n');
    install('of the private instance');
    pod = (await templateOf('berth-private')).spec;
    const { username, password } = await secret('berth-metrics');
    prometheus = basic(username, password);
    berthUrl = await startBerth();
    metricsUrl = await startMetricsProxy();
  });
  afterAll(async () => {
    await Promise.all(stops.map((stop) => stop()));
    await cluster?.stop();
  });

  it("has a Service that leads to the login alone, and shares no pod with the public one's", async () => {
    const { spec } = await read('services/berth-private');
    const exposed = pod.containers.filter(({ ports = [] }) =>
      ports.some((port) => spec.ports.some(({ targetPort }) => targetPort === port.name)),
    );
    expect(exposed.map(({ name }) => name)).toEqual(['oauth2-proxy']);
    expect(spec.selector).toEqual({ 'app.kubernetes.io/name': 'berth-private' });
    expect((await templateOf('berth-private')).metadata.labels).toEqual(spec.selector);
    expect((await read('services/berth')).spec.selector).toEqual({ 'app.kubernetes.io/name': 'berth' });
  });

  it('gives its metrics, which name hidden jobs, only for the password', async () => {
    const scrape = (headers = {}) => fetch(`${metricsUrl}/metrics`, { headers });
    expect(await (await scrape(prometheus)).text()).toContain(
      `berth_limit_waiting_jobs{job_name="${HIDDEN_JOB}"} 1`,
    );
    expect((await scrape()).status).toBe(401);
    expect((await scrape(basic('prometheus', 'wrong'))).status).toBe(401);
  });

  it.each([...PRIVATE_PATHS, '/metrics/', '/metrics/..%2Fapi/v1/status'])(
    'does not serve %s on the port of the metrics',
    async (path) => expect((await fetch(metricsUrl + path, { headers: prometheus })).status).toBe(404),
  );

  // Debian's promtool is built without Kubernetes discovery, so the rule is applied here.
  it.each([
    ['# prometheus.yml\n', 'berth:3000'],
    ['for the private instance', 'berth-private:9090'],
  ])('has a documented scrape job (%j) that keeps only %s', async (title, target) => {
    const [{ source_labels, regex }] = parse(example('monitoring.md', title)).scrape_configs[0]
      .relabel_configs;
    const kept = [];
    for (const name of ['berth', 'berth-private']) {
      const { metadata, spec } = await templateOf(name);
      for (const port of spec.containers.flatMap(({ ports = [] }) => ports)) {
        const labels = {
          __meta_kubernetes_pod_label_app_kubernetes_io_name: metadata.labels['app.kubernetes.io/name'],
          __meta_kubernetes_pod_container_port_name: port.name,
        };
        if (new RegExp(`^(?:${regex})$`).test(source_labels.map((label) => labels[label]).join(';')))
          kept.push(`${name}:${port.containerPort}`);
      }
    }
    expect(kept).toEqual([target]);
  });

  describe.skipIf(!OAUTH2_PROXY)('through oauth2-proxy', () => {
    let url: string;
    const get = (path: string, headers = {}) => fetch(url + path, { headers, redirect: 'manual' });

    beforeAll(async () => {
      const { args, envFrom, ports } = container('oauth2-proxy');
      const env = await secret(envFrom[0].secretRef.name);
      // A password file stands in for the provider.
      const users = scratchDir({ users: `dev:{SHA}${createHash('sha1').update('pw').digest('base64')}\n` });
      url = await run((address) => {
        const local = args.map((arg: string) =>
          arg
            .replace(`0.0.0.0:${ports[0].containerPort}`, address)
            .replace('http://127.0.0.1:3000', berthUrl),
        );
        expect(local).toContain(`--http-address=${address}`);
        return [OAUTH2_PROXY!, [...local, `--htpasswd-file=${join(users, 'users')}`], env];
      });
    });

    it('passes its probes', async () => {
      const { livenessProbe, readinessProbe } = container('berth');
      for (const { httpGet } of [livenessProbe, readinessProbe]) {
        expect(httpGet.port).toBe(container('oauth2-proxy').ports[0].containerPort);
        expect(await (await get(httpGet.path)).text()).toBe('ok\n');
      }
    });

    it.each([...PRIVATE_PATHS, '/metrics', '/api/v1/status?q=/healthz'])(
      "asks for a login at %s, even given Prometheus's password",
      async (path) => {
        for (const headers of [{}, prometheus]) expect((await get(path, headers)).status).toBe(403);
      },
    );

    it('names hidden jobs and streams events to someone who has signed in', async () => {
      const user = basic('dev', 'pw');
      expect(await (await get('/waiting', user)).text()).toContain(HIDDEN_JOB);
      const events = (await get('/api/v1/events', user)).body!.getReader();
      let text = '';
      while (!text.includes('data:')) text += Buffer.from((await events.read()).value!);
      await events.cancel();
      expect(text).toContain('"ready":true');
    });
  });
});
