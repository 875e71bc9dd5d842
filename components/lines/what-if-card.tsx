'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { clearText, percent, replayText, seconds, wouldStartText } from '@/lib/api/format';
import type { ReplayFigures, WhatIf } from '@/lib/api/history';
import { applyText, starterName } from '@/lib/api/what-if-text';
import { SKIPPED_PERIODICS } from '@/lib/domain/estimate';
import { CapacityCurve } from '../charts/capacity-curve';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { JobLink } from '../jobs/job-parts';
import { YamlBlock } from '../plan/yaml-block';
import { Banner } from '../ui/banner';
import { Card, Stat } from '../ui/card';
import { PlaceLink } from '../ui/links';
import { Time } from '../ui/time';
import { CapacityControl, useCapacityChoice } from './capacity-control';
import { CardBody } from './card-body';

function Backlog({ answer }: { answer: WhatIf }): ReactNode {
  const { capacity, waiting, wouldStart, wouldStartTotal, edits, job: limitOf, past, now } = answer;
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <div aria-live="polite">
        <h3 className="label">
          {past ? (
            <>
              Back on <Time time={now} />
            </>
          ) : (
            'Right now'
          )}
          ,{' '}
          {capacity < 0
            ? 'with no limit'
            : `at ${limitOf === null ? 'capacity' : 'max_concurrency'} ${capacity}`}
        </h3>
        <p className="mt-0.5 text-lg leading-snug font-semibold">{wouldStartText(answer)}</p>
        {waiting > 0 && <p className="text-muted">{clearText(answer)}</p>}
      </div>
      <ul aria-label="Jobs that would start" className="flex flex-col gap-1.5 text-[13px] empty:hidden">
        {wouldStart.map((job) => (
          <li key={job.id}>
            <JobLink job={job}>{starterName(job, answer)}</JobLink>
          </li>
        ))}
        {wouldStartTotal > wouldStart.length && (
          <li className="text-muted">and {wouldStartTotal - wouldStart.length} more</li>
        )}
      </ul>
      {capacity !== answer.currentCapacity &&
        edits.map((edit) => (
          <div key={`${edit.isTest} ${edit.file}`} className="mt-2">
            <p className="text-muted mb-1.5 text-[13px]">
              {applyText(edit, answer)}
              <span className="block">{edit.definedAt && <PlaceLink place={edit.definedAt} />}</span>
            </p>
            <YamlBlock yaml={edit.yaml} />
          </div>
        ))}
    </div>
  );
}

function Figures({ figures }: { figures: ReplayFigures }): ReactNode {
  const { waitSeconds, utilisation, neverStarted } = figures;
  return (
    <dl className="grid grid-cols-2 gap-4 sm:grid-cols-4">
      <Stat label="Wait, p50">{seconds(waitSeconds.p50)}</Stat>
      <Stat label="Wait, p90" note={waitSeconds.max !== null && `longest ${seconds(waitSeconds.max)}`}>
        {seconds(waitSeconds.p90)}
      </Stat>
      <Stat label="Utilisation">{percent(utilisation)}</Stat>
      <Stat
        label="Not started"
        note={
          neverStarted > 0 &&
          `aborted or still waiting, after up to ${seconds(figures.neverStartedWaitSeconds)}`
        }
      >
        {neverStarted}
      </Stat>
    </dl>
  );
}

function ReplayResults({
  answer,
  onPick,
}: {
  answer: WhatIf;
  onPick: (capacity: number) => void;
}): ReactNode {
  const { jobs, asConfigured } = answer;
  if (jobs === 0)
    return <p className="text-muted">No job has run here lately, so there is nothing to replay.</p>;
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <Figures figures={answer} />
      {asConfigured && (
        <div role="group" aria-label="As configured" className="border-divider border-y py-3">
          <p className="text-muted mb-2 text-[13px]">
            <span className="text-foreground font-semibold">As configured</span>, with the{' '}
            {answer.job === null ? 'capacity' : 'limit'} that it really had at each moment
          </p>
          <Figures figures={asConfigured} />
        </div>
      )}
      <CapacityCurve answer={answer} onPick={onPick} />
      <p className="text-muted text-xs">
        {[replayText(answer), ...answer.notes, SKIPPED_PERIODICS].join(' ')}
      </p>
    </div>
  );
}

export function WhatIfCard({ line }: { line: LineDetail }): ReactNode {
  const choice = useCapacityChoice(line);
  const state = useAnswer(requests.whatIf(line, choice.capacity));
  return (
    <Card
      title="What if"
      note={`Try a ${line.kind === 'job' ? 'limit' : 'capacity'} first. Berth changes nothing.`}
    >
      <CapacityControl line={line} choice={choice} />
      <CardBody state={state}>
        {(answer) => (
          <div className="flex flex-col gap-4 p-4">
            {answer.caveats.map((caveat) => (
              <Banner key={caveat} color="status-warning" icon={TriangleAlert} title={caveat} />
            ))}
            <div className="grid gap-x-10 gap-y-6 lg:grid-cols-[2fr_3fr]">
              <Backlog answer={answer} />
              <ReplayResults answer={answer} onPick={choice.choose} />
            </div>
          </div>
        )}
      </CardBody>
    </Card>
  );
}
