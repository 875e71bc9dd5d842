import type { ReactNode } from 'react';
import type { LineList } from '@/lib/api/answers';
import { seconds } from '@/lib/api/format';
import { Sparkline } from '../charts/sparkline';
import { useInBrowser } from '../charts/use-in-browser';
import { usePageState, useTense } from '../data/page-state';
import { DEBOUNCED, useLineList } from '../data/url-state';
import type { AnswerState } from '../data/use-answer';
import { CardBody } from '../lines/card-body';
import { keyOfLine, lineTableColumns } from '../queues/line-table-columns';
import { Card, CardNote } from '../ui/card';
import { type Column, DataTable, EmptyCell } from '../ui/data-table';
import { FilterBox } from '../ui/filter-box';
import { Pager } from '../ui/pager';

const TITLE = 'Queues and limits';

const KINDS = [
  { kind: 'queue', label: 'Queues' },
  { kind: 'job', label: 'Job limits' },
];

function Controls({ idle }: { idle: number }): ReactNode {
  const { line, kind, show, choose } = useLineList();
  const { noRecord } = usePageState();
  const showsIdleByDefault = Boolean(line);
  const showsIdle = show ? show !== 'active' : showsIdleByDefault;
  const toggled = showsIdle !== showsIdleByDefault ? null : showsIdle ? 'active' : 'all';
  return (
    <>
      <FilterBox
        label="Filter queues and limits"
        placeholder="Filter by name"
        value={line}
        onChange={(text) => choose({ line: text || null }, DEBOUNCED)}
        className="max-sm:basis-full sm:w-56"
      />
      {KINDS.map((one) => (
        <button
          key={one.kind}
          type="button"
          className="button"
          aria-pressed={kind === one.kind}
          onClick={() => choose({ kind: kind === one.kind ? null : one.kind })}
        >
          {one.label}
        </button>
      ))}
      {(idle > 0 || show) && (
        <button
          type="button"
          className="button"
          aria-pressed={showsIdle}
          onClick={() => choose({ show: toggled })}
        >
          Show {idle.toLocaleString('en-US')} {noRecord ? 'with no record' : 'idle'}
        </button>
      )}
    </>
  );
}

function Lines({ list }: { list: LineList }): ReactNode {
  const { items, matched, active, idle, trendSeconds, now } = list;
  const tense = useTense();
  const idleText = usePageState().pastInDoubt
    ? 'No job is on record in any of these then.'
    : `All of these ${tense('are', 'were')} idle.`;
  const inBrowser = useInBrowser();
  const { order, choose, moveTo } = useLineList();
  const hours = Math.round(trendSeconds / 3600);
  const period = hours > 1 ? `${hours} h` : seconds(trendSeconds);
  const trend: Column<LineList['items'][number]> = {
    title: trendSeconds > 0 ? tense(`Last ${period}`, `${period} before`) : 'Trend',
    width: 'w-37',
    phone: 'right',
    cell: (line) => (trendSeconds > 0 ? <Sparkline trend={line.trend} period={period} /> : <EmptyCell />),
  };
  if (matched === 0) {
    const allIdle = active === 0 && idle > 0;
    return <CardNote>{allIdle ? idleText : 'No queue or limit matches these filters.'}</CardNote>;
  }
  return (
    // The server writes longer times, in UTC. If those wrapped, the rows would jump when local times replace them.
    <div className={inBrowser ? undefined : 'lg:[&_td:has(time)]:truncate'}>
      <DataTable
        caption={TITLE}
        columns={[...Object.values(lineTableColumns(now, items)), trend]}
        rows={items}
        keyOf={keyOfLine}
        // A third click on a header goes back to the busiest first.
        sorting={{ order, onSort: (next) => choose({ order: order === `-${next}` ? null : next }) }}
      />
      <Pager page={list} onMove={moveTo} />
    </div>
  );
}

/** Every queue and every job's own limit, with the idle ones folded away. */
export function LinesCard({ state }: { state: AnswerState<LineList> }): ReactNode {
  const { order } = useLineList();
  const { noRecord } = usePageState();
  const { answer } = state;
  return (
    <Card
      title={TITLE}
      note={
        answer &&
        !noRecord &&
        `${answer.active.toLocaleString('en-US')} active${order || answer.active < 2 ? '' : ', busiest first'}`
      }
      actions={<Controls idle={answer?.idle ?? 0} />}
    >
      <CardBody state={state}>{(list) => <Lines list={list} />}</CardBody>
    </Card>
  );
}
