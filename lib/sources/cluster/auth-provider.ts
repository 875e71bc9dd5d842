import type { RequestOptions } from 'node:https';
import type { Credentials } from '../http/client';
import { CredentialsError } from './errors';

/** A kubeconfig's `auth-provider`, such as `oidc`. Only this needs client-node, which costs 75 MB to import. */
export function authProvider(
  provider: { readonly name: string },
  server: string,
): () => Promise<Credentials> {
  return async () => {
    const { KubeConfig } = await import('@kubernetes/client-node');
    const config = new KubeConfig();
    // client-node writes a refreshed token into `provider`, where the next call finds it.
    config.loadFromClusterAndUser(
      { name: 'cluster', server, skipTLSVerify: true },
      { name: 'user', authProvider: provider },
    );
    const options: RequestOptions & { headers: { Authorization?: string } } = { headers: {} };
    // Its errors can quote a credential, and each of them leaves the header unset.
    await config.applyToHTTPSOptions(options).catch(() => {});
    const authorization = options.headers.Authorization;
    if (!authorization) throw new CredentialsError(`the auth-provider "${provider.name}" gave no token`);
    return { headers: { authorization } };
  };
}
