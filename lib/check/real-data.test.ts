import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchDir } from '@/e2e/support/berth';
import { DEFAULT_SUPPLEMENTAL_SUFFIX, loadConfig } from '@/lib/config/load';
import { DAY } from '@/lib/domain/time';
import { releaseRepoInputs } from './release-repo';
import { runCheck } from './run';
import { capacities, presubmits, profile } from './fixtures/release';

const real = process.env.BERTH_REAL_DATA;

describe.skipIf(!real)('real configs, from BERTH_REAL_DATA', () => {
  it("Kubernetes' queues are sound, and have their members", async () => {
    const inputs = {
      baseDir: join(real, 'kubernetes/config'),
      configPath: 'prow/config.yaml',
      jobConfigPath: 'jobs',
      supplementalDirs: [],
      supplementalSuffix: DEFAULT_SUPPLEMENTAL_SUFFIX,
    };
    const { queues, findings } = await runCheck(inputs);
    expect(findings).toMatchObject([{ code: 'schedules-collide', queue: 'test-infra-staging-image-push' }]);
    expect(queues.map(({ name, capacity, members }) => [name, capacity, members.length])).toEqual([
      ['5k-aws-scale-test', 1, 3],
      ['5k-gce-scale-test', 4, 8],
      ['gce-gpu-test', 10, 14],
      ['k8sio-image-promo', 1, 2],
      ['test-infra-staging-image-push', 1, 17],
    ]);
    expect(loadConfig(inputs).queues.get('k8sio-image-promo')).toMatchObject({
      definedAt: { file: 'prow/config.yaml', line: 11 },
      comment: 'limits concurrency for image promoter jobs',
    });
  });

  it("OpenShift's sharded config of 2021 loads clean", async () => {
    const inputs = releaseRepoInputs('openshift-2021', real);
    expect(await runCheck(inputs)).toMatchObject({ queues: [], findings: [], hasJobs: true });
    expect(loadConfig(inputs)).toMatchObject({
      namespace: 'ci',
      maxConcurrency: 1000,
      deckUrl: 'https://prow.ci.openshift.org',
      maxJobAgeMs: DAY,
    });
  });

  it('a queue added to it is measured against its real pool', async () => {
    const copy = scratchDir();
    cpSync(join(real, 'openshift-2021'), copy, { recursive: true });
    const job = { name: 'e2e', job_queue_name: 'aws', labels: profile('aws-2') };
    writeFileSync(
      join(copy, 'core-services/prow/02_config/shiftstack/_prowconfig.yaml'),
      capacities('aws: 900'),
    );
    writeFileSync(join(copy, 'ci-operator/jobs/e2e.yaml'), JSON.stringify(presubmits(job)));
    expect((await runCheck(releaseRepoInputs(copy))).findings).toMatchObject([
      {
        code: 'pool-mismatch',
        message: expect.stringMatching(/900 leases, but pool aws-2-quota-slice has \d+/),
      },
    ]);
  });
});
