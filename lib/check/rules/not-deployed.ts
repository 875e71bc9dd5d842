import type { RuleFinding, Rule } from '../finding';

const code = 'not-deployed';

export const notDeployed: Rule = ({ inputs, mainPath, queues, members, tests, hasJobs, hasBrokenFile }) => {
  const { deployed } = inputs;
  if (!deployed) return [];
  const named = new Set([...members.keys(), ...tests.map(({ queue }) => queue)]);
  // A capacity should land before its jobs, so a new queue that nothing names yet is fine.
  const added = [...queues.values()].filter(
    ({ name, definedAt }) =>
      !deployed.queues.has(name) &&
      !deployed.mayHave?.('config', name, definedAt) &&
      (named.has(name) || !hasJobs),
  );
  const removed = [...deployed.queues.values()].filter(
    ({ name }) => !queues.has(name) && !hasBrokenFile.config,
  );
  return [
    ...added.map(({ name, definedAt }): RuleFinding => ({
      code,
      message: `job queue ${name} is not deployed yet, so rehearsals of its jobs will hang until the capacity lands`,
      fix: 'Merge the capacity in a pull request of its own, then assign the jobs.',
      place: definedAt,
      queue: name,
    })),
    ...removed.map(({ name, definedAt }): RuleFinding => ({
      code,
      message: `deployed job queue ${name} is being removed or renamed, which strands the jobs that wait in it`,
      fix: 'Keep its capacity until its jobs have moved and none waits, and remove it in a later change.',
      place: definedAt ?? (mainPath === null ? null : { file: mainPath, line: null }),
      queue: name,
    })),
  ];
};
