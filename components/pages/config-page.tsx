'use client';

import type { ReactNode } from 'react';
import type { ConfigDetail } from '@/lib/api/config';
import { count } from '@/lib/domain/words';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { FindingList } from '../queues/finding-list';
import { CapacityNotInForce, PoolList } from '../queues/queue-parts';
import { keyOfLine, lineTableColumns } from '../queues/line-table-columns';
import { PageFrame } from '../shell/page-frame';
import { Card, CardNote, PageTitle } from '../ui/card';
import { EmptyCell, type Column, DataTable } from '../ui/data-table';
import { Link, PlaceLink } from '../ui/links';

function Definitions({ config: { queues, now } }: { config: ConfigDetail }): ReactNode {
  const { name, state } = lineTableColumns(now, queues);
  const columns: Column<ConfigDetail['queues'][number]>[] = [
    // What the holders are doing is the overview's business.
    { ...name, width: 'w-44', cell: (queue) => name.cell({ ...queue, slotUse: null }) },
    state,
    {
      title: 'Capacity',
      width: queues.some(({ capacityNotInForce }) => capacityNotInForce !== null) ? 'w-48' : 'w-24',
      numeric: true,
      cell: (queue) => (
        <>
          {queue.state === 'unlimited' ? 'no limit' : (queue.capacity ?? <EmptyCell />)}{' '}
          <CapacityNotInForce queue={queue} />
        </>
      ),
    },
    { title: 'Members', width: 'w-24', numeric: true, cell: ({ members }) => members ?? <EmptyCell /> },
    {
      title: 'Lease pool',
      width: 'w-60',
      phone: 'own-row',
      cell: ({ pools }) => (pools.length > 0 ? <PoolList pools={pools} /> : <EmptyCell />),
    },
    {
      title: 'Definition',
      phone: 'own-row',
      cell: ({ definedAt, comment }) =>
        definedAt || comment ? (
          <>
            {definedAt && <PlaceLink place={definedAt} />}
            {comment && <p className="text-muted mt-0.5 text-[13px]">{comment}</p>}
          </>
        ) : (
          <EmptyCell />
        ),
    },
  ];
  return (
    <Card
      title="Queues"
      note={count(queues.length, 'queue')}
      actions={
        <Link href="/plan" className="button">
          Plan a new queue
        </Link>
      }
    >
      {queues.length > 0 ? (
        <DataTable caption="Queue definitions" columns={columns} rows={queues} keyOf={keyOfLine} />
      ) : (
        <CardNote>The config defines no queues. They go under plank.job_queue_capacities.</CardNote>
      )}
    </Card>
  );
}

function Findings({
  config: { findings, findingsTotal, withheldFindings, jobTree },
}: {
  config: ConfigDetail;
}): ReactNode {
  const notes = [
    jobTree === 'loading' && 'Berth is still reading the job definitions.',
    jobTree !== 'loading' && findingsTotal + withheldFindings === 0 && 'The check found nothing.',
    findingsTotal > findings.length &&
      `And ${findingsTotal - findings.length} more; berth check lists them all.`,
    withheldFindings > 0 &&
      `Not shown: ${count(withheldFindings, 'finding')} about hidden jobs or repositories.`,
    jobTree === 'absent' &&
      'Give Berth --job-config-path or --release-repo to check jobs and lease pools too.',
  ].filter(Boolean);
  return (
    <Card title="Findings" note="What berth check says about this config">
      {findings.length > 0 && <FindingList findings={findings} />}
      {notes.length > 0 && <CardNote>{notes.join(' ')}</CardNote>}
    </Card>
  );
}

export function ConfigPage(): ReactNode {
  return (
    <PageFrame state={useAnswer(requests.config)} title="Config">
      {(config) => (
        <>
          <PageTitle title="Config">
            <span>Namespace {config.config.namespace}</span>
            <span>{config.globalLimit > 0 ? `Global limit ${config.globalLimit}` : 'No global limit'}</span>
          </PageTitle>
          <Definitions config={config} />
          <Findings config={config} />
        </>
      )}
    </PageFrame>
  );
}
