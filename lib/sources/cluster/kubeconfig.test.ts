import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { InputError } from '@/lib/domain/input-error';
import { type ConnectOptions, findTarget } from './kubeconfig';

const SECRET = 's3cr3t';
const POD = { KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '443' };

const kubeconfig = (name: string, user = `token: ${SECRET}`) => `current-context: ${name}
clusters:
- name: ${name}
  cluster: {server: "https://${name}.invalid", certificate-authority: ca.crt}
contexts:
- name: ${name}
  context: {cluster: ${name}, user: ${name}}
- name: ${name}-ci
  context: {cluster: ${name}, user: ${name}, namespace: ci}
users:
- name: ${name}
  user:
    ${user}
`;

let home: string;
beforeEach(() => void (home = mkdtempSync(join(tmpdir(), 'berth-kubeconfig-'))));
afterEach(() => rmSync(home, { recursive: true }));

function write(path: string, content: string | Buffer) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content);
  return join(home, path);
}
const find = (options: ConnectOptions, env = {}) =>
  findTarget(options, { env, home, serviceAccountDir: join(home, 'pod') });

describe('finding the cluster', () => {
  it("prefers the flag, then KUBECONFIG, then the pod's account, then the usual file", () => {
    write('.kube/config', kubeconfig('usual'));
    write('pod/token', SECRET);
    write('pod/namespace', 'prow\n');
    const env = { ...POD, KUBECONFIG: write('env', kubeconfig('env')) };
    expect(find({ kubeconfig: write('flag', kubeconfig('flag')) }, env).cluster.server).toBe(
      'https://flag.invalid',
    );
    expect(find({}, env).cluster.server).toBe('https://env.invalid');
    expect(find({}, POD)).toMatchObject({ cluster: { server: 'https://[::1]:443' }, namespace: 'prow' });
    expect(find({ context: 'usual-ci' }, POD)).toMatchObject({
      cluster: { server: 'https://usual.invalid' },
      namespace: 'ci',
    });
    expect(find({})).toMatchObject({ cluster: { server: 'https://usual.invalid' }, namespace: 'default' });
  });

  it('merges the files of KUBECONFIG as kubectl does', () => {
    const files = [
      join(home, 'absent'),
      write('empty', ''),
      write('1', kubeconfig('a')),
      write('2', kubeconfig('a', 'token: late')),
      write('3', kubeconfig('b')),
    ];
    const env = { KUBECONFIG: files.join(delimiter) };
    expect(find({}, env).user).toMatchObject({ token: SECRET });
    expect(find({ context: 'b' }, env).cluster.server).toBe('https://b.invalid');
  });

  it("resolves paths from the kubeconfig's folder", () => {
    expect(find({ kubeconfig: write('deep/config', kubeconfig('a', 'tokenFile: token')) })).toMatchObject({
      cluster: { 'certificate-authority': join(home, 'deep/ca.crt') },
      user: { tokenFile: join(home, 'deep/token') },
    });
  });

  it('reads a file that PowerShell saved', () => {
    const saved = Buffer.from(`\ufeff${kubeconfig('a').replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(find({ kubeconfig: write('config', saved) }).user.token).toBe(SECRET);
  });

  it('never falls back to a default address, or past a file that was named', () => {
    expect(() => find({})).toThrow(/No kubeconfig found.*Pass --kubeconfig/);
    write('.kube/config', kubeconfig('usual'));
    expect(() => find({}, { KUBECONFIG: join(home, 'typo') })).toThrow(/typo does not exist/);
    expect(() => find({ kubeconfig: home })).toThrow(/cannot be read \(EISDIR\)/);
  });

  it.each([
    ['broken YAML', kubeconfig('a', `token: ${SECRET}: [`), undefined, /not valid YAML at line 13/],
    ['an unknown alias', kubeconfig('a', `token: *${SECRET}`), undefined, /not valid YAML at line 13/],
    ['a bare token', SECRET, undefined, /not a YAML mapping/],
    [
      'a cluster with no server',
      kubeconfig('a').replace('server', 'sever'),
      undefined,
      /clusters\[0\]\.cluster\.server is missing/,
    ],
    ['a server that is no URL', kubeconfig('a').replace('https://', `${SECRET}@`), undefined, /not a URL/],
    [
      'an undefined cluster',
      kubeconfig('a').replace('cluster: a,', 'cluster: z,'),
      undefined,
      /lacks the cluster "z"/,
    ],
    [
      'a plugin that needs a terminal',
      kubeconfig('a', 'exec: {command: login, interactiveMode: Always}'),
      undefined,
      /interactiveMode: Always/,
    ],
    [
      'groups with no user to impersonate',
      kubeconfig('a', 'as-groups: [admins]'),
      undefined,
      /as-groups .* without as/,
    ],
    [
      'a setting of the wrong type',
      kubeconfig('a', `as-groups: ${SECRET}`),
      undefined,
      /users\[0\]\.user\["as-groups"\] is missing or/,
    ],
    ['an empty file', '', undefined, /no current context\. Log in/],
    ['an unknown context', kubeconfig('a'), 'b', /no context "b"\. Pass --context with one of: a, a-ci/],
  ])('refuses %s without quoting a credential', (_, text, context, message) => {
    const attempt = () => find({ kubeconfig: write('config', text), context });
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
    expect(attempt).not.toThrow(SECRET);
  });
});
