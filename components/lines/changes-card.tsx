'use client';

import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { changeVerb } from '@/lib/api/change-text';
import { queuePath, withQuery } from '@/lib/api/paths';
import type { ChangeList } from '@/lib/api/reports';
import type { Change } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { CommitLink } from '../queues/change-parts';
import { Card, CardNote } from '../ui/card';
import { type Column, DataTable, EmptyCell } from '../ui/data-table';
import { Link } from '../ui/links';
import { Time } from '../ui/time';
import { CardBody } from './card-body';

/** A pause is best seen at its last moment, when the most jobs waited. */
function lastMomentOf(change: Change, all: readonly Change[]): string | null {
  const next = all[all.indexOf(change) - 1];
  return change.to === 0 && next
    ? new Date(Date.parse(next.at) - 1000).toISOString().replace('.000', '')
    : null;
}

function columnsFor(all: readonly Change[]): Column<Change>[] {
  return [
    {
      title: 'When',
      cell: ({ at, exact }) => (
        <span
          className="whitespace-nowrap"
          title={exact ? undefined : 'It changed while Berth was not watching.'}
        >
          {!exact && 'by '}
          <Time time={at} />
        </span>
      ),
    },
    {
      title: 'Change',
      cell: (change) => {
        const at = lastMomentOf(change, all);
        return (
          <>
            <span className="font-medium">{changeVerb(change)}</span>{' '}
            {at && change.queue !== null && (
              <Link
                href={withQuery(queuePath(change.queue), { at })}
                keepTime={false}
                className="link ml-1.5 whitespace-nowrap"
              >
                See who waited
              </Link>
            )}
          </>
        );
      },
    },
    { title: 'Who', cell: ({ author }) => author ?? <EmptyCell /> },
    {
      title: 'Why',
      cell: (change) =>
        change.message || change.commit ? (
          <span className="wrap-anywhere">
            {change.message} <CommitLink change={change} />
          </span>
        ) : (
          <EmptyCell />
        ),
    },
  ];
}

function Changes({ list: { items, history } }: { list: ChangeList }): ReactNode {
  if (items.length === 0) {
    return (
      <CardNote>
        {history.state === 'off' ? (
          'Berth has seen no change since it started, and keeps no history here.'
        ) : (
          <>
            No change is on record. <code>berth import --from-git</code> adds those from before Berth was
            watching.
          </>
        )}
      </CardNote>
    );
  }
  return (
    <DataTable
      caption="Changes of capacity, newest first"
      columns={columnsFor(items)}
      rows={items}
      keyOf={({ at, to, commit }) => `${at} ${to} ${commit}`}
    />
  );
}

export function ChangesCard({ line }: { line: LineDetail }): ReactNode {
  const state = useAnswer(requests.changes(line));
  const { matched = 0, items = [] } = state.answer ?? {};
  const note = matched > items.length && `The last ${items.length} of ${count(matched, 'change')}`;
  return (
    <Card title="Changes of capacity" note={note}>
      <CardBody state={state}>{(list) => <Changes list={list} />}</CardBody>
    </Card>
  );
}
