import { hash, randomUUID } from 'node:crypto';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { oncePer } from '@/lib/domain/collections';
import { type Job, byAge } from '@/lib/domain/job';
import type { KeysOf } from '@/lib/domain/job-index';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { type Audience, type Subject, isVisible } from '@/lib/domain/visibility';
import type { Snapshot } from '@/lib/instance/snapshot';
import { type ShownJob, asHidden, asVisible } from './shown-job';

export const OPAQUE_PREFIX = 'hidden-';

/** An unsalted hash of a name would confirm a guess at it. A thread takes on the salt of the one that started it. */
const SALT = (getEnvironmentData('salt') as string | undefined) ?? randomUUID();
setEnvironmentData('salt', SALT);

const digest = (text: string): string => OPAQUE_PREFIX + hash('sha256', text).slice(0, 16);

/** Stands for a name that may not be shown. It stays the same for as long as this process runs. */
export const opaqueName = (name: string): string => digest(SALT + name);

/** A uid cannot be guessed, so its hash needs no salt, and every replica gives the same. */
const opaqueId = ({ id, uid }: Job): string => (uid === id ? opaqueName(id) : digest(uid));

export const byOpaqueId: KeysOf = (job) => [opaqueId(job)];

/** The one place that decides what an audience may see. A `Job` goes in, and a `ShownJob` comes out. */
export class Door {
  readonly hiddenRepos: ReadonlySet<string>;
  private readonly originals = new WeakMap<ShownJob, Job>();

  constructor(
    readonly audience: Audience,
    hiddenRepos: readonly string[],
  ) {
    this.hiddenRepos = new Set(hiddenRepos);
  }

  /** Whether a job, a job's definition, or whatever is about one of those may be shown. */
  readonly allows = (subject: Subject): boolean => isVisible(subject, this.audience, this.hiddenRepos);

  /** Whether there are such jobs, and none may be seen. Whatever they share, such as a name, is then hidden too. */
  readonly hidesAll = oncePer((jobs: readonly Job[]) => jobs.length > 0 && !jobs.some(this.allows));

  /** The id that readers see. */
  idOf(job: Job): string {
    return this.allows(job) ? job.id : opaqueId(job);
  }

  /** The same job always gives the same object. */
  readonly show = oncePer((job: Job): ShownJob => {
    const shown = this.allows(job) ? asVisible(job) : asHidden(job, opaqueId(job));
    this.originals.set(shown, job);
    return shown;
  });

  /** Oldest first, then by the id that readers see, so that the order gives nothing away about a real one. */
  readonly showAll = oncePer((jobs: readonly Job[]): readonly ShownJob[] => jobs.map(this.show).sort(byAge));

  /** For this folder alone, which must ask admission and forecasts about the real job. */
  original(job: ShownJob): Job {
    return this.originals.get(job) as Job;
  }
}

const doors = oncePer((audience: Audience) =>
  oncePer(({ hiddenRepos }: ProwConfig) => new Door(audience, hiddenRepos)),
);

/** The door stays the same until the config changes, and so does all that it has shown. */
export const doorOf = ({ settings, config }: Snapshot): Door => doors(settings.audience)(config);
