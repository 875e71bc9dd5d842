import { SingleBar } from 'cli-progress';
import type { CheckInputs } from '@/lib/check/inputs';
import { runCheck } from '@/lib/check/run';
import { loadConfig } from '@/lib/config/load';
import { InputError, messageOf } from '@/lib/domain/input-error';
import { DAY, MINUTE, toTimestamp } from '@/lib/domain/time';
import { count, printable } from '@/lib/domain/words';
import type { LimitEntry } from '@/lib/history/limit-entries';
import { ownerOf } from '@/lib/history/owner';
import type { HistoryStore } from '@/lib/history/store';
import { importJobs } from '@/lib/import/import-jobs';
import { countFiles, inputsAt } from '@/lib/import/inputs';
import { readGitHistory } from '@/lib/import/read-git-history';
import { withSubjects } from './commit-subjects';
import { configInputs } from './config-inputs';
import type { Flags } from './flags';
import { DEFAULT_KEEP, historyChoice } from './open-history';
import { storeOnThread } from './store-thread';
import { CLEAR_LINE, isTerminal, jsonText, noteLines, paragraph, screenOf, textOf } from './terminal';

export interface ImportFlags extends Flags {
  readonly fromGit?: boolean;
}

interface Outcome {
  readonly json: object;
  readonly summary: string;
  readonly notes: readonly (string | false)[];
  readonly failed: boolean;
}

type WithStore = <Result>(work: (store: HistoryStore) => Promise<Result>) => Promise<Result>;

/** A bucket can hold thousands of broken files. Standard error names them all, and the JSON only these. */
const MOST_FAILURES_LISTED = 100;

const dayOf = (time: number): string => toTimestamp(time).slice(0, 10);

function progressBar(): SingleBar {
  return new SingleBar({
    format: '{bar} {percentage}%  {jobs}, {eta_formatted} left',
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 24,
    etaBuffer: 50,
    clearOnComplete: true,
    // The library would otherwise turn the terminal's wrapping off, and a kill would leave it so.
    linewrap: true,
  });
}

async function fromFiles(paths: readonly string[], flags: Flags, withStore: WithStore): Promise<Outcome> {
  const configPaths = configInputs(flags);
  const config = configPaths && loadConfig(configPaths);
  const inputs = await inputsAt(paths);
  const bar = isTerminal(process.stderr) ? progressBar() : null;
  bar?.start(await countFiles(inputs), 0, { jobs: count(0, 'job') });
  const failures: { path: string; cause: string }[] = [];
  let failed = 0;
  const now = Date.now();
  const result = await withStore(async (store) => {
    const imported = await importJobs(inputs, {
      store,
      config,
      now,
      keptSince: now - DEFAULT_KEEP,
      onCheck: (files) => bar?.update({ jobs: `checked ${count(files, 'file')}` }),
      onProgress: (files, jobs) => bar?.update(files, { jobs: count(jobs, 'job') }),
      onFailure: (path, cause) => {
        if (failed++ < MOST_FAILURES_LISTED) failures.push({ path, cause });
        process.stderr.write(
          `${bar ? CLEAR_LINE : ''}berth: ${printable(`Cannot import ${path}: ${cause}.`)}\n`,
        );
      },
    });
    // Reports are quick once each day is summed up, and no server may ever open this store to do that.
    // One very old job adds years of empty days, so this goes newest first and takes no longer than the import did.
    const deadline = 2 * Date.now() - now;
    for (let more = imported.window !== null; more && Date.now() < deadline;)
      more = await store.maintain(now, null);
    return imported;
  }).finally(() => bar?.stop());

  const { namespace, files, stored, alreadyThere, malformed, otherNamespace, old, window } = result;
  const skipped = malformed + otherNamespace;
  const figures = [stored, alreadyThere, skipped].map((amount) => amount.toLocaleString('en-US'));
  const period = window ? `, from ${dayOf(window.from)} to ${dayOf(window.to)}` : '';
  return {
    json: {
      ...{ namespace, files, stored, alreadyThere, skipped, malformed, otherNamespace, failed, failures },
      from: window && toTimestamp(window.from),
      to: window && toTimestamp(window.to),
    },
    summary:
      `Read ${count(stored + alreadyThere + skipped, 'job')} in ${count(files, 'file')}${period}: ` +
      `${figures[0]} new or updated, ${figures[1]} already there, ${figures[2]} skipped.` +
      (failed > 0 ? ` ${count(failed, 'path')} could not be imported.` : ''),
    notes: [
      malformed > 0 &&
        `Skipped ${count(malformed, 'malformed ProwJob')}. berth status --prowjobs says what is wrong with those of a list.`,
      otherNamespace > 0 &&
        `Skipped ${count(otherNamespace, 'job')} outside the history's namespace, "${namespace}".`,
      old > 0 &&
        `${count(old, 'run is', 'runs are')} older than ${DEFAULT_KEEP / DAY} days. berth serve deletes such runs, ` +
          `unless it is given --keep ${Math.ceil((now - (window?.from ?? now)) / DAY) + 1}d or more.`,
    ],
    failed: failed > 0,
  };
}

async function fromGit(inputs: CheckInputs, withStore: WithStore): Promise<Outcome> {
  const { entries, settings, commits, unloadable, misdated, shallow, covers } = await readGitHistory(inputs);
  const report = inputs.jobConfigPath === undefined ? null : await runCheck(inputs);
  const from = entries.reduce((first, { at }) => Math.min(first, at), Infinity);
  const changes = entries.filter(({ origin }) => origin === 'git');
  const keyOf = ({ queue, commit, from, to }: LimitEntry): string =>
    JSON.stringify([queue, commit, from, to]);
  const timeByKey = new Map(changes.map((change) => [keyOf(change), change.at]));
  const { alreadyThere, removed } = await withStore(async (store) => {
    await store.claim(ownerOf(settings.namespace, [], settings.deckUrl));
    const known = (await store.catalog()).entries.filter(({ origin }) => origin === 'git');
    const keys = new Set(known.map(keyOf));
    const wrongEntries = known.filter((entry) => covers(entry) && timeByKey.get(keyOf(entry)) !== entry.at);
    const spans = [{ kind: 'git', partial: false, from, to: Date.now() } as const];
    await store.write({
      entries: withSubjects(entries, report),
      wrongEntries,
      spans,
      moreHiddenRepos: settings.hiddenRepos,
    });
    return {
      alreadyThere: changes.filter((change) => keys.has(keyOf(change))).length,
      removed: wrongEntries.filter((entry) => !timeByKey.has(keyOf(entry))).length,
    };
  });
  const stored = changes.length - alreadyThere;
  return {
    json: {
      commits,
      changes: changes.length,
      stored,
      alreadyThere,
      removed,
      unloadable,
      shallow,
      from: toTimestamp(from),
    },
    summary:
      `Found ${count(changes.length, 'change')} in ${count(commits, 'commit')} since ${dayOf(from)}: ` +
      `${stored.toLocaleString('en-US')} new, ${alreadyThere.toLocaleString('en-US')} already there.`,
    notes: [
      shallow &&
        `The clone is shallow, so nothing is known before ${dayOf(from)}. Run git fetch --unshallow, and import again.`,
      removed > 0 &&
        `Removed ${count(removed, 'change')} that an earlier import, perhaps of other config files, had found in the same commits.`,
      misdated > 0 &&
        `${count(misdated, 'change comes', 'changes come')} from a commit that is dated out of order or in the future, so the time is a guess.`,
      unloadable > 0 &&
        `The config does not load at ${count(unloadable, 'commit')}. A change made then counts from the next commit that loads.`,
    ],
    failed: false,
  };
}

/** Gives the exit status. */
export async function runImport(paths: readonly string[], flags: ImportFlags): Promise<number> {
  const location = historyChoice(flags);
  if (typeof location === 'string')
    throw new InputError("berth import needs --history, with a SQLite file's path or a postgres:// URL.");
  if (paths.includes('')) throw new InputError('One of the paths is empty.');
  if (Boolean(flags.fromGit) === paths.length > 0) {
    throw new InputError(
      flags.fromGit
        ? '--from-git takes no paths: it reads the files that the config flags name. Import jobs in another run.'
        : 'There is nothing to import. Give files or folders of ProwJobs, or --from-git.',
    );
  }
  const withStore: WithStore = (work) => {
    const store = storeOnThread({ location, writable: true, lockWaitMs: MINUTE / 2 });
    return work(store)
      .catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(`The history in ${location.label} cannot be written: ${messageOf(error)}`);
      })
      .finally(() => store.close());
  };
  const configPaths = flags.fromGit ? configInputs(flags) : undefined;
  if (configPaths === null) throw new InputError('--from-git needs --config-path or --release-repo.');
  const outcome = await (configPaths ? fromGit(configPaths, withStore) : fromFiles(paths, flags, withStore));

  const notes = outcome.notes.filter((note) => note !== false);
  process.stderr.write(textOf(notes.flatMap((note) => noteLines(screenOf(process.stderr), note))));
  process.stdout.write(
    textOf(
      flags.output === 'json'
        ? [jsonText({ history: location.label, ...outcome.json, notes }, 2)]
        : paragraph(screenOf(process.stdout), outcome.summary),
    ),
  );
  return outcome.failed ? 2 : 0;
}
