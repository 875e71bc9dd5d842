/** Fixed when Berth is built. Empty, or like `/berth`. */
export const BASE_PATH: string = process.env.BERTH_BASE_PATH ?? '';

export const API_PATH = '/api/v1';

const segment = (text: string): string =>
  // A lone surrogate would make the encoder throw. URLs drop `.` and `..`, however they are escaped.
  encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD')).replace(/^~*\.{1,2}$/, '~$&');

/** The name that path segments spell. A proxy may have turned `%2F` back into a slash. */
export function nameFromSegments(segments: readonly string[]): string {
  return unescapeDots(segments.map(decodeOrKeep).join('/'));
}

/** Undoes the `~` that lets the names `.` and `..` survive a URL. */
export const unescapeDots = (name: string): string => name.replace(/^~(~*\.{1,2})$/, '$1');

export function decodeOrKeep(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

// A page and its JSON share a path, the JSON's under API_PATH.
export const queuePath = (name: string): string => `/queues/${segment(name)}`;

export const limitPath = (job: string): string => `/limits/${segment(job)}`;

export const linePath = ({ kind, name }: { kind: 'queue' | 'job'; name: string }): string =>
  kind === 'queue' ? queuePath(name) : limitPath(name);

export const jobPath = (id: string): string => `/jobs/${segment(id)}`;

export interface PullAddress {
  readonly org: string;
  readonly repo: string;
  readonly number: number | string;
}

export const pullPath = (pull: PullAddress): string =>
  `/pr/${segment(pull.org)}/${segment(pull.repo)}/${segment(String(pull.number))}`;

export function withQuery(
  path: string,
  query: Readonly<Record<string, string | number | null | undefined>>,
): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined && value !== '') search.set(name, String(value));
  }
  return search.size === 0 ? path : `${path}${path.includes('?') ? '&' : '?'}${search}`;
}

/** The URL if it is http(s), without any credentials in it. Anything else must not become a link. */
export function webUrl(text: string | null | undefined): string | null {
  if (!text || !/^https?:\/\//i.test(text) || !URL.canParse(text)) return null;
  const url = new URL(text);
  url.username = url.password = '';
  return url.href;
}
