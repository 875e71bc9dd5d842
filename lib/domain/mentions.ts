/** An org, or one of its repositories. */
export interface RepoName {
  readonly org: string;
  readonly repo: string | null;
}

/** The endings that say what kind of file it is, and so are no part of a repository's name. */
const FILE_KIND = /([-_.]*(prowconfig|pluginconfig|presubmits?|postsubmits?|periodics?))?\.ya?ml(\.gz)?$/i;

function stemOf(fileName: string, suffix: string | undefined): string {
  if (!suffix || !fileName.endsWith(suffix)) return fileName.replace(FILE_KIND, '');
  return fileName.slice(0, -suffix.length).replace(/[-_.]$/, '');
}

/** A ConfigMap key joins a path's segments with hyphens, which names contain too, so every split is possible. */
function reposOfFlattened(stem: string): RepoName[] {
  const words = stem.split('-');
  const joined = (start: number, end?: number): string => words.slice(start, end).join('-');
  return words.flatMap((_, start) => [
    { org: joined(start), repo: null },
    ...words
      .slice(start + 1)
      .map((_, at) => ({ org: joined(start, start + at + 1), repo: joined(start + at + 1) })),
  ]);
}

/**
 * The orgs and repositories that a config path or a flattened ConfigMap key can stand for, in the path's own letter
 * case. Only whole segments count, so `acme/embargo-docs` is never taken for `acme/embargo`. `suffix` is needed only
 * where supplemental files have an unusual one.
 */
export function reposOfPath(path: string, suffix?: string): RepoName[] {
  const folders = path.split('/').filter((segment) => !['', '.', '..'].includes(segment));
  const stem = stemOf(folders.pop() ?? '', suffix);
  const segments = stem === '' ? folders : [...folders, stem];
  const ofSegments = segments.flatMap((org, at) => [
    ...(at < folders.length ? [{ org, repo: null }] : []),
    ...segments.slice(at + 1, at + 2).map((repo) => ({ org, repo })),
  ]);
  // In `<org>/<repo>/<org>-<repo>-<branch>.yaml` the folders already say where the name splits.
  const repeatsFolders = folders.length >= 2 && stem.startsWith(folders.slice(-2).join('-'));
  return stem === '' || repeatsFolders ? ofSegments : [...ofSegments, ...reposOfFlattened(stem)];
}

const NAME = String.raw`[\p{L}\d]+(?:[._-]+[\p{L}\d]+)*`;
const NAMES_WITH_SLASHES = new RegExp(`${NAME}(?:/[._]?${NAME})*`, 'gu');

/** The whole, lower-cased tokens of a comment that could be an org, an `org/repo`, a short repository name or a job. */
export function namesInComment(text: string): string[] {
  const names = (text.toLowerCase().match(NAMES_WITH_SLASHES) ?? []).flatMap((token) => {
    const parts = token.replace(/\.git$/, '').split('/');
    return [...parts, ...parts.slice(1).map((part, at) => `${parts[at]}/${part}`)];
  });
  return [...new Set(names)];
}
