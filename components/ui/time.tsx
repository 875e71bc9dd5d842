'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { between } from '@/lib/api/format';

const subscribeToNothing = (): (() => void) => () => {};

export const utcText = (time: string): string => time.replace('T', ' ').replace(/(\.\d+)?Z$/, ' UTC');

const CLOCK: Intl.DateTimeFormatOptions = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' };
const FORMATS = {
  clock: new Intl.DateTimeFormat(undefined, CLOCK),
  day: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' }),
  full: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', ...CLOCK }),
  dated: new Intl.DateTimeFormat(undefined, { year: 'numeric', month: 'short', day: 'numeric', ...CLOCK }),
};

/** Use this only for what is never rendered on the server, which does not know the reader's zone. */
export const localTime = (time: string | number, style: keyof typeof FORMATS = 'full'): string =>
  FORMATS[style].format(new Date(time));

/** Gives the time in the reader's zone, or in UTC on the server. With no time, the text is empty. */
export function useLocalTime(time: string | undefined, style?: keyof typeof FORMATS): string {
  return useSyncExternalStore(
    subscribeToNothing,
    () => (time ? localTime(time, style) : ''),
    () => (time ? `${time.slice(style === 'clock' ? 11 : 0, 16).replace('T', ' ')} UTC` : ''),
  );
}

/** Shows local time, with UTC in the tooltip. */
export function Time({ time, style }: { time: string; style?: keyof typeof FORMATS }): ReactNode {
  const text = useLocalTime(time, style);
  return (
    <time dateTime={time} title={utcText(time)} className="whitespace-nowrap">
      {text}
    </time>
  );
}

export function Elapsed({ since, until }: { since: string; until: string }): ReactNode {
  return (
    <span title={`Since ${utcText(since)}`} className="whitespace-nowrap">
      {between(since, until)}
    </span>
  );
}
