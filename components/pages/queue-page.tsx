'use client';

import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { count } from '@/lib/domain/words';
import { useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { idOf, jobColumns } from '../jobs/job-columns';
import { JobList } from '../jobs/job-list';
import { AttentionList } from '../queues/attention-list';
import { HistoryCard } from '../queues/history-card';
import { MembersCard } from '../queues/members-card';
import { CapacityNotInForce, NextStart, PoolList, QueueBadge, SlotMeter } from '../queues/queue-parts';
import { WhatIfCard } from '../queues/what-if-card';
import { PageFrame } from '../shell/page-frame';
import { RewindMenu } from '../shell/rewind';
import { Card, CardNote, PageTitle, CARD_CLASSES, Stat } from '../ui/card';
import { DataTable } from '../ui/data-table';
import { PlaceLink } from '../ui/links';
import { Elapsed } from '../ui/time';

/** A queue with more waiting jobs than this gets filters. */
const MAX_JOBS_WITHOUT_FILTERS = 15;

function QueueStats({ queue }: { queue: LineDetail }): ReactNode {
  const { capacity, state, running, waiting, pools, oldestWaitingSince, lastStartedAt, nextStart, now } =
    queue;
  const tense = useTense();
  const oldest = oldestWaitingSince && (
    <>
      oldest for <Elapsed since={oldestWaitingSince} until={now} />
    </>
  );
  return (
    <dl className={`${CARD_CLASSES} grid grid-cols-2 gap-4 p-4 md:grid-cols-5`}>
      <Stat label="Capacity" note={pools.length > 0 && <PoolList pools={pools} />}>
        {state === 'unlimited' ? 'No limit' : (capacity ?? 'Not defined')}{' '}
        <CapacityNotInForce queue={queue} />
      </Stat>
      <Stat label="Running" note={<SlotMeter queue={queue} />}>
        {running.toLocaleString('en-US')}
      </Stat>
      <Stat label="Waiting" note={oldest}>
        {waiting.toLocaleString('en-US')}
      </Stat>
      <Stat label="Next start" note={nextStart && `from ${count(nextStart.samples, 'run')}`}>
        <NextStart queue={queue} now={now} fallback={waiting > 0 ? 'No forecast' : '–'} />
      </Stat>
      <Stat label="Last start">
        {lastStartedAt ? (
          <>
            <Elapsed since={lastStartedAt} until={now} /> {tense('ago', 'earlier')}
          </>
        ) : (
          'None on record'
        )}
      </Stat>
    </dl>
  );
}

function Holders({ queue }: { queue: LineDetail }): ReactNode {
  const { holders, running, capacity, freeSlots, now } = queue;
  const { job, state, cluster, waited, ran } = jobColumns(now);
  const tense = useTense();
  return (
    <Card
      title={tense('Running', 'Running then')}
      note={
        freeSlots !== null && (
          <>
            {running} running of {capacity}
            {freeSlots > 0 && `, ${count(freeSlots, 'slot')} free`} <CapacityNotInForce queue={queue} />
          </>
        )
      }
    >
      {running === 0 ? (
        <CardNote>Nothing {tense('is', 'was')} running.</CardNote>
      ) : (
        <DataTable
          caption="Jobs that hold a slot"
          columns={[job, state, cluster, waited, ran]}
          rows={holders}
          keyOf={idOf}
        />
      )}
      {running > holders.length && <CardNote>And {count(running - holders.length, 'more job')}.</CardNote>}
    </Card>
  );
}

function QueueContent({ queue }: { queue: LineDetail }): ReactNode {
  const { name, comment, definedAt, attention, total, now } = queue;
  const { position, job, why, waited, start } = jobColumns(now);
  const tense = useTense();
  return (
    <>
      <div className="flex items-end justify-between gap-3">
        <PageTitle title={name} badges={<QueueBadge queue={queue} />}>
          {comment && !attention.some((item) => item.comment === comment) && (
            <span className="basis-full">{comment}</span>
          )}
          {definedAt && (
            <span>
              Defined at <PlaceLink place={definedAt} />
            </span>
          )}
        </PageTitle>
        <RewindMenu context={queue} />
      </div>
      <AttentionList items={attention} linked={false} />
      <QueueStats queue={queue} />
      <Holders queue={queue} />
      <JobList
        title={tense('Waiting', 'Waiting then')}
        page={queue}
        columns={[position, job, why, waited, start]}
        empty={`Nothing ${tense('is', 'was')} waiting.`}
        filterable={total > MAX_JOBS_WITHOUT_FILTERS}
      />
      <HistoryCard queue={queue} />
      <WhatIfCard queue={queue} />
      <MembersCard name={name} />
    </>
  );
}

export function QueuePage({ name }: { name: string }): ReactNode {
  return (
    <PageFrame state={useAnswer(requests.queue(name))} title={name} notFoundTitle="Queue not found">
      {(queue) => <QueueContent key={queue.name} queue={queue} />}
    </PageFrame>
  );
}
