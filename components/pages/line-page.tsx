'use client';

import { clsx } from 'clsx';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import type { LineLink } from '@/lib/api/rows';
import { JobHighlight } from '../charts/job-highlight';
import { requests } from '../data/requests';
import { useRewind } from '../data/url-state';
import { useAnswer } from '../data/use-answer';
import { HistoryCard } from '../lines/history-card';
import { HoldersCard } from '../lines/holders-card';
import { LanesCard } from '../lines/lanes-card';
import { LineHeadline, isClosed } from '../lines/line-headline';
import { LINE_TABS, type LineTab, lineTabOf } from '../lines/line-tabs';
import { MaintenanceCard } from '../lines/maintenance-card';
import { MembersCard } from '../lines/members-card';
import { NoRecordHeadline } from '../lines/no-record-headline';
import { SettingsCard } from '../lines/settings-card';
import { WaitingCard } from '../lines/waiting-card';
import { WhatIfCard } from '../lines/what-if-card';
import { LinePlan } from '../plan/line-plan';
import { AttentionList } from '../queues/attention-list';
import { PageFrame } from '../shell/page-frame';
import { RewindMenu } from '../shell/rewind';
import { Badge } from '../ui/badge';
import { PageTitle } from '../ui/card';
import { Tabs } from '../ui/tabs';

interface Props {
  readonly line: LineDetail;
}

function NowTab({ line }: Props): ReactNode {
  const lanes = useAnswer(requests.lanes(line));
  const drained = isClosed(line) && line.running === 0;
  return (
    <JobHighlight>
      <AttentionList items={line.attention} />
      <LanesCard state={lanes} marked={useSearchParams().get('focus')} />
      <div className={clsx('grid items-start gap-4', !drained && 'xl:grid-cols-[2fr_3fr]')}>
        {!drained && <HoldersCard line={line} />}
        <WaitingCard line={line} />
      </div>
    </JobHighlight>
  );
}

function PlanTab({ line }: Props): ReactNode {
  return (
    <>
      <MaintenanceCard line={line} />
      <WhatIfCard line={line} />
      <LinePlan line={line} />
    </>
  );
}

function ConfigTab({ line }: Props): ReactNode {
  return (
    <>
      <SettingsCard line={line} />
      {line.kind === 'queue' && <MembersCard name={line.name} />}
    </>
  );
}

const TAB_CONTENT: Readonly<Record<LineTab, (props: Props) => ReactNode>> = {
  now: NowTab,
  history: HistoryCard,
  plan: PlanTab,
  config: ConfigTab,
};

function LineContent({ line }: Props): ReactNode {
  const { kind, name, comment, attention } = line;
  const search = useSearchParams();
  const tab = lineTabOf((parameter) => search.get(parameter));
  const Content = TAB_CONTENT[tab];
  const commentIsBelow =
    tab === 'config' || (tab === 'now' && attention.some((item) => item.comment === comment));
  return (
    <>
      <div className="flex flex-wrap items-start md:items-end gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1">
          <PageTitle
            title={name}
            badges={<Badge color="status-neutral">{kind === 'queue' ? 'Queue' : 'Job limit'}</Badge>}
          >
            {!commentIsBelow && comment}
          </PageTitle>
        </div>
        <div className="max-md:order-last max-md:basis-full">
          <Tabs label="Views of this line" tabs={LINE_TABS} current={tab} />
        </div>
        <RewindMenu context={line} />
      </div>
      {line.source.noRecord ? <NoRecordHeadline line={line} /> : <LineHeadline line={line} />}
      <Content line={line} />
    </>
  );
}

/** The page of a queue, or of one job's `max_concurrency`. */
export function LinePage({ link }: { link: LineLink }): ReactNode {
  // A limit is known only from its job's runs, and the record of a past may lack those.
  const noLimit = useRewind().at ? 'No record of this job limit then' : 'Job limit not found';
  return (
    <PageFrame
      state={useAnswer(requests.line(link))}
      title={link.name}
      notFoundTitle={link.kind === 'queue' ? 'Queue not found' : noLimit}
    >
      {(line) => <LineContent key={line.key} line={line} />}
    </PageFrame>
  );
}
