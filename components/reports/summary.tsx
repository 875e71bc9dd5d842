import type { ReactNode } from 'react';
import { percent, seconds } from '@/lib/api/format';
import {
  GROUP_NAMES,
  changeInPercent,
  hoursText,
  isComparable,
  whyNotComparable,
} from '@/lib/api/report-text';
import type { Figures, Report } from '@/lib/api/reports';
import { Legend } from '../charts/chart-parts';
import { Card } from '../ui/card';
import { KeyLink } from './key-link';
import { periodText } from './periods';

interface Measure {
  readonly label: string;
  readonly valueOf: (figures: Figures) => number | null;
  readonly text: (value: number) => string;
  readonly detail: (figures: Figures) => string;
}

const inHours = (hours: number): string => `${hoursText(hours)} h`;

const MEASURES: readonly Measure[] = [
  {
    label: 'Time waited',
    valueOf: ({ waitedHours }) => waitedHours,
    text: inHours,
    detail: ({ jobs }) => `by ${jobs.toLocaleString('en-US')} ${jobs === 1 ? 'job' : 'jobs'}`,
  },
  {
    label: 'Wait, p90',
    valueOf: ({ waitSeconds }) => waitSeconds.p90,
    text: seconds,
    detail: ({ waitSeconds }) => `p50 ${seconds(waitSeconds.p50)}, longest ${seconds(waitSeconds.max)}`,
  },
  {
    label: 'Slot time',
    valueOf: ({ slotHours }) => slotHours,
    text: inHours,
    detail: ({ slotHours, jobs }) => `${seconds((3600 * slotHours) / jobs)} a job`,
  },
  {
    label: 'Lost to aborts',
    valueOf: ({ abortedSlotHours }) => abortedSlotHours,
    text: inHours,
    detail: ({ abortedSlotHours, slotHours }) =>
      `${percent(slotHours ? abortedSlotHours / slotHours : 0)} of the slot time`,
  },
];

function Total({ measure, report }: { measure: Measure; report: Report }): ReactNode {
  const { label, valueOf, text, detail } = measure;
  const value = valueOf(report.totals);
  const before = report.before.totals && valueOf(report.before.totals);
  const change = changeInPercent(report, value, before);
  return (
    <div className="min-w-0">
      <dt className="label">{label}</dt>
      <dd>
        <span className="block text-2xl leading-snug font-semibold">
          {value === null ? '–' : text(value)}
        </span>
        <span className="text-muted block text-xs">{detail(report.totals)}</span>
        {before !== null && (
          <span className="text-muted mt-2 block text-xs">
            {change && (
              <span
                data-testid="change"
                className="bg-subtle text-foreground mr-1 rounded px-1.5 py-0.5 font-semibold"
              >
                {change}
              </span>
            )}{' '}
            {change ? 'from' : 'Before:'} {text(before)}
          </span>
        )}
      </dd>
    </div>
  );
}

function comparisonText(report: Report): string {
  const { before } = report;
  if (!before.totals) return `The period before, ${periodText(before)}, has no record to compare with.`;
  if (isComparable(report)) return `Compared with the period before, ${periodText(before)}.`;
  return `The period before is ${periodText(before)}. ${whyNotComparable(report)}`;
}

export function CostCard({ report }: { report: Report }): ReactNode {
  return (
    <Card title="What waiting cost">
      <div className="border-divider border-t p-4">
        <dl className="grid grid-cols-2 gap-x-4 gap-y-5 sm:grid-cols-4">
          {MEASURES.map((measure) => (
            <Total key={measure.label} measure={measure} report={report} />
          ))}
        </dl>
        <p className="text-muted mt-4 text-xs">{comparisonText(report)}</p>
      </div>
    </Card>
  );
}

const SLOT_LEGEND = [['In aborted runs', 'bg-ended h-3 rounded-xs']] as const;

export function SlotUsersCard({ report }: { report: Report }): ReactNode {
  const { mostSlotHours, totals, by } = report;
  const most = mostSlotHours[0]?.slotHours || 1;
  return (
    <Card
      title={by === 'day' ? 'The busiest days' : 'Who used the slots'}
      note={by !== 'day' && `by ${GROUP_NAMES[by]}`}
      actions={totals.abortedSlotHours > 0 && <Legend entries={SLOT_LEGEND} />}
    >
      <ol className="border-divider grid grid-cols-[fit-content(50%)_1fr_auto_auto] items-center gap-x-3 gap-y-2.5 border-t p-4 text-[13px]">
        {mostSlotHours.map(({ key, slotHours, abortedSlotHours }) => (
          <li key={JSON.stringify(key)} className="col-span-full grid grid-cols-subgrid items-center">
            {/* Names differ at the end, so a long one loses its start. */}
            <span title={key ?? undefined} className="-m-1 truncate p-1 text-left [direction:rtl]">
              <bdi>
                <KeyLink name={key} report={report} />
              </bdi>
            </span>
            <span aria-hidden className="flex h-2.5">
              <span
                className="bg-running"
                style={{ width: `${(100 * (slotHours - abortedSlotHours)) / most}%` }}
              />
              <span className="bg-ended" style={{ width: `${(100 * abortedSlotHours) / most}%` }} />
            </span>
            <span className="text-right whitespace-nowrap">{inHours(slotHours)}</span>
            <span className="text-muted text-right whitespace-nowrap">
              {percent(slotHours / (totals.slotHours || 1))} of all
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
