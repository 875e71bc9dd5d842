import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from 'vitest';
import { eventually, scratchDir } from '@/e2e/support/berth';
import { makeCertificates, opensslMissing } from '@/e2e/support/certificates';
import { listenDuringTest, startHttpProxy, startSocksProxy } from '@/e2e/support/forward-proxy';
import { connect } from './connect';
import { describeError } from './errors';

const base64 = (text) => Buffer.from(text).toString('base64');

describe.skipIf(opensslMissing)("a kubeconfig's settings", () => {
  let certificates;
  beforeAll(() => void (certificates = makeCertificates()));

  /** A server that answers with what it was sent, and `/401` with that status. */
  const startServer = () =>
    listenDuringTest(
      createServer({ ...certificates, requestCert: true, rejectUnauthorized: false }, (request, response) => {
        const client = request.socket.getPeerCertificate().subject?.CN;
        response
          .writeHead(request.url === '/401' ? 401 : 200)
          .end(JSON.stringify({ ...request.headers, client }));
      }),
    );

  /** Gives a function that resolves to the server's answer, or to Berth's message. */
  function client(port, { cluster = {}, user = {}, env = {}, files = {} }) {
    const defaults = { server: `https://127.0.0.1:${port}`, 'certificate-authority': certificates.rootFile };
    const config = JSON.stringify({
      'current-context': 'a',
      contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
      clusters: [{ name: 'a', cluster: { ...defaults, ...cluster } }],
      users: [{ name: 'a', user }],
    });
    const home = scratchDir({ config, ...files });
    if (files.plugin) chmodSync(join(home, 'plugin'), 0o755);
    const connection = connect({ kubeconfig: join(home, 'config') }, { env, home, serviceAccountDir: home });
    return (path = '/', silenceMs = 20_000) =>
      connection.get(path, { silenceMs }, json).catch((error) => describeError(error, {}, connection.host));
  }

  it.each([
    [
      'a token',
      () => ({ user: { token: 'abc' } }),
      { authorization: 'Bearer abc', 'accept-encoding': 'gzip' },
    ],
    [
      'a token file in UTF-16',
      () => ({
        user: { token: 'old', tokenFile: 'token' },
        files: { token: Buffer.from('\uFEFFabc\r\n', 'utf16le') },
      }),
      { authorization: 'Bearer abc' },
    ],
    [
      'a password',
      () => ({ user: { username: 'me', password: 'pw' } }),
      { authorization: `Basic ${base64('me:pw')}` },
    ],
    [
      'a client certificate',
      () => ({
        user: { 'client-certificate': 'crt', 'client-key-data': base64(certificates.key) },
        files: { crt: certificates.cert },
      }),
      { client: 'leaf' },
    ],
    [
      'impersonation',
      () => ({
        user: { as: 'me', 'as-uid': '7', 'as-groups': ['a', 'b'], 'as-user-extra': { 'acme/team': ['ci'] } },
      }),
      {
        'impersonate-user': 'me',
        'impersonate-uid': '7',
        'impersonate-group': 'a, b',
        'impersonate-extra-acme%2fteam': 'ci',
      },
    ],
    [
      'disable-compression',
      () => ({ cluster: { 'disable-compression': true } }),
      { 'accept-encoding': 'identity' },
    ],
    [
      'a CA file with only an intermediate',
      () => ({ cluster: { 'certificate-authority': certificates.intermediateFile } }),
      { 'user-agent': 'berth' },
    ],
    [
      'insecure-skip-tls-verify',
      () => ({ cluster: { 'certificate-authority': null, 'insecure-skip-tls-verify': true } }),
      { 'user-agent': 'berth' },
    ],
    [
      'tls-server-name',
      () => ({ cluster: { 'tls-server-name': 'prow.invalid' } }),
      { 'user-agent': 'berth' },
    ],
  ])('include %s', async (_, settings, sent) => {
    expect(await client(await startServer(), settings())()).toMatchObject(sent);
  });

  it('include an oidc auth-provider, and name one that gives no token', async () => {
    const port = await startServer();
    const token = `${base64('{}')}.${base64(JSON.stringify({ exp: Date.now() }))}.signature`;
    const oidc = { 'auth-provider': { name: 'oidc', config: { 'id-token': token } } };
    expect(await client(port, { user: oidc })()).toMatchObject({ authorization: `Bearer ${token}` });
    expect(await client(port, { user: { 'auth-provider': { name: 'openstack' } } })()).toContain(
      'the auth-provider "openstack" gave no token',
    );
  });

  describe('for an exec plugin', () => {
    const withPlugin = (status, exec = {}, cluster = {}) => ({
      cluster,
      user: {
        exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './plugin', args: null, ...exec },
      },
      files: { plugin: `#!${process.execPath}\nconsole.log(JSON.stringify({ status: ${status} }));` },
    });

    it('keep a credential with no expiry until it is refused', async () => {
      const get = client(await startServer(), withPlugin('{ token: crypto.randomUUID() }'));
      const { authorization } = await get();
      expect(authorization).toMatch(/^Bearer /);
      expect(await get()).toMatchObject({ authorization });
      expect(await get('/401')).toContain('401 Unauthorized');
      expect((await get()).authorization).not.toBe(authorization);
    });

    it('replace a credential that has expired', async () => {
      const get = client(
        await startServer(),
        withPlugin('{ token: crypto.randomUUID(), expirationTimestamp: new Date() }'),
      );
      expect((await get()).authorization).not.toBe((await get()).authorization);
    });

    it('take a client certificate from it', async () => {
      const status = JSON.stringify({
        clientCertificateData: certificates.cert,
        clientKeyData: certificates.key,
      });
      expect(await client(await startServer(), withPlugin(status))()).toMatchObject({ client: 'leaf' });
    });

    it('tell it about the cluster only with provideClusterInfo', async () => {
      const port = await startServer();
      const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'prow' } }];
      const told = async (exec) => {
        const settings = withPlugin('{ token: process.env.KUBERNETES_EXEC_INFO }', exec, { extensions });
        return JSON.parse((await client(port, settings)()).authorization.slice('Bearer '.length));
      };
      expect(await told({})).toEqual({
        kind: 'ExecCredential',
        apiVersion: 'client.authentication.k8s.io/v1',
        spec: { interactive: false },
      });
      expect((await told({ provideClusterInfo: true })).spec.cluster).toEqual({
        server: `https://127.0.0.1:${port}`,
        'certificate-authority-data': base64(readFileSync(certificates.rootFile)),
        config: { audience: 'prow' },
      });
    });
  });

  describe('for a proxy', () => {
    const server = 'https://prow.invalid:6443';

    it('follow HTTPS_PROXY, with its login', async () => {
      const port = await startServer();
      const proxy = await startHttpProxy(port);
      const get = client(port, {
        cluster: { server },
        user: { token: 'abc' },
        env: { HTTPS_PROXY: `http://me:p%40ss@${proxy.host}` },
      });
      expect(await get()).toMatchObject({ authorization: 'Bearer abc', host: 'prow.invalid:6443' });
      expect(proxy.asked).toEqual([{ target: 'prow.invalid:6443', login: `Basic ${base64('me:p@ss')}` }]);
    });

    it('put proxy-url before the variables', async () => {
      const port = await startServer();
      const proxy = await startHttpProxy(port);
      const get = client(port, { cluster: { 'proxy-url': `http://${proxy.host}` }, env: { NO_PROXY: '*' } });
      expect(await get()).toMatchObject({ 'user-agent': 'berth' });
      expect(proxy.asked).toEqual([{ target: `127.0.0.1:${port}` }]);
    });

    it('let a SOCKS proxy resolve the name', async () => {
      const port = await startServer();
      const proxy = await startSocksProxy(port);
      const get = client(port, { cluster: { server, 'proxy-url': `socks5://${proxy.host}` } });
      expect(await get()).toMatchObject({ host: 'prow.invalid:6443' });
      expect(proxy.asked).toEqual(['prow.invalid']);
    });

    it("check the certificate against the server's name, not the proxy's", async () => {
      const port = await startServer();
      const proxy = await startHttpProxy(port);
      const get = client(port, { cluster: { server: 'https://other.invalid', 'proxy-url': proxy.host } });
      expect(await get()).toContain('the TLS connection failed (ERR_TLS_CERT_ALTNAME_INVALID)');
    });

    it("do not take the proxy's refusal for the cluster's", async () => {
      const proxy = await startHttpProxy(await startServer(), 403);
      const message = await client(0, {
        cluster: { server },
        env: { HTTPS_PROXY: `me:secret@${proxy.host}` },
      })();
      expect(message).toContain(`: the proxy ${proxy.host} answered 403 Forbidden. Check HTTPS_PROXY.`);
      expect(message).not.toContain('secret');
    });

    it('name a proxy that hangs up or is silent, and let go of it', async () => {
      const through = async (onConnection) =>
        client(0, {
          cluster: {
            server,
            'proxy-url': `127.0.0.1:${await listenDuringTest(net.createServer(onConnection))}`,
          },
        });
      expect(await (await through((socket) => socket.destroy()))()).toMatch(
        /the proxy \S+ gave no connection .* Check proxy-url/,
      );
      const sockets = [];
      expect(await (await through((socket) => sockets.push(socket.resume())))('/', 1000)).toMatch(
        /the proxy \S+ does not answer/,
      );
      await eventually(() => sockets.every((socket) => socket.destroyed));
    });
  });
});
