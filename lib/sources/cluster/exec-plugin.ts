import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { Credentials } from '../http/client';
import { codeOf } from '../http/errors';
import { CredentialsError } from './errors';
import type { ClusterEntry, ExecEntry } from './kubeconfig-schema';

const EXTENSION_NAME = 'client.authentication.k8s.io/exec';
const DEFAULT_API_VERSION = 'client.authentication.k8s.io/v1beta1';

const statusSchema = z
  .object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  })
  .refine((status) => status.token || status.clientCertificateData);
const outputSchema = z.object({ status: statusSchema });

/** Runs a kubeconfig's `exec` plugin, and keeps its credential until that expires, which may be never. */
export function execPlugin(
  exec: ExecEntry,
  cluster: ClusterEntry,
): (ca: string | undefined) => Promise<Credentials> {
  let status: z.infer<typeof statusSchema> | undefined;
  return async (ca) => {
    if (!status || Date.parse(status.expirationTimestamp ?? '') <= Date.now()) {
      status = await run(exec, execInfo(exec, cluster, ca));
    }
    const { token, clientCertificateData: cert, clientKeyData: key } = status;
    return {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      tls: cert && key ? { cert, key } : {},
    };
  };
}

/** What kubectl tells a plugin, in the variable KUBERNETES_EXEC_INFO. */
function execInfo(exec: ExecEntry, cluster: ClusterEntry, ca: string | undefined): object {
  const clusterInfo = {
    ...cluster,
    'certificate-authority': undefined,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    extensions: undefined,
    config: cluster.extensions?.find(({ name }) => name === EXTENSION_NAME)?.extension,
  };
  return {
    kind: 'ExecCredential',
    apiVersion: exec.apiVersion ?? DEFAULT_API_VERSION,
    spec: { interactive: false, ...(exec.provideClusterInfo && { cluster: clusterInfo }) },
  };
}

async function run({ command, args, env }: ExecEntry, info: object): Promise<z.infer<typeof statusSchema>> {
  const variables = Object.fromEntries((env ?? []).map(({ name, value }) => [name, value ?? '']));
  try {
    const running = promisify(execFile)(command, args ?? [], {
      env: { ...process.env, ...variables, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
    });
    // A plugin that prompts must fail rather than wait for ever.
    running.child.stdin?.end();
    return outputSchema.parse(JSON.parse((await running).stdout)).status;
  } catch (error) {
    // What the plugin printed is left out, as it can hold a credential.
    const started = (error as NodeJS.ErrnoException).path === undefined;
    throw new CredentialsError(
      started ? 'the credential plugin failed' : `${command} cannot be opened (${codeOf(error)})`,
    );
  }
}
