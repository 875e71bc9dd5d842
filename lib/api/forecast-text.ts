/** Goes with a finish that is `borrowed`. */
export const BORROWED_RUN_TIME =
  'It has no successful run on record, so its run time is borrowed from other jobs.';
