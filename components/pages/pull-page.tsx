'use client';

import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PullDetail } from '@/lib/api/answers';
import { pullName } from '@/lib/api/format';
import type { PullAddress } from '@/lib/api/paths';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { jobColumns } from '../jobs/job-columns';
import { JobList } from '../jobs/job-list';
import { commitColumn, pullColumns } from '../jobs/pull-columns';
import { PullVerdict } from '../jobs/pull-verdict';
import { NotifyButton, RefusalBanner } from '../notifications/notify-button';
import { currentAnswer, pullProgress } from '../notifications/progress';
import { tabIcon } from '../notifications/tab-icon';
import { type Notifications, useNotifications } from '../notifications/use-notifications';
import { PageFrame } from '../shell/page-frame';
import { Banner } from '../ui/banner';
import { PageTitle } from '../ui/card';
import { ExternalLink } from '../ui/links';

function PullContent({
  detail,
  notifications,
}: {
  detail: PullDetail;
  notifications: Notifications;
}): ReactNode {
  const { pull, waiting, running, advice, past, now } = detail;
  const { job, state, created } = jobColumns(now);
  return (
    <>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <PageTitle title={pullName(pull)}>
          {pull.title && <span className="text-foreground">{pull.title}</span>}
          {pull.author && <span>by {pull.author}</span>}
        </PageTitle>
        <div className="flex flex-wrap gap-1.5">
          <NotifyButton notifications={notifications} active={waiting + running > 0} />
          <ExternalLink href={pull.url} className="button">
            Pull request
          </ExternalLink>
        </div>
      </div>
      <RefusalBanner notifications={notifications} />
      <PullVerdict detail={detail} />
      {!past && advice.length > 0 && (
        <Banner color="status-neutral" icon={Info}>
          {advice.join(' ')}
        </Banner>
      )}
      <JobList
        title={past ? 'Jobs then' : 'Jobs'}
        page={detail}
        columns={pullColumns(detail)}
        earlierRunColumns={[job, state, created, commitColumn(pull)]}
        empty="No jobs."
      />
    </>
  );
}

export function PullPage({ address }: { address: PullAddress }): ReactNode {
  const state = useAnswer(requests.pull(address));
  const current = currentAnswer(state);
  const progress = current && pullProgress(current);
  const notifications = useNotifications(progress);
  const name = `${address.org}/${address.repo}#${address.number}`;
  return (
    <PageFrame
      state={state}
      title={progress ? `${progress.label} · ${name}` : name}
      icon={progress && tabIcon(progress.phase)}
      notFoundTitle="No jobs for this pull request"
    >
      {(detail) => <PullContent detail={detail} notifications={notifications} />}
    </PageFrame>
  );
}
