'use client';

import { CircleCheck, CircleHelp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Overview } from '@/lib/api/answers';
import { usePageState, useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useFilters } from '../data/url-state';
import { useAnswer } from '../data/use-answer';
import { GroupsCard } from '../overview/groups-card';
import { HoldersCard } from '../overview/holders-card';
import { LinesCard } from '../overview/lines-card';
import { noLineIsActive } from '../overview/no-line-is-active';
import { AttentionList } from '../queues/attention-list';
import { StatusHeading } from '../overview/status-heading';
import { Totals } from '../overview/totals';
import { PageFrame } from '../shell/page-frame';
import { Banner } from '../ui/banner';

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
  const { global, waiting, attention, groups, source } = overview;
  const lines = useAnswer(requests.lines);
  const filtered = useFilters().active.length > 0;
  // A link with Deck's filters asks for jobs, so they come first. They stay there while the filters are edited.
  const [jobsFirst, setJobsFirst] = useState(filtered);
  if (filtered && !jobsFirst) setJobsFirst(true);
  const noLines = lines.answer?.total === 0;
  return (
    <>
      <StatusHeading title={tense('Overview', 'Overview, as it was')} answer={overview}>
        <Totals {...global} waiting={waiting} />
      </StatusHeading>
      <AttentionList items={attention} context={overview} shortOnPhones />
      {attention.length === 0 && <AllClear partial={source.partial} />}
      {jobsFirst && <GroupsCard overview={overview} />}
      {!noLines && <LinesCard state={lines} />}
      {!jobsFirst && groups.total > 0 && <GroupsCard overview={overview} />}
      {lines.answer && noLineIsActive(lines.answer) && <HoldersCard />}
      {noLines && (
        <p className="text-muted text-center text-[13px]">
          The config defines no queues under plank.job_queue_capacities, and no active job has a
          max_concurrency.
        </p>
      )}
    </>
  );
}

export function OverviewPage(): ReactNode {
  return (
    <PageFrame state={useAnswer(requests.overview)} title="Overview">
      {(overview) => <OverviewContent overview={overview} />}
    </PageFrame>
  );
}
