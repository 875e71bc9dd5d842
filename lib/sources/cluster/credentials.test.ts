import { expect, it } from 'vitest';
import { credentialsFor } from './credentials';
import { CredentialsError } from './errors';
import type { UserEntry } from './kubeconfig-schema';

const gather = (user: UserEntry, server = 'https://prow.invalid') =>
  credentialsFor({ cluster: { server }, user })();
const plugin = (script: string) => ({ exec: { command: process.execPath, args: ['-e', script] } });

it('sends a token over TLS only', async () => {
  expect((await gather({ token: 's3cr3t' })).headers).toEqual({ authorization: 'Bearer s3cr3t' });
  expect(await gather({ token: 's3cr3t' }, 'http://prow.invalid')).toEqual({ headers: {} });
});

it.each([
  ['a missing token file', { tokenFile: '/absent/token' }, '/absent/token cannot be opened (ENOENT)'],
  [
    'a token file with other text',
    { tokenFile: import.meta.filename },
    `${import.meta.filename} cannot be used: it must hold one token and nothing else`,
  ],
  ['a missing plugin', { exec: { command: '/absent/plugin' } }, '/absent/plugin cannot be opened (ENOENT)'],
  ['a plugin that fails', plugin('console.error("s3cr3t"); process.exit(1)'), 'the credential plugin failed'],
  ['a plugin that prints a bare token', plugin('console.log("s3cr3t")'), 'the credential plugin failed'],
])('reports %s in words of its own', async (_, user, message) => {
  await expect(gather(user)).rejects.toEqual(new CredentialsError(message));
});
