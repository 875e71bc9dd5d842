import { Download } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type FormEvent, type ReactNode, useState } from 'react';
import { REPORT_CSV } from '@/lib/api/endpoints';
import { API_PATH, BASE_PATH, withQuery } from '@/lib/api/paths';
import { GROUP_NAMES, lastDayOf } from '@/lib/api/report-text';
import { REPORT_GROUPS, type Report } from '@/lib/api/reports';
import { capitalised } from '@/lib/domain/words';
import { useChoices } from './choices';
import { dayAfter, lastMonth } from './periods';
import type { DefaultGroup } from './request';

function DayField({ name, label, day }: { name: string; label: string; day: string }): ReactNode {
  return (
    <label className="text-muted flex items-center gap-1.5 text-[13px]">
      {label}
      <input
        type="date"
        name={name}
        required
        min="1970-01-01"
        max="9998-12-31"
        defaultValue={day}
        className="field"
      />
    </label>
  );
}

function CustomPeriod({ report }: { report: Report }): ReactNode {
  const { choose } = useChoices();
  const onSubmit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const [first = '', last = ''] = [...new FormData(event.currentTarget).values()].map(String).sort();
    choose({ since: first, until: dayAfter(last) });
  };
  const [first, last] = [report.from.slice(0, 10), lastDayOf(report)];
  return (
    <form
      key={first + last}
      onSubmit={onSubmit}
      className="flex basis-full flex-wrap items-center gap-x-3 gap-y-2 lg:justify-end"
    >
      <DayField name="first" label="First day" day={first} />
      <DayField name="last" label="Last day" day={last} />
      <button type="submit" className="button">
        Show
      </button>
    </form>
  );
}

function Choice({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="text-muted flex min-w-0 items-center gap-1.5 text-[13px] whitespace-nowrap">
      {label}
      {children}
    </label>
  );
}

export function ReportControls({
  report,
  defaultGroup,
}: {
  report: Report;
  defaultGroup: DefaultGroup;
}): ReactNode {
  const { since, until, by, queue, choose } = useChoices();
  const [wantsCustom, setWantsCustom] = useState(false);
  const periods = [
    { label: '7d', since: '7d', until: null },
    { label: '30d', since: null, until: null },
    { label: '90d', since: '90d', until: null },
    { label: 'Last month', ...lastMonth(report.now) },
  ];
  const chosen = periods.find((one) => (one.since ?? '30d') === (since ?? '30d') && one.until === until);
  const custom = wantsCustom || !chosen;
  const queues = [...new Set([...report.queues, ...(queue ? [queue] : [])])];
  // The file is for the very period on the screen, however long the page has been open.
  const query = {
    since: report.from,
    until: report.to,
    by: report.by,
    queue: report.queue,
    at: useSearchParams().get('at'),
  };
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div role="group" aria-label="Period" className="flex flex-wrap gap-1.5">
          {periods.map((period) => (
            <button
              key={period.label}
              type="button"
              className="button"
              aria-pressed={!custom && period === chosen}
              onClick={() => {
                setWantsCustom(false);
                choose({ since: period.since, until: period.until });
              }}
            >
              {period.label}
            </button>
          ))}
          <button type="button" className="button" aria-pressed={custom} onClick={() => setWantsCustom(true)}>
            Custom
          </button>
        </div>
        <Choice label="Group by">
          <select
            className="field"
            value={REPORT_GROUPS.find((group) => group === by) ?? defaultGroup}
            onChange={({ target }) => choose({ by: target.value === defaultGroup ? null : target.value })}
          >
            {REPORT_GROUPS.map((group) => (
              <option key={group} value={group}>
                {capitalised(GROUP_NAMES[group])}
              </option>
            ))}
          </select>
        </Choice>
        <Choice label="Queue">
          <select
            className="field max-w-44"
            value={queue ?? ''}
            onChange={({ target }) => choose({ queue: target.value || null })}
          >
            <option value="">All jobs</option>
            {queues.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </Choice>
        <a href={withQuery(BASE_PATH + API_PATH + REPORT_CSV.path, query)} download className="button">
          <Download aria-hidden className="size-3.5" />
          <span className="sr-only">Download</span> CSV
        </a>
      </div>
      {custom && <CustomPeriod report={report} />}
    </>
  );
}
