import { DECK_FILTERS, type Filters } from '@/lib/api/parameters';
import { decodeOrKeep, nameFromSegments } from '@/lib/api/paths';

/** One thing that a REF may mean. */
export type Interpretation =
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'build'; readonly job: string; readonly buildId: string }
  /** A repository may be given by its short name, or not at all. */
  | {
      readonly kind: 'pull';
      readonly org: string | null;
      readonly repo: string | null;
      readonly number: number;
    }
  | { readonly kind: 'filters'; readonly filters: Filters }
  | { readonly kind: 'author'; readonly author: string }
  /** Either `org/repo` or the short name. */
  | { readonly kind: 'repo'; readonly repo: string }
  | { readonly kind: 'link'; readonly link: string };

/** Chat and Markdown wrap what people paste. */
const WRAPPING = new Set('<>()[]"\'`“”‘’,.;\u200b\ufeff \t\r\n\u00a0');

/** At the end of a REF, one of these wraps nothing. */
const OPENING = '<([';

function unwrapped(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && WRAPPING.has(text.charAt(start))) start++;
  while (end > start && WRAPPING.has(text.charAt(end - 1)) && !OPENING.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

const isNumber = (text: string | undefined): text is string => text !== undefined && /^\d{1,15}$/.test(text);

/** What a REF may mean, most literal first. It is never fetched, only read. */
export function interpretationsOf(ref: string): Interpretation[] {
  const text = unwrapped(ref);
  const [beforeFragment = ''] = text.split('#');
  const [path = '', ...query] = beforeFragment.split('?');
  const segments = path.split('/').filter(Boolean);
  const names = new Set([ref, ref.trim(), text, path.replace(/\/$/, '')]);
  return [
    ...[...names].filter(Boolean).map((name): Interpretation => ({ kind: 'name', name })),
    ...fromShorthand(text),
    ...fromQuery(new URLSearchParams(query.join('?'))),
    ...fromPath(segments),
    ...(segments.length > 1 ? [{ kind: 'link', link: text } as const] : []),
    ...fromRepoName(text),
  ];
}

function pull(org: string | null = null, repo: string | null = null, number?: string): Interpretation[] {
  // GitHub also serves a pull request as 12.diff and 12.patch.
  const digits = number?.replace(/\.(diff|patch)$/, '');
  return isNumber(digits)
    ? [{ kind: 'pull', org: org || null, repo: repo || null, number: Number(digits) }]
    : [];
}

/** `org/repo#12`, `repo#12`, `#12` and `@author`. */
function fromShorthand(text: string): Interpretation[] {
  if (/^@\S+$/.test(text)) return [{ kind: 'author', author: text.slice(1) }];
  const [repository = '', number] = text.split('#').map((part) => part.trim().replace(/\/$/, ''));
  const parts = repository.split('/');
  return pull(parts.at(-2), parts.at(-1), number);
}

/** `org/repo`, `repo`, or the repository's URL. In Gerrit, the host is the org. */
function fromRepoName(text: string): Interpretation[] {
  const name = text.replace(/(\.git)?\/?$/, '');
  const onHost = /^(?:https?:\/\/)?[^/]+\/([^/]+\/[^/]+)$/.exec(name)?.[1];
  return [name, onHost].flatMap((repo) => (repo ? { kind: 'repo', repo } : []));
}

/** Deck's /prowjob, /rerun, /log, /pr-history, /pr and its front page's filters. */
function fromQuery(query: URLSearchParams): Interpretation[] {
  const [prowJob, job, id] = ['prowjob', 'job', 'id'].map((name) => query.get(name));
  if (prowJob) return [{ kind: 'name', name: prowJob }];
  if (job && id) return [{ kind: 'build', job, buildId: id }];
  if (query.has('pr')) return pull(query.get('org'), query.get('repo'), query.get('pr') ?? '');
  // The PR status page takes a GitHub search, such as `is:pr author:dev-1`.
  const terms = (query.get('query') ?? '').split(/\s+/).map((term) => term.split(':'));
  const searched = (name: string): string | undefined =>
    name === 'author' || name === 'repo' ? terms.find(([key]) => key === name)?.[1] : undefined;
  const filters = DECK_FILTERS.map((name) => [name, query.get(name)?.trim() || searched(name)] as const);
  const given = filters.filter(([, value]) => value);
  return given.length > 0 ? [{ kind: 'filters', filters: Object.fromEntries(given) }] : [];
}

function fromPath(raw: readonly string[]): Interpretation[] {
  const segments = raw.map(decodeOrKeep);
  const builds: Interpretation[] = [];
  const others: Interpretation[] = [];
  segments.forEach((segment, index) => {
    const at = (offset: number): string | undefined => segments[index + offset];
    const next = at(1);
    if (next !== undefined) builds.unshift({ kind: 'build', job: segment, buildId: next });
    if (/^pulls?$/i.test(segment) && at(-1) !== 'pr-logs') others.push(...pull(at(-2), at(-1), next));
    if (segment === 'pr' && next) others.push(...pull(next, at(2), at(3)));
    if (segment === 'job-history' && next) others.push({ kind: 'name', name: segments.at(-1) ?? '' });
    if ((segment === 'jobs' || segment === 'queues') && next) {
      others.push({ kind: 'name', name: nameFromSegments(raw.slice(index + 1)) });
    }
  });
  return [...builds, ...others];
}
