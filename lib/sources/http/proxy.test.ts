import { expect, it } from 'vitest';
import { InputError } from '@/lib/domain/input-error';
import { proxyFromEnvironment } from './proxy';

const chosen = (target, env) => proxyFromEnvironment(new URL(target), env)?.url.href ?? null;

it.each([
  ['https://prow.example.org', { HTTPS_PROXY: 'http://a:1', https_proxy: 'http://b:1' }, 'http://a:1/'],
  ['https://prow.example.org', { HTTPS_PROXY: '', https_proxy: 'b:1' }, 'http://b:1/'],
  ['https://prow.example.org', { HTTP_PROXY: 'http://a:1' }, null],
  ['http://prow.example.org', { HTTPS_PROXY: 'http://a:1', http_proxy: 'https://b:1' }, 'https://b:1/'],
  ['https://prow.example.org', { HTTPS_PROXY: 'a:1', no_proxy: 'example.org' }, null],
])('sends %s with %j through %s', (target, env, proxy) => expect(chosen(target, env)).toBe(proxy));

it.each([
  ['localhost:6443', '', true],
  ['127.0.0.2', '', true],
  ['[::1]', '', true],
  ['prow.example.org', '', false],
  ['prow.example.org', '*', true],
  ['prow.example.org', 'other, Example.org', true],
  ['prow.example.org', '*.example.org', true],
  ['example.org', '.example.org', false],
  ['badexample.org', 'example.org', false],
  ['prow.example.org', 'prow.example.org:443', true],
  ['prow.example.org:6443', 'prow.example.org:443', false],
  ['172.30.0.1', '.svc,172.30.0.0/16', true],
  ['172.31.0.1', '172.30.0.0/16,0.1,172.31.0.0/99', false],
  ['10.0.0.1:6443', '10.0.0.1:6443', true],
  ['[fd00::1]', 'fd00::/8', true],
  ['[fd00::1]:6443', '[fd00::1]:6443', true],
])('reaches %s directly with NO_PROXY=%s: %s', (host, NO_PROXY, direct) => {
  expect(chosen(`https://${host}`, { HTTPS_PROXY: 'a:1', NO_PROXY }) === null).toBe(direct);
});

it.each(['ftp://me:secret@a', 'http://me:secret@a:port'])(
  'refuses %s by name, without its value',
  (value) => {
    expect(() => chosen('https://prow.example.org', { https_proxy: value })).toThrow(
      new InputError(
        'https_proxy must be an http, https or socks5 URL, such as http://proxy.example.org:3128.',
      ),
    );
  },
);
