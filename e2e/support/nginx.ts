import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePorts } from './apiserver-process';
import { ROOT, eventually, scratchDir } from './berth';
import { findTool } from './tools';

/** The nginx examples of the manual, so that the tests run just what it says. */
export const nginxExamples = () =>
  [...readFileSync(join(ROOT, 'docs/reverse-proxy.md'), 'utf8').matchAll(/```nginx\n([^`]+)```/g)].map(
    ([, text]) => text,
  );

/** A real nginx on a free loopback port, with the given `location`s in front of the upstream `berth`. */
export async function startNginx(locations: string, upstreams: string[]) {
  const url = `http://127.0.0.1:${(await freePorts(1))[0]}`;
  const dir = scratchDir();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${dir};`,
  );
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid ${dir}/pid; events {}
    http {
      access_log off; ${temporary.join(' ')}
      upstream berth { ${upstreams.map((url, index) => `server ${new URL(url).host}${index > 0 ? ' backup' : ''};`).join(' ')} }
      server { listen ${new URL(url).host}; ${locations} }
    }`,
  );
  const nginx = spawn(findTool('nginx')!, ['-e', join(dir, 'error.log'), '-p', dir, '-c', 'nginx.conf'], {
    stdio: 'inherit',
  });
  const exited = once(nginx, 'exit');
  await eventually(() => fetch(url, { redirect: 'manual' }).catch(() => null));
  return { url, stop: () => (nginx.kill(), exited) };
}
