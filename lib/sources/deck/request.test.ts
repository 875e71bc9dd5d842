import { execFile } from 'node:child_process';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROOT, scratchDir } from '@/e2e/support/berth';
import { makeCertificates, opensslMissing } from '@/e2e/support/certificates';
import { deckConfig } from '@/e2e/support/deck-jobs';
import { listenDuringTest, startHttpProxy } from '@/e2e/support/forward-proxy';

// Node reads NODE_EXTRA_CA_CERTS only at start-up, so each request comes from a process of its own.
describe.skipIf(opensslMissing)('a request to Deck', () => {
  const outfile = join(scratchDir(), 'fetch.cjs');
  let certificates;
  beforeAll(() => {
    certificates = makeCertificates();
    const contents = `import { fetchDeckConfig } from './lib/sources/deck/config';
      fetchDeckConfig(process.argv[2]).then((config) => config.namespace, String).then(console.log);`;
    buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', outfile });
  });
  const namespaceAt = async (url, env) =>
    (await promisify(execFile)(process.execPath, [outfile, url], { env })).stdout.trim();
  const answer = (_, response) => response.end(deckConfig({}));
  const startHttpsDeck = () => listenDuringTest(https.createServer(certificates, answer));

  it('trusts a private certificate authority only when told to', async () => {
    const url = `https://127.0.0.1:${await startHttpsDeck()}`;
    expect(await namespaceAt(url, {})).toMatch(/the TLS connection failed \(\w+\).*NODE_EXTRA_CA_CERTS/);
    expect(await namespaceAt(url, { NODE_EXTRA_CA_CERTS: certificates.rootFile })).toBe('ci');
  });

  it('goes through HTTPS_PROXY', async () => {
    const proxy = await startHttpProxy(await startHttpsDeck());
    const env = { NODE_EXTRA_CA_CERTS: certificates.rootFile, HTTPS_PROXY: `http://${proxy.host}` };
    expect(await namespaceAt('https://prow.invalid', env)).toBe('ci');
    expect(proxy.asked).toEqual([{ target: 'prow.invalid:443' }]);
  });

  it('goes through HTTP_PROXY', async () => {
    const proxy = await startHttpProxy(await listenDuringTest(http.createServer(answer)));
    expect(await namespaceAt('http://prow.invalid', { http_proxy: proxy.host })).toBe('ci');
    expect(proxy.asked).toEqual([{ target: 'http://prow.invalid/config' }]);
  });

  it.each(['http', 'https'])('names a proxy for %s that wants a login', async (scheme) => {
    const proxy = await startHttpProxy(await startHttpsDeck(), 407);
    expect(await namespaceAt(`${scheme}://prow.invalid`, { [`${scheme}_proxy`]: proxy.host })).toContain(
      `the proxy ${proxy.host} answered 407 Proxy Authentication Required. Check ${scheme}_proxy.`,
    );
  });
});
