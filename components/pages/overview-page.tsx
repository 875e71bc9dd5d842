'use client';

import { CircleCheck, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Overview } from '@/lib/api/answers';
import { seconds } from '@/lib/api/format';
import { count } from '@/lib/domain/words';
import { Sparkline } from '../charts/sparkline';
import { usePageState, useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useFilters } from '../data/url-state';
import { useAnswer } from '../data/use-answer';
import { jobColumns } from '../jobs/job-columns';
import { JobList } from '../jobs/job-list';
import { AttentionList } from '../queues/attention-list';
import { nameOf, queueColumns } from '../queues/queue-parts';
import { PageFrame } from '../shell/page-frame';
import { RewindMenu } from '../shell/rewind';
import { Banner } from '../ui/banner';
import { Card, CardNote, PageTitle } from '../ui/card';
import { type Column, DataTable } from '../ui/data-table';
import { Link } from '../ui/links';

function QueueTable({ overview: { queues, trendSeconds, now } }: { overview: Overview }): ReactNode {
  const tense = useTense();
  const hours = Math.round(trendSeconds / 3600);
  const period = hours > 1 ? `${hours} h` : seconds(trendSeconds);
  const trend: Column<Overview['queues'][number]> = {
    title: trendSeconds > 0 ? tense(`Last ${period}`, `${period} before`) : 'Trend',
    width: 'w-40',
    phone: 'right',
    cell: (queue) => <Sparkline trend={queue.trend} period={period} />,
  };
  return (
    <Card title="All queues" note={queues.length > 0 && count(queues.length, 'queue')}>
      {queues.length > 0 ? (
        <DataTable
          caption="Queues"
          columns={[...Object.values(queueColumns(now)), trend]}
          rows={queues}
          keyOf={nameOf}
        />
      ) : (
        <CardNote>The config defines no queues. They go under plank.job_queue_capacities.</CardNote>
      )}
    </Card>
  );
}

/** Says that nothing needs attention, unless the data is in doubt. Doubtful data must not read as good news. */
function AllClear({ partial }: { partial: boolean }): ReactNode {
  const { status, past, notices } = usePageState();
  if (status === 'offline' || notices.some(({ severity }) => severity !== 'info')) return null;
  if (past && partial) {
    return (
      <Banner
        color="status-neutral"
        icon={CircleHelp}
        title="Berth cannot tell whether anything needed attention."
      >
        Its record of that time is incomplete.
      </Banner>
    );
  }
  const title = `Nothing ${past ? 'needed' : 'needs'} attention${partial ? ', as far as Berth can see' : ''}.`;
  return <Banner color="status-fine" icon={CircleCheck} title={title} />;
}

function OverviewContent({ overview }: { overview: Overview }): ReactNode {
  const tense = useTense();
  const { global, waiting, attention, jobs, now } = overview;
  const filtered = useFilters().active.length > 0;
  const { job, why, queue, position, waited, start } = jobColumns(now);
  return (
    <>
      <div className="flex items-end justify-between gap-3">
        <PageTitle title={tense('Job queues', 'Job queues, as they were')}>
          <span>
            {global.running.toLocaleString('en-US')} running
            {global.limit > 0 && `, of a global limit of ${global.limit.toLocaleString('en-US')}`}
          </span>
          <Link href="/waiting">{waiting.toLocaleString('en-US')} waiting</Link>
        </PageTitle>
        <RewindMenu context={overview} />
      </div>
      <AttentionList items={attention} />
      {attention.length === 0 && <AllClear partial={overview.source.partial} />}
      <QueueTable overview={overview} />
      <JobList
        title={
          filtered
            ? tense('Waiting jobs', 'Waiting then')
            : tense('Waiting outside any queue', 'Waiting then, outside any queue')
        }
        page={jobs}
        columns={filtered ? [job, why, queue, position, waited, start] : [job, why, waited, start]}
        empty={`Nothing ${tense('is', 'was')} waiting${filtered ? '' : ' outside a queue'}.`}
      />
    </>
  );
}

export function OverviewPage(): ReactNode {
  return (
    <PageFrame state={useAnswer(requests.overview)} title="Queues">
      {(overview) => <OverviewContent overview={overview} />}
    </PageFrame>
  );
}
