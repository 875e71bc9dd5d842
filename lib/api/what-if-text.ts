import { jobName, placeName, shortId } from './format';
import type { WhatIf } from './history';
import type { Edit } from './rows';

// Wording about a what-if that the pages and the terminal share.

/** Tells the runs of one job apart by their pull requests, or else by their ids. */
export function starterName(starter: WhatIf['wouldStart'][number], { job, wouldStart }: WhatIf): string {
  if (starter.hidden) return jobName(starter);
  const isShared = (field: 'job' | 'pull'): boolean =>
    wouldStart.some(
      (other) => other !== starter && other.job === starter.job && other[field] === starter[field],
    );
  const run = starter.pull !== null && !isShared('pull') ? starter.pull : `run ${shortId(starter.id)}`;
  if (job !== null) return run;
  return isShared('job') ? `${jobName(starter)} (${run})` : jobName(starter);
}

/** What to do with an edit's YAML, less the place, which a page links to. */
export function applyText({ definedAt, isTest }: Edit, { job }: WhatIf): string {
  if (isTest) return "To apply it, edit the job's ci-operator test and run make update";
  if (definedAt) return 'To apply it, edit';
  return `To apply it, put this in ${job === null ? "Prow's config" : "the job's definition"}`;
}

export function applyTextWithPlace(edit: Edit, answer: WhatIf): string {
  const place = edit.definedAt && placeName(edit.definedAt);
  return applyText(edit, answer) + (place ? (edit.isTest ? ` (${place})` : ` ${place}`) : '');
}
