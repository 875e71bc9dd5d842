'use client';

import { ArrowRight, Replace } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobDetail, Obstacle } from '@/lib/api/answers';
import { pullName, shortId } from '@/lib/api/format';
import { jobPath } from '@/lib/api/paths';
import type { JobRef } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { usePageState, useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { GateList } from '../jobs/gate-list';
import { idOf, jobColumns } from '../jobs/job-columns';
import { JobLink, JobOrigin } from '../jobs/job-parts';
import { jobSummary } from '../jobs/job-summary';
import { VerdictCard } from '../jobs/verdict-card';
import { PageFrame } from '../shell/page-frame';
import { Banner } from '../ui/banner';
import { Card, CardNote, PageTitle } from '../ui/card';
import { CopyButton } from '../ui/copy-button';
import { type Column, DataTable } from '../ui/data-table';
import { ExternalLink, Link, PlaceLink } from '../ui/links';

function Advice({ job: { advice, reason, queueDefinedAt } }: { job: JobDetail }): ReactNode {
  const tense = useTense();
  return (
    <Card title={tense('What to do', 'The advice then')}>
      <div className="border-divider flex flex-col gap-2 border-t px-4 py-3 leading-relaxed">
        {advice.map((text) => (
          <p key={text}>{text}</p>
        ))}
        {queueDefinedAt && (reason === 'queue-paused' || reason === 'queue-full') && (
          <p className="text-muted">
            The capacity is set at <PlaceLink place={queueDefinedAt} />
          </p>
        )}
      </div>
    </Card>
  );
}

function MoreJobsNote({ shown, total }: { shown: number; total: number }): ReactNode {
  return total > shown && <CardNote>And {count(total - shown, 'more job')}.</CardNote>;
}

function InTheWay({ job: { inTheWay, inTheWayTotal, now } }: { job: JobDetail }): ReactNode {
  const { job, why, position, waited, ran } = jobColumns(now);
  const tense = useTense();
  const whyWithBlockers: Column<Obstacle> = {
    ...why,
    title: 'Status',
    cell: (obstacle) => (
      <>
        {why.cell(obstacle)}
        {obstacle.blockedBy.map((blocker) => (
          <p key={blocker.id} className="mt-1 text-[13px]">
            Blocked by <JobLink job={blocker} />{' '}
            <code className="text-muted text-xs">{shortId(blocker.id)}</code>
          </p>
        ))}
      </>
    ),
  };
  return (
    <Card title={tense('In the way', 'In the way then')} note={count(inTheWayTotal, 'job')}>
      <DataTable
        caption="Jobs in the way"
        columns={[job, whyWithBlockers, position, waited, ran]}
        rows={inTheWay}
        keyOf={idOf}
      />
      <MoreJobsNote shown={inTheWay.length} total={inTheWayTotal} />
    </Card>
  );
}

function HeldMeanwhile({ job: { heldMeanwhile, heldMeanwhileTotal, now } }: { job: JobDetail }): ReactNode {
  const { job, state, started, ran } = jobColumns(now);
  return (
    <Card title="Who held the slots while it waited" note={count(heldMeanwhileTotal, 'job')}>
      <DataTable
        caption="Holders during the wait"
        columns={[job, state, started, ran]}
        rows={heldMeanwhile}
        keyOf={idOf}
      />
      <MoreJobsNote shown={heldMeanwhile.length} total={heldMeanwhileTotal} />
    </Card>
  );
}

function ReplacedBanner({ replacement }: { replacement: JobRef }): ReactNode {
  const link = (
    <Link href={jobPath(replacement.id)} className="button border-link text-link">
      Go to the newer run
      <ArrowRight aria-hidden className="size-3.5" />
    </Link>
  );
  return (
    <Banner color="status-neutral" icon={Replace} title="A newer run replaced this one." actions={link}>
      This run will give no result.
    </Banner>
  );
}

function JobContent({ job }: { job: JobDetail }): ReactNode {
  const [pull] = job.pulls;
  const page = usePageState();
  return (
    <>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <PageTitle title={job.job ?? 'A hidden job'}>
          <JobOrigin job={job} />
          {job.cluster && <span>on {job.cluster}</span>}
          <code className="text-xs">{job.id}</code>
        </PageTitle>
        <div className="flex flex-wrap gap-1.5">
          <CopyButton text={() => jobSummary(job, page, window.location.origin)}>Copy summary</CopyButton>
          <ExternalLink href={pull?.url} className="button">
            {pull && job.pulls.length > 1 ? pullName(pull) : 'Pull request'}
          </ExternalLink>
          <ExternalLink href={job.logsUrl} className="button">
            Logs
          </ExternalLink>
          <ExternalLink href={job.deckUrl} className="button">
            Deck
          </ExternalLink>
          <ExternalLink href={job.prowJobUrl} className="button">
            ProwJob YAML
          </ExternalLink>
        </div>
      </div>
      {job.replacedBy && <ReplacedBanner replacement={job.replacedBy} />}
      <VerdictCard job={job} />
      {job.reason && (
        <div className="grid gap-4 md:auto-cols-fr md:grid-flow-col">
          {job.gates.length > 0 && <GateList gates={job.gates} />}
          <Advice job={job} />
        </div>
      )}
      {job.inTheWay.length > 0 && <InTheWay job={job} />}
      {job.heldMeanwhile.length > 0 && <HeldMeanwhile job={job} />}
    </>
  );
}

export function JobPage({ id }: { id: string }): ReactNode {
  const state = useAnswer(requests.job(id));
  return (
    <PageFrame state={state} title={state.answer?.job ?? 'Job'} notFoundTitle="Job not found">
      {(job) => <JobContent job={job} />}
    </PageFrame>
  );
}
