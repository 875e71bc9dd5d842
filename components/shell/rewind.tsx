'use client';

import { History } from 'lucide-react';
import { type ReactNode, useId, useRef } from 'react';
import type { Context } from '@/lib/api/rows';
import { HOUR, MINUTE, formatDuration, toTimestamp } from '@/lib/domain/time';
import { useInBrowser } from '../charts/use-in-browser';
import { requests } from '../data/requests';
import { useRewind } from '../data/url-state';
import { useAnswer } from '../data/use-answer';
import { Banner } from '../ui/banner';
import { CARD_CLASSES } from '../ui/card';
import { Time, toInputValue } from '../ui/time';

const STEP_MS = 15 * MINUTE;
const JUMPS_MS = [STEP_MS, HOUR, 6 * HOUR];

/** The latest time that Berth has data for. The browser's clock says nothing about a saved list. */
const endOfData = ({ now, past, source }: Context): number =>
  Date.parse(past || source.kind === 'file' ? (source.observedAt ?? now) : now);

export function BackToNow(): ReactNode {
  const { at, rewindTo } = useRewind();
  return (
    at !== null && (
      <button type="button" className="button" onClick={() => rewindTo(null)}>
        Back to now
      </button>
    )
  );
}

export function PastBar({ context }: { context: Context }): ReactNode {
  const { rewindTo } = useRewind();
  const inBrowser = useInBrowser();
  const present = useAnswer(requests.present).answer ?? context;
  const [shown, clock, end] = [Date.parse(context.now), Date.parse(present.now), endOfData(present)];
  const later = Math.min(shown + STEP_MS, end);
  // A held clock can be before the end of the data, or after it.
  const reachesClock = shown < clock && clock <= later;
  const actions = (
    <>
      <button type="button" className="button" onClick={() => rewindTo(shown - STEP_MS)}>
        15m earlier
      </button>
      <button type="button" className="button" onClick={() => rewindTo(reachesClock ? null : later)}>
        15m later
      </button>
      <BackToNow />
    </>
  );
  const title = (
    // The server's time is longer, as it is in UTC. If it wrapped, the whole page would jump on loading.
    <span className={inBrowser ? undefined : 'line-clamp-1'}>
      This is the past: <Time time={context.now} style="dated" />.
    </span>
  );
  return <Banner color="status-neutral" icon={History} title={title} actions={actions} />;
}

export function RewindMenu({ context }: { context: Context }): ReactNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const { rewindTo } = useRewind();
  const end = endOfData(context);
  const choose = (time: number): void => {
    menu.current?.hidePopover();
    rewindTo(Math.min(time, end));
  };
  return (
    <>
      <button type="button" className="button" popoverTarget={id}>
        <History aria-hidden className="size-3.5" />
        Rewind
      </button>
      <div
        ref={menu}
        id={id}
        popover="auto"
        className={`${CARD_CLASSES} text-foreground m-auto mt-32 p-4 shadow-xl backdrop:bg-black/20`}
      >
        <form
          action={(form) => choose(new Date(String(form.get('time'))).getTime())}
          className="flex flex-col gap-3"
        >
          <p className="font-semibold">Show this page as it stood</p>
          <div className="flex gap-1.5">
            {JUMPS_MS.map((ms) => (
              <button
                key={ms}
                type="button"
                className="button flex-1 justify-center"
                onClick={() => choose(Date.parse(context.now) - ms)}
              >
                {formatDuration(ms).replace('h00m', 'h')} earlier
              </button>
            ))}
          </div>
          <div className="flex gap-1.5">
            <input
              type="datetime-local"
              name="time"
              required
              // The limit is in the reader's time zone, which the server does not know.
              onFocus={({ currentTarget }) => (currentTarget.max = toInputValue(end))}
              aria-label="Local time to rewind to"
              className="field flex-1"
            />
            <button className="button">Go</button>
          </div>
          {context.source.kind === 'file' && (
            <p className="text-muted text-xs">
              The saved list ends at <Time time={toTimestamp(end)} style="dated" />.
            </p>
          )}
        </form>
      </div>
    </>
  );
}
