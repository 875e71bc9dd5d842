import { type Command, InvalidArgumentError, Option } from 'commander';
import { MAX_CAPACITY } from '@/lib/api/history';
import {
  DURATION_HELP,
  FUTURE_TIME_HELP,
  TIME_HELP,
  type TimeSpec,
  parseDuration,
  parseTime,
} from '@/lib/api/parse-time';
import { WAIT_GOALS, type WaitGoal } from '@/lib/api/wait';
import { webUrl } from '@/lib/api/paths';
import { InputError } from '@/lib/domain/input-error';
import { HOUR } from '@/lib/domain/time';
import { printable } from '@/lib/domain/words';

/** Every flag of every command, as parsed. A command has only those that it declares. */
export interface Flags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly fromDeck?: string;
  readonly deckTokenFile?: string;
  readonly prowjobs?: string;
  readonly demo?: boolean;
  readonly watchPods?: boolean;
  readonly buildKubeconfig?: readonly string[];
  readonly boskosUrl?: string;
  readonly configPath?: string;
  readonly supplementalProwConfigDir?: readonly string[];
  readonly supplementalProwConfigsFilenameSuffix?: string;
  readonly jobConfigPath?: string;
  readonly ciOperatorConfigDir?: string;
  readonly boskosConfig?: string;
  readonly clusterProfilesConfig?: string;
  readonly releaseRepo?: string;
  readonly configMap?: string;
  readonly namespace?: string;
  readonly showHidden?: boolean;
  readonly hiddenOnly?: boolean;
  readonly tenantId?: readonly string[];
  readonly deckUrl?: string;
  readonly configUrl?: string;
  readonly at?: TimeSpec;
  readonly output: 'text' | 'json' | 'junit';
  readonly port: number;
  readonly host: string;
  readonly watch?: boolean;
  readonly capacity?: number;
  readonly job?: string;
  readonly name?: string;
  readonly maintenance?: TimeSpec;
  readonly for?: WaitGoal;
  readonly timeout?: number;
  readonly deployed?: string;
  readonly strict?: boolean;
  readonly history?: string;
  readonly keep?: number;
}

function refuse(expected: string): never {
  throw new InvalidArgumentError(`Expected ${expected}.`);
}

export const wholeNumber = (least: number, most: number) => (text: string) =>
  /^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most
    ? Number(text)
    : refuse(`a whole number from ${least} to ${most}`);

// An unset shell variable must not quietly start the demo, or listen on every address.
const nonEmpty = (text: string): string => text || refuse('a value');
const LONGEST_NAME = 60;
const instanceName = (text: string): string =>
  text.trim() && text.length <= LONGEST_NAME
    ? printable(text.trim())
    : refuse(`a name of 1 to ${LONGEST_NAME} characters`);
const jobName = (text: string): string =>
  /^[^\s*?]+$/.test(text.trim()) ? text.trim() : refuse("one job's whole name, with no spaces or wildcards");
const url = (text: string): string => webUrl(text.trim()) ?? refuse('an http or https URL');
const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, nonEmpty(text)];

/** Commander keeps the last of two values without a word, which would drop a whole job tree. */
export function onlyOnce(option: Option): Option {
  const parse = option.parseArg ?? nonEmpty;
  let given = false;
  return option.argParser((text, earlier) => {
    if (given) throw new InvalidArgumentError('This flag takes one value, and was given twice.');
    given = true;
    return parse(text, earlier);
  });
}

export function flag(names: string, help: string, parse: (text: string) => unknown = nonEmpty): Option {
  const option = new Option(names, help);
  if (!option.required) return option;
  option.argParser(parse);
  return parse === repeated ? option : onlyOnce(option);
}

const group = (heading: string, options: Option[]): Option[] =>
  options.map((option) => option.helpGroup(heading));

const deckTokenFlag = (): Option =>
  flag('--deck-token-file <file>', 'bearer token for a Deck behind a proxy');

export const sourceFlags = (): Option[] => [...jobSourceFlags(), ...liveFlags()];

const jobSourceFlags = (): Option[] =>
  group('Where ProwJobs come from:', [
    flag(
      '--kubeconfig <file>',
      'a cluster; given config alone, the in-cluster account or the usual kubeconfig',
    ),
    flag('--context <name>', "the kubeconfig's context"),
    flag('--from-deck <url>', 'a Deck, which supplies the config too; needs no credentials'),
    deckTokenFlag(),
    flag('--prowjobs <file>', 'a saved list, JSON or YAML; - for stdin'),
    flag('--demo', 'a simulated Prow; the default with no source and no config'),
  ]);

const liveFlags = (): Option[] =>
  group('What running jobs are doing:', [
    flag('--watch-pods', "read each running job's pod"),
    flag('--build-kubeconfig <file>', 'build clusters, one for each context; repeatable', repeated),
    flag('--boskos-url <url>', "boskos, for the live leases of each queue's pools", url),
  ]);

export const configFileFlags = (): Option[] =>
  group("Prow's config:", [
    flag('--config-path <file>', 'the main config'),
    flag('--supplemental-prow-config-dir <dir>', 'a tree of supplemental configs; repeatable', repeated),
    flag(
      '--supplemental-prow-configs-filename-suffix <end>',
      'how their names end (default: _prowconfig.yaml)',
    ),
    flag('--job-config-path <path>', 'job definitions: a file, a tree or a ConfigMap manifest'),
    flag('--ci-operator-config-dir <dir>', "ci-operator's tests"),
    flag('--boskos-config <path>', "boskos's resources: a file, or its mounted ConfigMap"),
    flag('--cluster-profiles-config <file>', 'the lease type of each cluster profile'),
    flag('--release-repo <dir>', 'all of the above, from a checkout laid out like openshift/release'),
  ]);

export const configMapFlags = (): Option[] =>
  group("Prow's config:", [
    flag('--config-map <name>', 'instead of files, the ConfigMap that Plank mounts'),
    flag('--namespace <name>', "where that ConfigMap lives (default: the context's)"),
  ]);

export const viewFlags = (): Option[] =>
  group('What is shown:', [
    flag('--name <text>', 'what to call this Prow in headers, titles and copied text', instanceName),
    flag('--show-hidden', 'name hidden jobs too'),
    flag('--hidden-only', 'name only hidden jobs'),
    flag('--tenant-id <id>', "name only this tenant's jobs; repeatable", repeated),
    flag('--deck-url <url>', 'where links to Deck go', url),
    flag('--config-url <url>', "base URL of the config's repository, for links to its lines", url),
    flag('--at <time>', `set the clock to ${TIME_HELP}`, (text) => parseTime(text) ?? refuse(TIME_HELP)),
  ]);

export const historyFlag = (): Option =>
  flag(
    '--history <where>',
    "a SQLite file, a postgres:// URL, or off (default: this Prow's file in ~/.local/state/berth)",
  );

export const keepFlag = (): Option =>
  flag('--keep <duration>', 'how long the history keeps runs (default: 400d)', (text) => {
    const duration = parseDuration(text.trim());
    return duration !== null && duration >= HOUR
      ? duration
      : refuse('a duration of at least 1h, such as 90d');
  });

export const listenFlags = (): Option[] => [
  flag('--port <number>', 'the port to listen on; 0 for any free one', wholeNumber(0, 65_535)).default(3000),
  flag('--host <address>', 'the address to listen on').default('127.0.0.1'),
];

export const outputFlag = (...more: string[]): Option =>
  onlyOnce(new Option('-o, --output <format>', 'how to print').choices(['text', 'json', ...more])).default(
    'text',
  );

export const watchFlag = (): Option =>
  flag('-w, --watch', 'stay live; with -o json, print a line for each change');

export const capacityFlag = (): Option =>
  flag('--capacity <n>', 'the capacity to try (required); -1 for unlimited', wholeNumber(-1, MAX_CAPACITY));

export const jobFlag = (): Option =>
  flag('--job <name>', "in place of a queue, this job's own max_concurrency", jobName);

export const maintenanceFlag = (): Option =>
  flag(
    '--maintenance <time>',
    `say by when to pause, to be idle at ${FUTURE_TIME_HELP}`,
    (text) => parseTime(text) ?? refuse(FUTURE_TIME_HELP),
  );

export const waitFlags = (): Option[] => [
  onlyOnce(
    new Option('--for <goal>', 'how far the jobs must get; idle takes a queue').choices(WAIT_GOALS),
  ).default('start'),
  flag(
    '--timeout <duration>',
    'give up after this long, such as 90m',
    (text) => parseDuration(text.trim()) ?? refuse(DURATION_HELP),
  ),
];

export const checkFlags = (): Option[] => [
  flag('--deployed <url-or-dir>', 'what is live now: a Deck, or a checkout of the base branch'),
  deckTokenFlag(),
  flag('--strict', 'fail on warnings too'),
];

/** Fills in each flag that the command line lacks from its `BERTH_*` variable. */
export function applyEnvironment(command: Command, environment: NodeJS.ProcessEnv): void {
  for (const option of command.options) {
    const variable = `BERTH_${option.name().toUpperCase().replaceAll('-', '_')}`;
    const text = environment[variable]?.trim();
    if (!text || command.getOptionValueSource(option.attributeName()) === 'cli') continue;
    // Kubernetes sets BERTH_PORT=tcp://… in each pod of a namespace that has a Service named berth.
    if (variable === 'BERTH_PORT' && text.startsWith('tcp://')) continue;
    try {
      command.setOptionValueWithSource(option.attributeName(), parseVariable(option, text), 'env');
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      throw new InputError(`${variable} is invalid. ${error.message}`);
    }
  }
}

function parseVariable(option: Option, text: string): unknown {
  if (option.isBoolean()) {
    if (/^(0|false|no|off)$/i.test(text)) return false;
    return /^(1|true|yes|on)$/i.test(text) || refuse('true or false');
  }
  if (option.parseArg !== (repeated as unknown)) return option.parseArg?.(text, undefined);
  return text
    .split(',')
    .map((value) => value.trim())
    .filter(Boolean);
}
