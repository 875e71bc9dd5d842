import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Job } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import { type Served, serveBerth } from '../e2e/support/berth';
import { listenOnLoopback } from '../e2e/support/loopback';
import { type Instance, inScratch } from './instance';
import { podOf } from './pod';
import { prowJobOf } from './prow-job';

type EventType = 'ADDED' | 'MODIFIED' | 'DELETED';

/** An API server that only lists and watches. A real one needs 20 GB for this many jobs. */
export class StandIn {
  requests = 0;
  /** The stand-in for the pods, if Berth watches those. */
  pods: StandIn | null = null;
  private version = 1;
  private watcher: ServerResponse | null = null;
  private unsent: string[] = [];

  constructor(
    private readonly jobs: readonly Job[],
    private readonly objectOf: (job: Job, options?: { version: number }) => object = prowJobOf,
  ) {}

  readonly answer = (request: IncomingMessage, response: ServerResponse): void => {
    this.requests++;
    const query = new URL(request.url ?? '', 'http://stand-in').searchParams;
    response.writeHead(200, { 'content-type': 'application/json' });
    if (query.has('watch')) return this.watch(response, Number(query.get('timeoutSeconds')));
    const from = Number(query.get('continue'));
    const to = from + Number(query.get('limit'));
    const metadata = {
      resourceVersion: String(this.version),
      continue: to < this.jobs.length ? String(to) : undefined,
    };
    response.end(
      JSON.stringify({
        metadata,
        items: this.jobs.slice(from, to).map((job) => this.objectOf(job)),
      }),
    );
  };

  emit(type: EventType, job: Job): void {
    const line = `${JSON.stringify({ type, object: this.objectOf(job, { version: ++this.version }) })}\n`;
    if (this.watcher) this.watcher.write(line);
    else this.unsent.push(line);
  }

  /** Resolves when Berth has taken in what was emitted. */
  async drained(): Promise<void> {
    while (!this.watcher || this.watcher.writableNeedDrain)
      await new Promise((resolve) => setTimeout(resolve, 2));
  }

  private watch(response: ServerResponse, seconds: number): void {
    this.watcher = response;
    response.flushHeaders();
    for (const line of this.unsent.splice(0)) response.write(line);
    const timer = setTimeout(() => {
      this.watcher = null;
      response.end();
    }, seconds * SECOND);
    void once(response, 'close').then(() => clearTimeout(timer));
  }
}

/** Runs the built Berth against a stand-in that serves the instance, and watches a pod for each of `pods`. */
export function withBerth<Result>(
  instance: Instance,
  work: (berth: Served, standIn: StandIn) => Promise<Result>,
  { env, pods }: { env?: Record<string, string>; pods?: readonly Job[] } = {},
): Promise<Result> {
  return inScratch(async (dir) => {
    const standIn = new StandIn(instance.jobs);
    const podStandIn = new StandIn(pods ?? [], podOf);
    if (pods) standIn.pods = podStandIn;
    const server = await listenOnLoopback((request, response) => {
      const lease = { metadata: {}, spec: { renewTime: new Date().toISOString() } };
      if (request.url?.includes('/leases/')) response.end(JSON.stringify(lease));
      else (request.url?.includes('/pods?') ? podStandIn : standIn).answer(request, response);
    });
    const kubeconfig = {
      'current-context': 'bench',
      clusters: [{ name: 'bench', cluster: { server: server.url, 'insecure-skip-tls-verify': true } }],
      contexts: [{ name: 'bench', context: { cluster: 'bench' } }],
    };
    writeFileSync(join(dir, 'kubeconfig'), JSON.stringify(kubeconfig));
    writeFileSync(join(dir, 'config.yaml'), instance.config);
    const berth = await serveBerth(
      ['--kubeconfig', 'kubeconfig', '--config-path', 'config.yaml', ...(pods ? ['--watch-pods'] : [])],
      {
        cwd: dir,
        env,
      },
    );
    try {
      return await work(berth, standIn);
    } finally {
      await berth.stop();
      await server.stop();
    }
  });
}

export async function metricOf({ url }: Served, metric: string): Promise<number> {
  const text = await (await fetch(`${url}/metrics`)).text();
  return Number(new RegExp(`^${metric} (.*)`, 'm').exec(text)?.[1]);
}

/** One of the process's own metrics, in megabytes. */
export const megabytesOf = async (berth: Served, metric: string): Promise<number> =>
  Math.round((await metricOf(berth, metric)) / 1e6);
