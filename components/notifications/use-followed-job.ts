import { useState } from 'react';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { type Progress, currentAnswer, jobProgress } from './progress';
import { type Notifications, useNotifications } from './use-notifications';

/** A job's progress. While notifications are on, it moves on to each run that replaces the one it follows. */
export function useFollowedJob(id: string): { progress: Progress | null; notifications: Notifications } {
  const [followedId, follow] = useState(id);
  const job = currentAnswer(useAnswer(requests.job(followedId)));
  const progress = job && jobProgress(job);
  const notifications = useNotifications(job?.replacedBy ? null : progress);
  const wanted = !notifications.on
    ? id
    : job?.id === followedId
      ? (job.replacedBy?.id ?? followedId)
      : followedId;
  if (wanted !== followedId) follow(wanted);
  return { progress, notifications };
}
