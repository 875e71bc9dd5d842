import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { loadAll, YAMLException } from 'js-yaml';
import { z } from 'zod';
import { decode } from '@/lib/config/decode';
import { InputError } from '@/lib/domain/input-error';
import { codeOf } from '../http/errors';
import type { EnvironmentVariables } from '../http/proxy';
import { type ClusterEntry, type Kubeconfig, type UserEntry, kubeconfigSchema } from './kubeconfig-schema';

export interface ConnectOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** Where credentials are looked for when no flag names them. */
export interface Environment {
  readonly env: EnvironmentVariables;
  readonly home: string;
  readonly serviceAccountDir: string;
}

export interface Target {
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
  readonly namespace: string;
  /** Undefined for the pod's own account. */
  readonly context?: string;
}

export const processEnvironment = (): Environment => ({
  env: process.env,
  home: homedir(),
  serviceAccountDir: '/var/run/secrets/kubernetes.io/serviceaccount',
});

/** Finds the cluster and the user. Unlike kubectl, it never falls back to a default address. */
export function findTarget(options: ConnectOptions, environment: Environment): Target {
  if (options.kubeconfig !== undefined) return fromFiles([options.kubeconfig], options.context);

  const listed = (environment.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  // As with kubectl, some of the listed files may be absent.
  const present = listed.filter((file) => existsSync(file));
  if (listed.length > 0) return fromFiles(present.length > 0 ? present : listed, options.context);

  const pod = options.context === undefined ? fromPod(environment) : null;
  if (pod) return pod;

  const usual = join(environment.home, '.kube', 'config');
  if (existsSync(usual)) return fromFiles([usual], options.context);
  throw new InputError(
    `No kubeconfig found: KUBECONFIG is not set, no pod's service account applies, and ${usual} does not exist. ` +
      'Pass --kubeconfig FILE, or do without a cluster with --from-deck URL, --prowjobs FILE or --demo.',
  );
}

/** The names of a kubeconfig's contexts. */
export const contextsIn = (file: string): string[] =>
  (readKubeconfig(file).contexts ?? []).map(({ name }) => name);

function fromPod({ env, serviceAccountDir }: Environment): Target | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(serviceAccountDir, 'token');
  const namespaceFile = join(serviceAccountDir, 'namespace');
  if (!host || !port || !existsSync(tokenFile)) return null;
  return {
    cluster: {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(serviceAccountDir, 'ca.crt'),
    },
    user: { tokenFile },
    namespace: (existsSync(namespaceFile) && readFileSync(namespaceFile, 'utf8').trim()) || 'default',
  };
}

/** Of several files, the first to define a name wins. */
function fromFiles(files: readonly string[], chosen: string | undefined): Target {
  const configs = files.map(readKubeconfig);
  const refusal = (problem: string): InputError =>
    new InputError(`The kubeconfig ${files.join(delimiter)} ${problem}`);

  const contexts = configs.flatMap((config) => config.contexts ?? []);
  const name = chosen ?? configs.map((config) => config['current-context']).find(Boolean);
  const context = contexts.find((each) => each.name === name)?.context;
  if (!context) {
    const problem = name ? `has no context "${name}"` : 'has no current context';
    const names = contexts.map((each) => each.name).join(', ');
    const fix = names ? `Pass --context with one of: ${names}.` : 'Log in to the cluster to add one.';
    throw refusal(`${problem}. ${fix}`);
  }

  const cluster = configs
    .flatMap((config) => config.clusters ?? [])
    .find((each) => each.name === context.cluster)?.cluster;
  if (!cluster) throw refusal(`lacks the cluster "${context.cluster}" that context "${name}" names. Add it.`);
  if (!/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
    throw refusal(`gives cluster "${context.cluster}" a server that is not a URL. Write https://HOST:PORT.`);
  }
  const user =
    configs.flatMap((config) => config.users ?? []).find((each) => each.name === context.user)?.user ?? {};
  if (user.exec?.interactiveMode === 'Always') {
    throw refusal(
      `gives user "${context.user}" a plugin with interactiveMode: Always, and Berth gives a plugin no terminal. Log in with kubectl, and write IfAvailable.`,
    );
  }
  if (
    !user.as &&
    (user['as-uid'] || user['as-groups']?.length || Object.keys(user['as-user-extra'] ?? {}).length)
  ) {
    throw refusal(
      `gives user "${context.user}" as-uid, as-groups or as-user-extra without as. Add the user to impersonate.`,
    );
  }
  return { cluster, user, namespace: context.namespace ?? 'default', context: name };
}

function readKubeconfig(file: string): Kubeconfig {
  const parsed = kubeconfigSchema.safeParse(readYaml(file) ?? {});
  if (!parsed.success) {
    const field = z.core.toDotPath(parsed.error.issues[0]?.path ?? []);
    const problem = field ? `${field} is missing or has the wrong type` : 'it is not a YAML mapping';
    throw new InputError(`${file} is not a valid kubeconfig: ${problem}. Check it with kubectl config view.`);
  }
  resolvePaths(parsed.data, dirname(resolve(file)));
  return parsed.data;
}

/** A relative path in a kubeconfig starts from that file's folder. */
function resolvePaths({ clusters, users }: Kubeconfig, folder: string): void {
  const absolute = (path: string | undefined): string | undefined => path && resolve(folder, path);
  for (const { cluster } of clusters ?? [])
    cluster['certificate-authority'] = absolute(cluster['certificate-authority']);
  for (const { user } of users ?? []) {
    if (!user) continue;
    user.tokenFile = absolute(user.tokenFile ?? user['token-file']);
    user['client-certificate'] = absolute(user['client-certificate']);
    user['client-key'] = absolute(user['client-key']);
    // A bare command name is looked up in PATH.
    if (user.exec && basename(user.exec.command) !== user.exec.command)
      user.exec.command = resolve(folder, user.exec.command);
  }
}

function readYaml(file: string): unknown {
  try {
    return loadAll(decode({ path: file, bytes: readFileSync(file) }), { json: true })[0];
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (error instanceof YAMLException) {
      // The parser's own words can quote a credential.
      const where = error.mark ? ` at line ${error.mark.line + 1}` : '';
      throw new InputError(`The kubeconfig ${file} is not valid YAML${where}. Fix it, or log in again.`);
    }
    const problem = codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be read (${codeOf(error)})`;
    throw new InputError(
      `The kubeconfig ${file} ${problem}. Give --kubeconfig or KUBECONFIG a readable file.`,
    );
  }
}
