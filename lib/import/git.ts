import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { InputError } from '@/lib/domain/input-error';

/** These would point git at another repository, as they do inside a hook, or change what a pathspec means. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE|\w+_PATHSPECS)$/;

/** A repository's own settings can name programs to run, and can change what `git log` prints. */
const SETTINGS = [
  'core.fsmonitor=false',
  'log.showSignature=false',
  'log.follow=false',
  'log.showRoot=true',
  'log.diffMerges=first-parent',
  'diff.relative=false',
  'color.ui=false',
  'i18n.logOutputEncoding=UTF-8',
];

const PARTIAL_CLONE =
  'the clone lacks old versions of the files, as one made with --filter does. Clone it again without that';

function failureOf(error: unknown, stderr: string): InputError {
  if ((error as NodeJS.ErrnoException | null)?.code === 'ENOENT')
    return new InputError('git is not installed, or is not on the PATH');
  if (/not a git repository|must be run in a work tree/.test(stderr))
    return new InputError('it is not in a git repository');
  if (/dubious ownership/.test(stderr))
    return new InputError("its repository is another user's. Add it to git's safe.directory setting");
  if (/bad revision 'HEAD'|Not a valid object name HEAD/.test(stderr))
    return new InputError('its repository has no commits');
  if (/promisor|lazy fetching/.test(stderr)) return new InputError(PARTIAL_CLONE);
  return new InputError(
    `git failed: ${
      stderr
        .trim()
        .split('\n')[0]
        ?.replace(/^fatal: |\.$/g, '') || error
    }`,
  );
}

/** Reads a repository, and never the network. Each failure is an InputError whose message is a clause. */
export class Git {
  constructor(
    private readonly folder: string,
    private readonly signal?: AbortSignal,
  ) {}

  async run(parameters: readonly string[], input = ''): Promise<string> {
    const { child, ended } = this.start(parameters);
    child.stdin.end(input);
    const [output, failure] = await Promise.all([text(child.stdout), ended]);
    if (failure) throw failure;
    return output;
  }

  /** The content of each blob, in order, from one process. The pipe holds git back until each is asked for. */
  async *blobs(ids: readonly string[]): AsyncGenerator<Buffer, void> {
    const { child, ended } = this.start(['cat-file', '--batch', '--buffer']);
    child.stdin.end(ids.map((id) => `${id}\n`).join(''));
    let chunks: Buffer[] = [];
    let [length, wanted] = [0, 0];
    try {
      for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        if ((length += chunk.length) < wanted) continue;
        // Each blob is "<id> blob <size>", a line break, its bytes and another line break.
        let rest = Buffer.concat(chunks);
        for (wanted = 0; rest.includes('\n'); rest = rest.subarray(wanted), wanted = 0) {
          const start = rest.indexOf('\n') + 1;
          const size = Number(rest.toString('latin1', 0, start).split(' ')[2]);
          if (Number.isNaN(size)) throw new InputError(PARTIAL_CLONE);
          wanted = start + size + 1;
          if (rest.length < wanted) break;
          yield Buffer.from(rest.subarray(start, start + size));
        }
        [chunks, length] = [[rest], rest.length];
      }
      const failure = await ended;
      if (failure) throw failure;
    } finally {
      child.kill();
    }
  }

  private start(parameters: readonly string[]): {
    child: ChildProcessWithoutNullStreams;
    ended: Promise<InputError | null>;
  } {
    const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name));
    // With no protocol allowed, a partial clone cannot start a helper to fetch what it lacks.
    const own = { LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', GIT_OPTIONAL_LOCKS: '0' };
    const child = spawn(
      'git',
      ['--no-pager', '-C', this.folder, ...SETTINGS.flatMap((setting) => ['-c', setting]), ...parameters],
      {
        env: { ...Object.fromEntries(inherited), ...own } as unknown as NodeJS.ProcessEnv,
        signal: this.signal,
      },
    );
    // Git may end before it has read its input, and its exit status then says why.
    child.stdin.on('error', () => {});
    const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(
      ([[code], stderr]) => (code === 0 ? null : failureOf(null, stderr)),
      (error: unknown) => failureOf(error, ''),
    );
    return { child, ended };
  }
}
