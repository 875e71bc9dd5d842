import { InvalidArgumentError, Option } from 'commander';
import { MAX_CAPACITY } from '@/lib/api/history';
import { DURATION_HELP, parseDuration } from '@/lib/api/parse-time';
import { DEFAULT_SCHEDULE_HOURS, MAX_SCHEDULE_HOURS } from '@/lib/api/plan';
import { type Flags, flag, jobFlag, wholeNumber } from './flags';

export interface PlanFlags extends Flags {
  readonly stepRegistryDir?: string;
  readonly p90?: number;
  readonly jobs?: string;
  readonly pool?: string;
  readonly as?: string;
  readonly hours?: number;
}

function duration(text: string): number {
  const ms = parseDuration(text.trim());
  if (ms === null) throw new InvalidArgumentError(`Expected ${DURATION_HELP}.`);
  return ms;
}

export const stepRegistryFlag = (): Option =>
  flag('--step-registry-dir <dir>', "ci-operator's step registry; --release-repo sets it too").helpGroup(
    "Prow's config:",
  );

export const sizeFlags = (): Option[] => [
  flag('--p90 <duration>', 'nine in ten jobs should start within this time (required)', duration),
  jobFlag(),
  new Option('--jobs <glob>', 'in place of a queue, the jobs with such a name; repeatable').argParser(
    (text, earlier) => (earlier === undefined ? text : `${earlier},${text}`),
  ),
  flag('--pool <type>', 'in place of a queue, the jobs that lease this boskos pool'),
  flag('--as <queue>', 'the queue to put those jobs in, new or not'),
];

export const scheduleFlags = (): Option[] => [
  flag(
    '--hours <n>',
    `how far to look ahead (default: ${DEFAULT_SCHEDULE_HOURS})`,
    wholeNumber(1, MAX_SCHEDULE_HOURS),
  ),
  flag(
    '--capacity <n>',
    "one to try in place of the queue's own; -1 for unlimited",
    wholeNumber(-1, MAX_CAPACITY),
  ),
];

export const trafficFlags = (): Option[] =>
  [
    flag('--prowjobs <file>', 'a saved list, JSON or YAML; - for stdin'),
    flag('--history <where>', "Berth's history: a SQLite file or a postgres:// URL"),
  ].map((option) => option.helpGroup("Traffic to replay with --deployed (default: that Deck's):"));
