import { formatPlace } from '@/lib/config/queues';
import type { Subject } from '@/lib/domain/visibility';
import { count } from '@/lib/domain/words';
import type { Rule, RuleFinding } from '../finding';
import type { CheckModel } from '../model';
import type { IgnoredSetting } from '../read/ignored-settings';

function explain(
  { cause, key, place }: IgnoredSetting,
  suffix: string,
  holder: 'job' | 'test' = 'job',
): RuleFinding {
  const [reason, fix] = {
    misspelt: ['no setting has that name', 'Rename it to job_queue_capacities.'],
    'misspelt-name': [
      `no ${holder} field has that name, so the ${holder} joins no queue`,
      'Rename it to job_queue_name.',
    ],
    'misplaced-name': [
      `it is not directly on a ${holder}, so the ${holder} joins no queue`,
      `Write job_queue_name at the same depth as the ${holder}'s \`${holder === 'job' ? 'name' : 'as'}\`.`,
    ],
    'outside-plank': ['it is not directly under plank', 'Move the capacities to plank.job_queue_capacities.'],
    unindented: ['it stands beside job_queue_capacities, not inside it', 'Indent it by one more level.'],
    repeated: ['a later, repeated key in this file overrides it', 'Merge the repeated keys into one.'],
    'wrong-file': [
      `capacities count only in the first YAML document of the main config or of a *${suffix} file`,
      'Move the capacities there, or correct the name of this file.',
    ],
    'hidden-repos': [
      'only deck.hidden_repos of the main config hides repositories, so Deck and Berth show the jobs of these',
      'List them under hidden_repos, directly under a single deck key of the main config.',
    ],
  }[cause] as [string, string];
  const ignores = holder === 'job' ? 'Prow silently ignores' : 'prowgen does not copy';
  return { code: 'ignored-setting', message: `${ignores} ${key}: ${reason}`, fix, place };
}

/** An ignored capacity is the root cause of a rejected config if jobs name its queue. */
function ofConfigFile(setting: IgnoredSetting, { inputs, queues, members }: CheckModel): RuleFinding {
  const undefinedQueues = (setting.queues ?? []).filter((name) => !queues.has(name));
  const finding = {
    ...explain(setting, inputs.supplementalSuffix),
    ignored: { hidesJobs: setting.cause === 'hidden-repos', queues: undefinedQueues },
  };
  const lost = undefinedQueues.filter((name) => members.has(name));
  const [first] = lost;
  if (first === undefined) return { ...finding, queue: queues.has(setting.key) ? setting.key : null };
  const which =
    lost.length === 1 ? `job queue ${first}` : `${count(lost.length, 'job queue')}, such as ${first},`;
  return {
    ...finding,
    message: `${finding.message}. That leaves ${which} undefined, so Plank refuses the whole config`,
    queue: lost.length === 1 ? first : null,
    rejects: 'ignored-capacity',
  };
}

export const ignoredSetting: Rule = (model) => {
  const { ignored, jobs, tests, queues, subjects, inputs } = model;
  // One key can reach several jobs or tests, through an anchor or from the top of the file.
  const byPlace = new Map<string, RuleFinding>();
  function add(name: IgnoredSetting, holder: 'job' | 'test', subject: Subject): void {
    if (name.ifQueue !== undefined && !queues.has(name.ifQueue)) return;
    const place = formatPlace(name.place);
    const about = [...(byPlace.get(place)?.about ?? []), subject];
    byPlace.set(place, { ...explain(name, inputs.supplementalSuffix, holder), about });
  }
  for (const job of jobs) if (job.ignored) add(job.ignored, 'job', subjects.ofJob(job));
  for (const test of tests) if (test.ignored) add(test.ignored, 'test', subjects.ofTest(test));
  return [...ignored.map((setting) => ofConfigFile(setting, model)), ...byPlace.values()];
};
