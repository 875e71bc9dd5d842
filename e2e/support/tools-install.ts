import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { scratchDir } from './berth';
import { CONDA_PREFIX, findTool, onPath, OTHER_PROGRAMS, POSTGRES_PREFIX, type Tool, TOOLS } from './tools';

const CONDA_PACKAGES: Partial<Record<Tool, string>> = {
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server',
  'kube-scheduler': 'kubernetes-server',
  kubectl: 'kubernetes-client',
  'oauth2-proxy': 'oauth2-proxy',
};

/** Installing these would start a service, so they are only unpacked. The package differs between releases. */
const UNPACKED = [
  { tool: 'nginx', program: 'usr/sbin/nginx', packages: ['nginx', 'nginx-light'] },
  { tool: 'promtool', program: 'usr/bin/promtool', packages: ['prometheus', 'promtool'] },
] as const;

const isMissing = (tool: Tool) => findTool(tool) === null;

/** Installs what it can of the programs that the tests drive, and names those still missing. */
export function installMissingTools(): string[] {
  installFromConda([...new Set(TOOLS.filter(isMissing).flatMap((tool) => CONDA_PACKAGES[tool] ?? []))]);
  if (isMissing('postgres')) installFromConda(['postgresql'], POSTGRES_PREFIX);
  if (onPath(['apt-get']) && (['chromium', 'nginx', 'promtool'] as const).some(isMissing))
    installFromDebian();
  if (!process.env.CI && isMissing('chromium')) downloadChromium();
  return TOOLS.filter(isMissing);
}

function run(command: string[], cwd?: string) {
  console.error(`$ ${command.join(' ')}`);
  // Their output goes to stderr, which leaves stdout to the test results.
  return spawnSync(command[0]!, command.slice(1), { cwd, stdio: ['ignore', 2, 2] }).status === 0;
}

function installFromConda(packages: string[], prefix = CONDA_PREFIX) {
  const conda = onPath(['micromamba', 'mamba', 'conda']);
  if (packages.length === 0 || !conda) return;
  const verb = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  run([conda, verb, '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
}

function installFromDebian() {
  const isRoot = process.getuid?.() === 0;
  if (isRoot || spawnSync('sudo', ['-n', 'true']).status === 0) {
    const apt = [
      ...(isRoot ? [] : ['sudo', '-n']),
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
    ];
    run([...apt, 'update']);
    if (isMissing('chromium')) run([...apt, 'install', '-y', '--no-install-recommends', 'chromium']);
  }
  for (const { tool, program, packages } of UNPACKED) {
    for (const name of packages) if (isMissing(tool)) unpack(name, program);
  }
}

function unpack(packageName: string, program: string) {
  const dir = scratchDir();
  if (!run(['apt-get', '-qq', 'download', packageName], dir)) return;
  run(['dpkg-deb', '--extract', ...readdirSync(dir), '.'], dir);
  if (existsSync(join(dir, program))) copyFileSync(join(dir, program), freePlace(basename(program)));
}

function downloadChromium() {
  const require = createRequire(import.meta.url);
  if (!run([process.execPath, require.resolve('@playwright/test/cli'), 'install', '--no-shell', 'chromium']))
    return;
  symlinkSync(require('@playwright/test').chromium.executablePath(), freePlace('chromium'));
}

function freePlace(name: string) {
  mkdirSync(OTHER_PROGRAMS, { recursive: true });
  rmSync(join(OTHER_PROGRAMS, name), { force: true });
  return join(OTHER_PROGRAMS, name);
}
