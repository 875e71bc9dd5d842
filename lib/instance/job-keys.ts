import type { Job } from '@/lib/domain/job';
import type { KeysOf } from '@/lib/domain/job-index';

// The indexes that searches use. Keys are in lower case wherever people do not mind the case.

const distinct = (keys: readonly (string | null)[]): string[] => [
  ...new Set(keys.flatMap((key) => key?.toLowerCase() ?? [])),
];

const pullsOf = ({ refs }: Job): Job['refs'][number]['pulls'] => refs.flatMap(({ pulls }) => pulls);

/** Tables show this much of a ProwJob's name, and it is enough to look the job up by. */
export const ID_PREFIX_LENGTH = 8;

/** A link without what varies between copies of it: the scheme, letter case, query, fragment and last slash. */
export const bareLink = (link: string): string =>
  (link.split(/[?#]/)[0] ?? '')
    .replace(/^https?:\/\//i, '')
    .replace(/\/$/, '')
    .toLowerCase();

export const JOB_KEYS = {
  name: ({ name }) => [name.toLowerCase()],
  context: ({ context }) => distinct([context]),
  idPrefix: ({ id }) => [id.slice(0, ID_PREFIX_LENGTH).toLowerCase()],
  buildId: ({ buildId }) => distinct([buildId]),
  /** Both `org/repo` and the short `repo`. */
  repo: ({ refs }) => distinct(refs.flatMap(({ org, repo }) => [`${org}/${repo}`, repo])),
  pullNumber: (job) => distinct(pullsOf(job).map(({ number }) => String(number))),
  pullLink: (job) => distinct(pullsOf(job).map(({ link }) => link && bareLink(link))),
  author: (job) => distinct(pullsOf(job).map(({ author }) => author)),
  state: ({ state }) => [state.toLowerCase()],
} satisfies Record<string, KeysOf>;

export type JobKey = keyof typeof JOB_KEYS;
