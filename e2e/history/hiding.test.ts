import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { gitRepository } from '@/lib/testing/git-repository';
import { runBerth, scratchDir } from '../support/berth';
import { pastJobs } from '../support/past-jobs';
import { configWith } from '../support/saved-prow';

const HISTORY = ['--history', 'berth.db'];

const inFolder =
  (cwd) =>
  async (...args) => {
    const { code, stdout, stderr } = await runBerth([...args, ...HISTORY], { cwd });
    expect(code, stderr).toBe(0);
    return stdout;
  };

describe('a commit that names a job which only the job tree knows to be hidden', () => {
  const CONFIG = ['--config-path', 'config.yaml'];
  const TREE = ['--job-config-path', 'jobs'];

  function checkout() {
    const repository = gitRepository();
    repository.commit('Add the queue', {
      'config.yaml': configWith({ gpu: 1 }),
      'jobs/jobs.yaml': dump({ periodics: [{ name: 'nightly-launch-e2e', interval: '1h', hidden: true }] }),
    });
    repository.commit('More room for nightly-launch-e2e', { 'config.yaml': configWith({ gpu: 2 }) });
    return inFolder(repository.dir);
  }

  it.each([
    ['the import', [...CONFIG, ...TREE], []],
    ['the reader', CONFIG, [...CONFIG, ...TREE]],
  ])('is withheld if %s has that tree', async (_, importing, reading) => {
    const berth = checkout();
    await berth('import', '--from-git', ...importing);
    const changes = await berth('changes', ...reading);
    expect(changes).toContain('Add the queue');
    expect(changes).not.toContain('launch');
    expect(await berth('changes', '--show-hidden', ...reading)).toContain('nightly-launch-e2e');
  });
});

describe("a history's hidden repositories", () => {
  const REPORT = ['report', '--since', '2026-10-01', '--by', 'repo'];

  async function imported() {
    const cwd = scratchDir({
      'jobs.json': JSON.stringify({ items: pastJobs(200) }),
      'hiding.yaml': `${configWith({ gpu: 1 })}deck:\n  hidden_repos: [secret-org]\n`,
      'old.yaml': configWith({ gpu: 1 }),
      'other.yaml': 'prowjob_namespace: other\n',
    });
    const berth = inFolder(cwd);
    await berth('import', 'jobs.json', '--config-path', 'hiding.yaml');
    return { cwd, berth };
  }

  it('stay hidden after an import whose config does not list them', async () => {
    const { berth } = await imported();
    await berth('import', 'jobs.json', '--config-path', 'old.yaml');
    expect(await berth(...REPORT)).not.toContain('secret-org');
    expect(await berth(...REPORT, '--show-hidden')).toContain('secret-org');
  });

  it("are not judged by another Prow's config", async () => {
    const { cwd } = await imported();
    expect(await runBerth([...REPORT, ...HISTORY, '--config-path', 'other.yaml'], { cwd })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('belongs to another Prow'),
    });
  });
});
