import { InputError } from '@/lib/domain/input-error';
import type { Chunks } from '../chunks';
import { type Credentials, type GetOptions, httpGet } from '../http/client';
import { hasStatus } from '../http/errors';
import { parseProxy, proxyFromEnvironment } from '../http/proxy';
import { credentialsFor } from './credentials';
import { type ConnectOptions, type Environment, findTarget, processEnvironment } from './kubeconfig';

export interface Cluster {
  readonly host: string;
  /** The context's or the pod's namespace, else `default`. */
  readonly defaultNamespace: string;
  /** `httpGet` for a path of the API server. */
  get<Value>(
    path: string,
    options: Pick<GetOptions, 'signal' | 'silenceMs' | 'deadlineMs' | 'onClock'>,
    read: (body: Chunks) => Promise<Value>,
  ): Promise<Value>;
}

/** Finds the cluster and its credentials. It sends nothing yet. */
export function connect(options: ConnectOptions, environment: Environment = processEnvironment()): Cluster {
  const target = findTarget(options, environment);
  const { server, 'proxy-url': proxyUrl, 'disable-compression': uncompressed } = target.cluster;
  const proxy = proxyUrl
    ? parseProxy(proxyUrl, 'proxy-url')
    : proxyFromEnvironment(new URL(server), environment.env);
  const accepted = { accept: 'application/json', ...(uncompressed && { 'accept-encoding': 'identity' }) };
  let loadCredentials = credentialsFor(target);

  async function credentials(): Promise<Credentials> {
    const { headers, tls } = await loadCredentials();
    return { headers: { ...headers, ...accepted }, tls };
  }

  /** Lets a new login take effect without a restart, but never moves to another cluster. */
  function rereadKubeconfig(): void {
    try {
      const latest = findTarget({ ...options, context: target.context }, environment);
      if (latest.cluster.server === server) loadCredentials = credentialsFor(latest);
    } catch (error) {
      // The file may be half written. The next 401 reads it again.
      if (!(error instanceof InputError)) throw error;
    }
  }

  return {
    host: new URL(server).host,
    defaultNamespace: target.namespace,
    async get(path, limits, read) {
      try {
        return await httpGet(
          new URL(server.replace(/\/$/, '') + path),
          { ...limits, proxy, credentials },
          read,
        );
      } catch (error) {
        if (hasStatus(error, 401)) rereadKubeconfig();
        throw error;
      }
    },
  };
}
