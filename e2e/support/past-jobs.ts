import { prowJob } from './deck-jobs';

const START = Date.parse('2026-11-01T00:00:00Z');
const stamp = (time: number) => new Date(time).toISOString().replace('.000', '');

/** Finished ProwJobs of every kind, spread evenly over 28 days from 1 November 2026. Those of `secret-org` are to be hidden. */
export function pastJobs(amount: number) {
  return Array.from({ length: amount }, (_, at) => {
    const created = START + Math.floor((at * 28 * 86_400) / amount) * 1000;
    const started = created + ((at * 7919) % 3001) * 1000;
    const secret = at % 11 === 0;
    return prowJob(`run-${at}`, {
      metadata: { creationTimestamp: stamp(created) },
      spec: {
        job: `${secret ? 'secret' : 'job'}-${at % 127}`,
        job_queue_name: ['gpu', 'lab', ''][at % 3],
        cluster: `build-${at % 2}`,
        refs: secret
          ? { org: 'secret-org', repo: 'vault' }
          : at % 5
            ? { org: 'acme', repo: `repo-${at % 4}` }
            : null,
      },
      status: {
        state: at % 7 ? 'success' : 'aborted',
        url: `https://deck.example.org/view/${at}`,
        pendingTime: stamp(started),
        completionTime: stamp(started + (60 + ((at * 104_729) % 5000)) * 1000),
      },
    });
  });
}
