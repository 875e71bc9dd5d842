import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { type Measure, atMost, median } from './measure';

const FILES = 20_000;
const JOBS_PER_FILE = 5;
const FILES_PER_REPO = 10;
const QUEUES = 200;
const ROUNDS = 3;
const MAX_MEGABYTES = 500;

const PLAIN_PARSE = `
  import { readFileSync, readdirSync } from 'node:fs';
  import { load } from 'js-yaml';
  for (const path of readdirSync('ci-operator/jobs', { recursive: true })) {
    if (path.endsWith('.yaml')) load(readFileSync('ci-operator/jobs/' + path, 'utf8'));
  }`;

const CHECK = `
  import { releaseRepoInputs } from '@/lib/check/release-repo';
  import { runCheckCommand } from '@/lib/cli/check-command';
  runCheckCommand(releaseRepoInputs('.'), { output: 'json', strict: true });`;

const REPORT_MEMORY = `process.on('exit', () => writeFileSync('peak-kb', String(process.resourceUsage().maxRSS)));`;

/** A presubmit of the shape and size that prowgen writes. */
const job = (name: string, test: string, queue: number | null): string => `  - agent: kubernetes
    always_run: true
    branches:
    - ^main$
    - ^main-
    cluster: build01
    context: ci/prow/${test}
    decorate: true
    decoration_config:
      skip_cloning: true
${queue === null ? '' : `    job_queue_name: queue-${queue}\n`}    labels:
      ci-operator.openshift.io/cloud-cluster-profile: ${queue === null ? 'shared' : `profile-${queue}`}
      ci.openshift.io/generator: prowgen
      pj-rehearse.openshift.io/can-be-rehearsed: "true"
    name: ${name}-${test}
    rerun_command: /test ${test}
    spec:
      containers:
      - args:
        - --gcs-upload-secret=/secrets/gcs/service-account.json
        - --report-credentials-file=/etc/report/credentials
        - --target=${test}
        command:
        - ci-operator
        image: ci-operator:latest
        imagePullPolicy: Always
        name: ""
        resources:
          requests:
            cpu: 10m
        volumeMounts:
        - mountPath: /secrets/gcs
          name: gcs-credentials
          readOnly: true
        - mountPath: /etc/report
          name: result-aggregator
          readOnly: true
      serviceAccountName: ci-operator
      volumes:
      - name: result-aggregator
        secret:
          secretName: result-aggregator
    trigger: (?m)^/test( | .* )${test},?($|\\s.*)
`;

/** Writes a release repository in which one job of each file is in a queue that matches its pool. */
function writeTree(root: string): void {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const prow = 'core-services/prow/02_config';
  let pools = 'resources:\n- {type: shared-quota-slice, max-count: 500}\n';
  for (let queue = 0; queue < QUEUES; queue++) {
    write(
      `${prow}/org-${queue}/_prowconfig.yaml`,
      `plank:\n  job_queue_capacities:\n    queue-${queue}: 4\n`,
    );
    pools += `- {type: profile-${queue}-quota-slice, max-count: 4}\n`;
  }
  write(`${prow}/_config.yaml`, 'prowjob_namespace: ci\n');
  write(`${prow}/_boskos.yaml`, pools);
  for (let file = 0; file < FILES; file++) {
    const number = Math.floor(file / FILES_PER_REPO);
    const [org, repo] = [`org-${number % QUEUES}`, `repo-${number}`];
    const stem = `${org}-${repo}-release-4.${file % FILES_PER_REPO}`;
    const jobs = Array.from({ length: JOBS_PER_FILE }, (_, test) =>
      job(`pull-ci-${stem}`, `e2e-${test}`, test === 0 ? number % QUEUES : null),
    );
    write(
      `ci-operator/jobs/${org}/${repo}/${stem}-presubmits.yaml`,
      `presubmits:\n  ${org}/${repo}:\n${jobs.join('')}`,
    );
  }
}

interface Run {
  readonly seconds: number;
  readonly megabytes: number;
  readonly stdout: string;
}

/** Bundles a script as the product is bundled, and gives a way to time it in a fresh process. */
function program(root: string, name: string, code: string): () => Run {
  const outfile = join(root, `${name}.cjs`);
  const contents = `import { writeFileSync } from 'node:fs'; ${REPORT_MEMORY} ${code}`;
  const resolveDir = join(import.meta.dirname, '..');
  buildSync({
    stdin: { contents, resolveDir },
    alias: { '@': '.' },
    absWorkingDir: resolveDir,
    bundle: true,
    platform: 'node',
    // Only a check against a history would run the code that needs `import.meta`.
    logOverride: { 'empty-import-meta': 'silent' },
    outfile,
  });
  return () => {
    const start = performance.now();
    const stdout = execFileSync(process.execPath, [outfile], { cwd: root, encoding: 'utf8' });
    const seconds = (performance.now() - start) / 1000;
    return { seconds, megabytes: (Number(readFileSync(join(root, 'peak-kb'), 'utf8')) * 1024) / 1e6, stdout };
  };
}

function assertComplete({ stdout }: Run): void {
  const { queues, findings } = JSON.parse(stdout) as { queues: { members: number }[]; findings: unknown[] };
  const members = queues.reduce((sum, queue) => sum + queue.members, 0);
  if (members !== FILES || findings.length > 0) {
    throw new Error(`The check found ${members} members and ${findings.length} findings in a sound tree.`);
  }
}

export async function run(): Promise<Measure[]> {
  const root = mkdtempSync(join(tmpdir(), 'berth-bench-'));
  try {
    writeTree(root);
    const [parse, check] = [program(root, 'parse', PLAIN_PARSE), program(root, 'check', CHECK)];
    const rounds = Array.from({ length: ROUNDS }, () => ({ parsed: parse(), checked: check() }));
    for (const { checked } of rounds) assertComplete(checked);
    const parseSeconds = median(rounds.map(({ parsed }) => parsed.seconds));
    const checkSeconds = median(rounds.map(({ checked }) => checked.seconds));
    const peak = Math.max(...rounds.map(({ checked }) => checked.megabytes));
    const detail = `${checkSeconds.toFixed(1)} s beside ${parseSeconds.toFixed(1)} s, medians of ${ROUNDS}`;
    return [
      atMost(
        `checking ${FILES} job files, beside a plain read and parse`,
        checkSeconds / parseSeconds,
        1.5,
        detail,
      ),
      {
        name: 'peak memory of the check',
        value: `${Math.round(peak)} MB`,
        target: { text: `< ${MAX_MEGABYTES} MB`, met: peak < MAX_MEGABYTES },
      },
    ];
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
