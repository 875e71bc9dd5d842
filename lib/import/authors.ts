import type { LimitEntry } from '@/lib/history/limit-entries';
import { type Checkout, pathspecsOf } from './checkout';

type Authorship = Pick<LimitEntry, 'author' | 'message'>;

const GITHUB_MERGE = /^Merge pull request #\d+ from ([^\s/]+)/;
const LONGEST_TEXT = 200;

/** Some people give git their address as their name, and then only the part before the @ is kept. */
function withoutAddress(name: string): string | null {
  const words = name.split(/\s+/);
  const kept = words.filter((word) => !word.includes('@')).join(' ');
  return (kept || (words[0] ?? '').replace(/^\W+|@.*/g, '')).slice(0, LONGEST_TEXT) || null;
}

/** A bot makes GitHub's merge commit, so the author is that of the pull request's last commit to the config. */
async function authorshipOf({ git, layout }: Checkout, lines: readonly string[]): Promise<Authorship> {
  const [parents = '', name = '', subject = '', ...body] = lines;
  const [base, head] = parents.split(' ');
  const login = GITHUB_MERGE.exec(subject)?.[1];
  if (login === undefined)
    return { author: withoutAddress(name), message: subject.slice(0, LONGEST_TEXT) || null };
  const options = ['--max-count=1', '--no-merges', '--format=%aN%n%s'];
  const own = head
    ? await git.run(['log', ...options, `${base}..${head}`, '--', ...pathspecsOf(layout)])
    : '';
  const [author, ownSubject] = own.split('\n');
  const title = body.find((line) => line.trim())?.trim();
  return {
    author: withoutAddress(author || login),
    message: (title || ownSubject || subject).slice(0, LONGEST_TEXT),
  };
}

/** The same entries, each with its commit's author and message. */
export async function withAuthors(checkout: Checkout, entries: readonly LimitEntry[]): Promise<LimitEntry[]> {
  const ids = [...new Set(entries.flatMap(({ commit }) => commit ?? []))];
  if (ids.length === 0) return [...entries];
  const options = ['--no-walk', '--stdin', '-z', '--format=%H%n%P%n%aN%n%s%n%b'];
  const byCommit = new Map<string | null, Authorship>();
  for (const record of (await checkout.git.run(['log', ...options], `${ids.join('\n')}\n`)).split('\0')) {
    const [id, ...lines] = record.split('\n');
    if (id) byCommit.set(id, await authorshipOf(checkout, lines));
  }
  return entries.map((entry) => ({ ...entry, ...byCommit.get(entry.commit) }));
}
