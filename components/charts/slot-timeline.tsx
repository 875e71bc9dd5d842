import { scaleLinear } from 'd3-scale';
import { type ReactNode, memo, useState } from 'react';
import { between, jobName } from '@/lib/api/format';
import type { History, Hold } from '@/lib/api/history';
import { jobPath } from '@/lib/api/paths';
import { END_UNKNOWN } from '@/lib/domain/job';
import { JobLink } from '../jobs/job-parts';
import { Link } from '../ui/links';
import { localTime } from '../ui/time';
import { stateStyle } from '../ui/status-color';
import { ChartHeading, ChartTable, TimeAxis, Tooltip } from './chart-parts';
import { OPEN_ENDED } from './fills';
import { GapBands } from './gap-bands';

const HATCHED = 'bg-[repeating-linear-gradient(135deg,transparent_0_3px,#0007_3px_5px)]';
const SWATCH = 'h-3 rounded-xs bg-(--status-accent)/65';
const LEGEND = [
  ['Running', `${SWATCH} status-running`],
  ['Succeeded', `${SWATCH} status-fine`],
  ['Failed', `${SWATCH} status-wrong`],
  ['Aborted', `${SWATCH} status-neutral`],
  ['Rehearsal', `${SWATCH} status-neutral ${HATCHED}`],
] as const;
const END_UNKNOWN_LEGEND = [...LEGEND, ['End unknown', `h-3 rounded-xs status-ended ${OPEN_ENDED}`]] as const;

const LANE_PX = 20;
const MAX_HEIGHT_PX = 200;

const stateLabel = ({ state, rehearsal }: Hold): string =>
  stateStyle(state).label + (rehearsal ? ', rehearsal' : '');

/** Who held the slots: a bar for each run, in as few lanes as fit. */
export const SlotTimeline = memo(function SlotTimeline({
  history: { holds, holdsTotal, window, gaps },
}: {
  history: History;
}): ReactNode {
  const [active, setActive] = useState<Hold | null>(null);
  const truncated = holdsTotal > holds.length;
  const [from, to] = [Date.parse((truncated && holds[0]?.from) || window.from), Date.parse(window.to)];
  const scale = scaleLinear([from, to], [0, 100]);
  const x = (time: string): number => scale(Date.parse(time));
  const lanes = Math.max(...holds.map(({ lane }) => lane)) + 1;
  const lanePx = Math.max(1, Math.min(LANE_PX, MAX_HEIGHT_PX / lanes));
  return (
    <div>
      <ChartHeading
        title={truncated ? `Who held the slots: the last ${holds.length} runs` : 'Who held the slots'}
        legend={holds.some(({ state }) => state === END_UNKNOWN) ? END_UNKNOWN_LEGEND : LEGEND}
      />
      <div className="ml-9">
        {/* The table below serves the keyboard and screen readers; hundreds of thin bars would not. */}
        <div
          aria-hidden
          data-testid="slot-timeline"
          className="bg-subtle relative"
          style={{ height: lanes * lanePx }}
          onMouseLeave={() => setActive(null)}
        >
          <GapBands gaps={gaps} from={from} to={to} />
          {holds.map((hold) => (
            <Link
              key={hold.id}
              href={jobPath(hold.id)}
              tabIndex={-1}
              onMouseEnter={() => setActive(hold)}
              className={`${stateStyle(hold.state).color} ${hold.rehearsal ? HATCHED : ''} border-subtle absolute min-w-0.5 rounded-xs border-r ${hold.state === END_UNKNOWN ? OPEN_ENDED : 'bg-(--status-accent)/65'} hover:bg-(--status-accent)`}
              style={{
                left: `${x(hold.from)}%`,
                width: `${x(hold.to) - x(hold.from)}%`,
                top: (hold.lane + 0.1) * lanePx,
                height: 0.8 * lanePx,
              }}
            />
          ))}
          {active && (
            <Tooltip left={(x(active.from) + x(active.to)) / 2}>
              <p className="font-semibold">{jobName(active)}</p>
              <p>
                {stateLabel(active)}: {between(active.from, active.to)} from {localTime(active.from)}
              </p>
            </Tooltip>
          )}
        </div>
        <TimeAxis from={from} to={to} />
        <ChartTable
          caption="Runs that held a slot"
          titles={['Job', 'From', 'Held for', 'State']}
          rows={() =>
            holds.map((hold) => ({
              key: hold.id,
              cells: [
                <JobLink key="job" job={hold} />,
                localTime(hold.from),
                between(hold.from, hold.to),
                stateLabel(hold),
              ],
            }))
          }
        />
      </div>
    </div>
  );
});
