import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { DAY, MINUTE, toTimestamp } from '@/lib/domain/time';
import { deckFeeds } from '@/lib/sources/deck';
import { TIMING } from '@/lib/sources/deck/timing';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { oldConfigFile, runBerth, scratchDir, serveBerth } from '../support/berth';
import { startDeck } from '../support/deck';
import { deckConfig, prowJob } from '../support/deck-jobs';
import { followJobs, idsOf, stage } from './follow';

const fromNow = (ms: number) => toTimestamp(Date.now() + ms);
const createdIn = (ms: number) =>
  ['a', 'b'].map((name) => prowJob(name, { metadata: { creationTimestamp: fromNow(ms) } }));

/** The environment of a Berth whose clock is off by `ms`, until it gets SIGUSR2. */
function wrongClock(ms: number) {
  const script = `const { now } = Date;
    Date.now = () => now() + ${ms};
    process.on('SIGUSR2', () => (Date.now = now));`;
  return { NODE_OPTIONS: `--require "${join(scratchDir({ 'clock.cjs': script }), 'clock.cjs')}"` };
}

describe.skipIf(clusterToolsMissing)("a cluster's clock", () => {
  let cluster: TestCluster;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  const flagsFor = (namespace: string) => [
    ...['--kubeconfig', cluster.kubeconfig],
    ...['--config-path', oldConfigFile(`prowjob_namespace: ${namespace}\n`)],
  ];

  it("is said to be ahead on pages and in answers, until Berth's is put right", async () => {
    const { namespace } = await stage(cluster);
    const berth = await serveBerth(flagsFor(namespace), { env: wrongClock(-20 * MINUTE) });
    onTestFinished(async () => void (await berth.stop()));
    const warnings = async () => (await berth.json('/api/v1/status')).warnings;
    expect(await warnings()).toEqual([expect.stringContaining("about 20m ahead of Berth's clock")]);
    expect(await (await fetch(berth.url)).text()).toContain('timestamps run about 20m ahead');
    berth.child.kill('SIGUSR2');
    await expect.poll(warnings, { timeout: 60_000 }).toEqual([]);
  });

  it("is said in the terminal to be behind Berth's", async () => {
    const { namespace } = await stage(cluster);
    const { code, stderr } = await runBerth(['status', ...flagsFor(namespace)], {
      env: wrongClock(20 * MINUTE),
    });
    expect(code).toBe(0);
    expect(stderr).toContain("Berth's clock runs about 20m ahead of the cluster's");
  });

  it('is not doubted for the times that a job gives itself', async () => {
    const { namespace, watch } = await stage(cluster);
    const followed = watch();
    await followed.live();
    const status = { startTime: fromNow(DAY), pendingTime: fromNow(DAY) };
    await cluster.createJob({ name: 'odd', namespace, job: 'e2e', state: 'pending', status });
    await followed.until((state) => idsOf(state) === 'a b c odd');
    expect(followed.announced.flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  it('is seen to be ahead from a new job alone, where the Date of replies agrees', async () => {
    const { proxy, create, watch } = await stage(cluster);
    const followed = watch();
    await followed.live();
    const later = `"creationTimestamp":"${fromNow(20 * MINUTE)}"`;
    const deliver = proxy.onData;
    proxy.onData = (chunk, exchange) =>
      deliver(chunk && Buffer.from(String(chunk).replace(/"creationTimestamp":"[^"]+"/, later)), exchange);
    await create('d');
    const { warnings } = await followed.until((state) => state.warnings.length > 0);
    expect(warnings).toEqual([expect.stringContaining('about 20m ahead')]);
  });
});

describe("a Deck's clock", () => {
  async function deckWith(jobs: object[]) {
    const deck = await startDeck({ jobs, config: deckConfig({ gpu: 1 }) });
    onTestFinished(() => deck.stop());
    return deck;
  }

  it('is reported while its replies are dated wrongly, and no longer', async () => {
    const items = createdIn(-60 * MINUTE);
    const deck = await deckWith(items);
    const { until } = followJobs(deckFeeds({ url: deck.url }, { ...TIMING, jobsEveryMs: 30 }).source);
    expect((await until((state) => state.jobs)).warnings).toEqual([]);
    deck.setFault((_, response) => {
      const date = new Date(Date.now() - 20 * MINUTE).toUTCString();
      response.writeHead(200, { date }).end(JSON.stringify({ items }));
    });
    const { warnings } = await until((state) => state.warnings.length > 0);
    expect(warnings).toEqual([expect.stringContaining("about 20m ahead of Deck's")]);
    deck.setFault(null);
    await until((state) => state.warnings.length === 0);
  });

  it('is said in the terminal to be ahead when its jobs are from the future', async () => {
    const deck = await deckWith(createdIn(20 * MINUTE));
    const { stderr } = await runBerth(['status', '--from-deck', deck.url]);
    expect(stderr).toContain("about 20m ahead of Berth's clock");
    expect(stderr).not.toContain('job-a');
  });

  it("is warned of in the server's log", async () => {
    const deck = await deckWith(createdIn(20 * MINUTE));
    const berth = await serveBerth(['--from-deck', deck.url]);
    onTestFinished(async () => void (await berth.stop()));
    await expect
      .poll(() => berth.output.stderr)
      .toMatch(/"event":"warning".*about 20m ahead of Berth's clock/);
  });
});

it('doubts no clock for a saved list', async () => {
  const { stdout } = await runBerth(
    ['status', '-o', 'json', '--prowjobs', '-', '--config-path', oldConfigFile(deckConfig({ gpu: 1 }))],
    { stdin: JSON.stringify({ kind: 'List', items: createdIn(DAY) }) },
  );
  const { waiting, warnings } = JSON.parse(stdout);
  expect(waiting).toHaveLength(2);
  expect(warnings.join()).not.toMatch(/clock/);
});
