'use client';

import { ArrowRight, Replace } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobDetail, Obstacle } from '@/lib/api/answers';
import { pullName, shortId } from '@/lib/api/format';
import { isHeldUp } from '@/lib/api/live-format';
import { jobPath, linePath, withQuery } from '@/lib/api/paths';
import type { JobRef, LineLink } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { isActive } from '../charts/job-bar';
import { JobHighlight } from '../charts/job-highlight';
import { usePageState, useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { StateOrActivity } from '../jobs/activity';
import { GateList } from '../jobs/gate-list';
import { idOf, jobColumns } from '../jobs/job-columns';
import { ExpectedTime, JobLink, JobOrigin } from '../jobs/job-parts';
import { jobSummary } from '../jobs/job-summary';
import { VerdictCard } from '../jobs/verdict-card';
import { LanesCard } from '../lines/lanes-card';
import { RunProgress, jobColumn } from '../lines/line-columns';
import { NotifyButton, RefusalBanner } from '../notifications/notify-button';
import { tabIcon } from '../notifications/tab-icon';
import { useFollowedJob } from '../notifications/use-followed-job';
import type { Notifications } from '../notifications/use-notifications';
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

/** Counts the jobs that a table leaves out, and leads to where they are listed. */
function MoreJobsNote({ more, href }: { more: number; href: string | null }): ReactNode {
  const text = count(more, 'more job');
  return more > 0 && <CardNote>And {href ? <Link href={href}>{text}</Link> : text}.</CardNote>;
}

/** A running job shows its progress, and a waiting one when it should start. */
function ObstacleProgress({ job, now }: { job: Obstacle; now: string }): ReactNode {
  if (!job.reason) return <RunProgress job={job} now={now} />;
  return (
    <>
      {job.forecast && 'Starts at '}
      <ExpectedTime forecast={job.forecast} why={job.noForecast} now={now} />
    </>
  );
}

function InTheWay({ job: { inTheWay, inTheWayTotal, line, reason, now } }: { job: JobDetail }): ReactNode {
  const { position, waited } = jobColumns(now);
  const tense = useTense();
  const state: Column<Obstacle> = {
    title: 'State',
    width: 'w-[30%]',
    phone: 'inline',
    cell: (obstacle) => (
      <>
        <StateOrActivity job={obstacle} now={now} />{' '}
        {obstacle.pod?.stuck && <p className="text-muted mt-1 text-[13px]">{obstacle.pod.message}</p>}
        {/* A job that waits for the same reason would only repeat the sentence above. */}
        {((obstacle.overdue && !isHeldUp(obstacle)) || (obstacle.reason && obstacle.reason !== reason)) && (
          <span className="text-muted text-[13px]">{obstacle.message}</span>
        )}
        {obstacle.blockedBy.map((blocker) => (
          <p key={blocker.id} className="mt-1 text-[13px]">
            Blocked by <JobLink job={blocker} />{' '}
            <code className="text-muted text-xs">{shortId(blocker.id)}</code>
          </p>
        ))}
      </>
    ),
  };
  const progress: Column<Obstacle> = {
    title: 'Progress',
    width: 'w-52',
    phone: 'own-row',
    cell: (obstacle) => <ObstacleProgress job={obstacle} now={now} />,
  };
  return (
    <Card title={tense('In the way', 'In the way then')} note={count(inTheWayTotal, 'job')}>
      <DataTable
        caption="Jobs in the way"
        columns={[jobColumn('queue'), state, position, waited, progress]}
        rows={inTheWay}
        keyOf={idOf}
      />
      <MoreJobsNote more={inTheWayTotal - inTheWay.length} href={line ? linePath(line) : '/running'} />
    </Card>
  );
}

function JobLanes({ id, line }: { id: string; line: LineLink }): ReactNode {
  const note = line.kind === 'queue' ? `Queue ${line.name}` : "The job's own max_concurrency";
  return <LanesCard state={useAnswer(requests.jobLanes(id))} note={note} marked={id} />;
}

function HeldMeanwhile({
  job: { heldMeanwhile, heldMeanwhileTotal, line, now },
}: {
  job: JobDetail;
}): ReactNode {
  const { job, state, started, ran } = jobColumns(now);
  return (
    <Card title="Who held the slots while it waited" note={count(heldMeanwhileTotal, 'job')}>
      <DataTable
        caption="Holders during the wait"
        columns={[job, state, started, ran]}
        rows={heldMeanwhile}
        keyOf={idOf}
      />
      <MoreJobsNote
        more={heldMeanwhileTotal - heldMeanwhile.length}
        href={line && withQuery(linePath(line), { tab: 'history' })}
      />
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

function JobContent({ job, notifications }: { job: JobDetail; notifications: Notifications }): ReactNode {
  const [pull] = job.pulls;
  const page = usePageState();
  return (
    <>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0 grow basis-96">
          <PageTitle title={job.job ?? 'A hidden job'}>
            <JobOrigin job={job} />
            {job.cluster && <span>on {job.cluster}</span>}
            <code className="text-xs">{job.id}</code>
          </PageTitle>
        </div>
        <div className="flex flex-wrap gap-1.5">
          <NotifyButton notifications={notifications} active={isActive(job)} />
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
      <RefusalBanner notifications={notifications} />
      {job.replacedBy && <ReplacedBanner replacement={job.replacedBy} />}
      <VerdictCard job={job} />
      <JobHighlight>
        {job.line && isActive(job) && <JobLanes id={job.id} line={job.line} />}
        {job.reason && (
          <div className="grid gap-4 md:auto-cols-fr md:grid-flow-col">
            {job.gates.length > 0 && <GateList job={job} />}
            <Advice job={job} />
          </div>
        )}
        {job.inTheWay.length > 0 && <InTheWay job={job} />}
        {job.heldMeanwhile.length > 0 && <HeldMeanwhile job={job} />}
      </JobHighlight>
    </>
  );
}

export function JobPage({ id }: { id: string }): ReactNode {
  const state = useAnswer(requests.job(id));
  const { progress, notifications } = useFollowedJob(id);
  const name = state.answer?.job ?? 'Job';
  return (
    <PageFrame
      state={state}
      title={progress ? `${progress.label} · ${name}` : name}
      icon={progress && tabIcon(progress.phase)}
      notFoundTitle="Job not found"
    >
      {(job) => <JobContent job={job} notifications={notifications} />}
    </PageFrame>
  );
}
