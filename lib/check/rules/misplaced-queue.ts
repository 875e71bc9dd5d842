import type { Rule } from '../finding';

export const misplacedQueue: Rule = ({ inputs, mainPath, queues }) =>
  [...queues.values()]
    .filter(({ definedAt }) => inputs.releaseLayout && definedAt?.file === mainPath)
    .map(({ name, definedAt }) => ({
      code: 'misplaced-queue',
      message: `job queue ${name} is defined in the shared main config, not in its owner's file`,
      fix: `Move it to <org>/${inputs.supplementalSuffix} or <org>/<repo>/${inputs.supplementalSuffix}, where its owners can approve changes.`,
      place: definedAt,
      queue: name,
    }));
