import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { HOUR, toTimestamp } from '@/lib/domain/time';

export const FIRST_COMMIT_AT = Date.parse('2026-11-01T00:00:00Z');

/** Null removes a file. */
type Files = Readonly<Record<string, string | Buffer | null>>;

export interface GitRepository {
  readonly dir: string;
  git(...parameters: string[]): string;
  write(files: Files): void;
  /** Gives the commit's id. By default each is an hour after the last. */
  commit(message: string, files: Files, options?: { author?: string; at?: number }): string;
}

/** A real repository on the branch `main`, which lasts for one test. */
export function gitRepository(): GitRepository {
  const dir = join(mkdtempSync(join(tmpdir(), 'berth-git-')), 'repository');
  mkdirSync(dir);
  onTestFinished(() => rmSync(dirname(dir), { recursive: true, force: true }));
  let time = FIRST_COMMIT_AT - HOUR;
  const git = (...parameters: string[]): string => {
    const env = {
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_AUTHOR_DATE: '2020-01-01T00:00:00Z',
      GIT_COMMITTER_DATE: toTimestamp(time),
    } as unknown as NodeJS.ProcessEnv;
    const identity = ['-c', 'user.name=merge-bot', '-c', 'user.email=bot@example.org'];
    return execFileSync('git', [...identity, ...parameters], { cwd: dir, env, stdio: 'pipe' })
      .toString()
      .trim();
  };
  const write = (files: Files): void => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      if (content === null) rmSync(join(dir, name));
      else writeFileSync(join(dir, name), content);
    }
  };
  git('init', '--initial-branch=main');
  return {
    dir,
    git,
    write,
    commit: (message, files, { author = 'dev-1', at = time + HOUR } = {}) => {
      time = at;
      write(files);
      git('add', '--all');
      git('commit', '--allow-empty', `--author=${author} <dev@example.org>`, '--message', message);
      return git('rev-parse', 'HEAD');
    },
  };
}
