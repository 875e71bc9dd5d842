import type { LimitEntry } from '@/lib/history/limit-entries';
import { type Checkout, pathspecsOf } from './checkout';
import { ConfigVersions } from './config-versions';

type Authorship = Pick<LimitEntry, 'author' | 'message'>;

const GITHUB_MERGE = /^Merge pull request #\d+ from ([^\s/]+)/;
const NOT_A_TITLE = /^(See merge request |Conflicts:|#|\s)/;
const LONGEST_TEXT = 200;
const MOST_BRANCH_COMMITS = 100;

/** Some people give git their address as their name, and then only the part before the @ is kept. */
function withoutAddress(name: string): string | null {
  const words = name.split(/\s+/);
  const kept = words.filter((word) => !word.includes('@')).join(' ');
  return (kept || (words[0] ?? '').replace(/^\W+|@.*/g, '')).slice(0, LONGEST_TEXT) || null;
}

/** The value that one version of a file gives a limit, or null if it gives none. */
function valueIn(bytes: Buffer | undefined, queue: string | null, suffix: string): number | null {
  if (!bytes) return null;
  const versions = new ConfigVersions('config', suffix);
  versions.set('config', bytes);
  const config = versions.limits();
  return (queue === null ? config?.maxConcurrency : config?.queues.get(queue)?.capacity) ?? null;
}

/** The last commit of a merged branch that gave the limit its value. A later one may only have fixed a comment. */
async function commitThatSet(
  { git, layout }: Checkout,
  range: string,
  { queue, to }: LimitEntry,
): Promise<{ author: string; subject: string } | null> {
  const options = [
    `--max-count=${MOST_BRANCH_COMMITS}`,
    '--no-merges',
    '--raw',
    '--no-abbrev',
    '--no-renames',
  ];
  const log = await git.run(['log', ...options, '--format=%x00%aN%n%s', range, '--', ...pathspecsOf(layout)]);
  for (const record of log.split('\0').slice(1)) {
    const [author = '', subject = '', ...lines] = record.split('\n');
    const pairs = lines.filter((line) => line.startsWith(':')).map((line) => line.split(' ').slice(2, 4));
    const ids = pairs.flat().filter((id) => /[^0]/.test(id));
    const blobs = new Map<string | undefined, Buffer>();
    let read = 0;
    for await (const bytes of git.blobs(ids)) blobs.set(ids[read++], bytes);
    const values = (side: number): (number | null)[] =>
      pairs
        .map((pair) => valueIn(blobs.get(pair[side]), queue, layout.suffix))
        .filter((value) => value !== null);
    const [before = null] = values(0);
    const [after = null] = values(1);
    if (before !== after && after === to) return { author, subject };
  }
  return null;
}

/** A bot or a maintainer makes a merge commit, so the author is looked for on the branch that it merged. */
async function authorshipOf(
  checkout: Checkout,
  entry: LimitEntry,
  lines: readonly string[],
): Promise<Authorship> {
  const [parents = '', name = '', subject = '', ...body] = lines;
  const [base, head] = parents.split(' ');
  const login = GITHUB_MERGE.exec(subject)?.[1];
  if (!head && login === undefined)
    return { author: withoutAddress(name), message: subject.slice(0, LONGEST_TEXT) || null };
  const own = head ? await commitThatSet(checkout, `${base}..${head}`, entry) : null;
  const title = subject.startsWith('Merge ')
    ? body.find((line) => line.trim() && !NOT_A_TITLE.test(line))
    : subject;
  return {
    author: withoutAddress(own?.author ?? login ?? ''),
    message: (title?.trim() || own?.subject || subject).slice(0, LONGEST_TEXT) || null,
  };
}

/** The same entries, each with its commit's author and message. */
export async function withAuthors(checkout: Checkout, entries: readonly LimitEntry[]): Promise<LimitEntry[]> {
  const ids = [...new Set(entries.flatMap(({ commit }) => commit ?? []))];
  if (ids.length === 0) return [...entries];
  const options = ['--no-walk', '--stdin', '-z', '--format=%H%n%P%n%aN%n%s%n%b'];
  const byCommit = new Map<string | null, string[]>();
  for (const record of (await checkout.git.run(['log', ...options], `${ids.join('\n')}\n`)).split('\0')) {
    const [id, ...lines] = record.split('\n');
    if (id) byCommit.set(id, lines);
  }
  const credited: LimitEntry[] = [];
  for (const entry of entries) {
    const lines = byCommit.get(entry.commit);
    credited.push(lines ? { ...entry, ...(await authorshipOf(checkout, entry, lines)) } : entry);
  }
  return credited;
}
