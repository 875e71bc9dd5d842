'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Lanes } from '@/lib/api/history';
import { isHeldUp } from '@/lib/api/live-format';
import { count } from '@/lib/domain/words';
import { Legend } from '../charts/chart-parts';
import { UNCERTAIN } from '../charts/fills';
import { BAR_FILLS } from '../charts/lane-bar';
import { lacksForecast } from '../charts/lane-layout';
import { MAX_LABELLED_LANES, SlotLanes } from '../charts/slot-lanes';
import { useTense } from '../data/page-state';
import type { AnswerState } from '../data/use-answer';
import { Card, CardNote } from '../ui/card';
import { CardBody } from './card-body';

const SWATCH = 'h-3 rounded-xs';
const LEGEND = [
  ['Ended', `${SWATCH} status-ended ${BAR_FILLS.ended}`],
  ['Running', `${SWATCH} status-running ${BAR_FILLS.running}`],
  ['May end', `${SWATCH} status-running ${UNCERTAIN}`],
  ['Waiting', `${SWATCH} status-waiting ${BAR_FILLS.waiting}`],
] as const;

const HELD_UP = ['Not testing', `${SWATCH} status-wrong ${BAR_FILLS.running}`] as const;
const MARKED = ['This job', `${SWATCH} border-foreground border-2`] as const;

/** Says which waiting jobs the picture leaves out, and why a line may have other lanes than slots. */
function footnotes(
  { bars, later, withoutForecast, capacity, lanes }: Lanes,
  marked?: string | null,
): string[] {
  const lost = bars.filter(lacksForecast).length;
  // A page that has lost its forecasts cannot say that a job starts later, either.
  const [unknown, beyond] = lost > 0 ? [withoutForecast + lost + later, 0] : [withoutForecast, later];
  const missing = [
    beyond > 0 && `${count(beyond, 'waiting job')} that ${beyond === 1 ? 'starts' : 'start'} later`,
    unknown > 0 && `${count(unknown, 'waiting job')} with no forecast`,
  ].filter(Boolean);
  const markedMissing = marked && !bars.some((bar) => bar.id === marked && !lacksForecast(bar));
  return [
    missing.length > 0 &&
      `Not drawn: ${missing.join(', and ')}${markedMissing ? ', this job included' : ''}.`,
    capacity !== null && capacity < 0 && 'There is no limit, so there are as many lanes as the jobs need.',
    capacity !== null &&
      capacity > 0 &&
      lanes > capacity &&
      `The capacity is ${capacity}, but more jobs than that have held slots at once.`,
    capacity !== null && capacity > lanes && 'Slots that no job uses are not drawn.',
  ].filter((note) => note !== false);
}

interface Props {
  readonly state: AnswerState<Lanes>;
  readonly note?: ReactNode;
  /** The id of a job to mark. */
  readonly marked?: string | null;
}

export function LanesCard({ state, note, marked }: Props): ReactNode {
  const tense = useTense();
  const [slots, setSlots] = useQueryState('slots', parseAsStringLiteral(['all']));
  const expanded = slots === 'all';
  const drawn = state.answer?.bars.some((bar) => !lacksForecast(bar));
  const actions = drawn && (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <Legend
        entries={[
          ...LEGEND,
          ...(state.answer?.bars.some(isHeldUp) ? [HELD_UP] : []),
          ...(marked ? [MARKED] : []),
        ]}
      />
      {(state.answer?.lanes ?? 0) > MAX_LABELLED_LANES && (
        <button
          type="button"
          className="button"
          aria-pressed={expanded}
          onClick={() => void setSlots(expanded ? null : 'all')}
        >
          Label every slot
        </button>
      )}
    </div>
  );
  return (
    <Card title={tense('Slots', 'Slots then')} note={note} actions={actions}>
      <CardBody state={state}>
        {(answer) =>
          drawn ? (
            <div className="px-4 pb-3">
              <SlotLanes answer={answer} marked={marked} expanded={expanded} />
              <p className="text-muted mt-2 text-xs empty:hidden sm:pl-12">
                {footnotes(answer, marked).join(' ')}
              </p>
            </div>
          ) : (
            <CardNote>
              No recent run is on record. {footnotes({ ...answer, capacity: null }, marked)}
            </CardNote>
          )
        }
      </CardBody>
    </Card>
  );
}
