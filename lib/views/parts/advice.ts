import type { Advice } from '@/lib/diagnosis/advice';
import type { Holder } from '@/lib/diagnosis/slot-holders';

const TEXTS: Readonly<Record<Exclude<Advice['key'], 'limit-dominant-job'>, string>> = {
  'other-agent': "Ask whoever runs that agent's controller.",
  scheduling: "Nothing, unless it lasts for minutes: then ask on-call to check Prow's scheduler.",
  abandoned: 'Run the job again, and ask on-call to delete this ProwJob so that it stops counting.',
  'queue-undefined':
    'Add the queue to plank.job_queue_capacities, or correct job_queue_name and run the job again. Names are case-sensitive.',
  'queue-paused': "Ask the queue's owners when they will resume it.",
  'job-limit': 'Wait for the other runs. If one is no longer needed, abort it in Deck.',
  'queue-full': 'Nothing: the job keeps its place, and starts by itself when its turn comes.',
  'behind-older':
    'Nothing, if the older jobs are about to start. If one is blocked and not needed, abort it in Deck.',
  'global-limit': 'Wait for jobs to finish. If this is common, on-call can raise plank.max_concurrency.',
  'limit-unknown': "The git history of Prow's config says what the limits were.",
  stalled: "Tell on-call. Plank's logs (prow-controller-manager) say why it cannot start the job.",
  ready: 'Nothing. Wait for Plank.',
  'wait-for-turn': 'Nothing: the job starts by itself when its turn comes.',
  'land-capacity-first':
    'Land the capacity first, in a pull request of its own: a rehearsal runs against the deployed config. It can take 17 more minutes to start after that.',
  'fix-rejected-config':
    'A new capacity for this queue has merged, but Plank has rejected that config. Ask on-call to fix what stops it from loading.',
  'limits-in-doubt':
    'If it does not start within a minute, Plank probably enforces an older limit. Ask on-call to fix what stops the config from loading.',
  'overdue-holder':
    'Ask on-call about the job that has run far too long. Aborting it in Deck frees its slot.',
  'stuck-behind':
    'Ask on-call about the job ahead that cannot start. It keeps its place until it is aborted or deleted.',
  'plank-down':
    'Tell on-call that Plank (prow-controller-manager) is down. The job keeps its place meanwhile.',
  'stuck-holders':
    'The job keeps its place. If the holders stay stuck, tell on-call, since this job may meet the same fault when its turn comes.',
  'partial-view':
    'If it has not started within a few minutes, ask on-call, who can see the jobs that this view lacks.',
  'stale-data': 'Act on none of this until the data is current: the job may have started or ended since.',
  'keeps-place-on-retest':
    'Do not /test again or push: either sends this job to the back of the line. /retest leaves it alone.',
  'loses-place-on-retest':
    'Do not /test, /retest or push: each sends this job to the back of the line. It reports no status, so if it always runs, /retest starts it again.',
  'tide-retest':
    'Tide started this retest. Whenever the base branch moves, Tide starts a new one at the back of the line, so this one may not keep its place.',
  'tide-batch':
    "This is a Tide batch. /test does not affect it and no newer run replaces it, but its branch's merges wait for it.",
};

export const limitDominantJob = ({ name, jobs }: Holder): string =>
  jobs.some(({ maxConcurrency }) => maxConcurrency > 0)
    ? `Lower the max_concurrency of ${name ?? 'the hidden job with the most runs'}, so that it leaves slots for other jobs.`
    : `Give ${name ?? 'the hidden job with the most runs'} a max_concurrency, so that it leaves slots for other jobs.`;

export const adviceText = (advice: Advice): string =>
  advice.key === 'limit-dominant-job'
    ? `${advice.holder.name ?? 'One hidden job'} holds ${advice.holder.jobs.length} of the global limit's slots. ${limitDominantJob(advice.holder)}`
    : TEXTS[advice.key];
