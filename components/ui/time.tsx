'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { between } from '@/lib/api/format';
import { MINUTE, toTimestamp } from '@/lib/domain/time';

const subscribeToNothing = (): (() => void) => () => {};

export const utcText = (time: string): string => time.replace('T', ' ').replace(/(\.\d+)?Z$/, ' UTC');

const CLOCK: Intl.DateTimeFormatOptions = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' };
const FORMATS = {
  clock: new Intl.DateTimeFormat(undefined, CLOCK),
  day: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' }),
  full: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', ...CLOCK }),
  dated: new Intl.DateTimeFormat(undefined, { year: 'numeric', month: 'short', day: 'numeric', ...CLOCK }),
};

type TimeStyle = keyof typeof FORMATS;

/** A time carries its day only if that is not today, and its year only if that is not this year. */
function shortestStyle(date: Date): TimeStyle {
  const today = new Date();
  if (date.toDateString() === today.toDateString()) return 'clock';
  return date.getFullYear() === today.getFullYear() ? 'full' : 'dated';
}

/** Use this only for what is never rendered on the server, which does not know the reader's zone. */
export function localTime(time: string | number, style?: TimeStyle): string {
  const date = new Date(time);
  return FORMATS[style ?? shortestStyle(date)].format(date);
}

/** Writes a time as a `datetime-local` input does. */
export const toInputValue = (time: number): string =>
  toTimestamp(time - new Date(time).getTimezoneOffset() * MINUTE).slice(0, 16);

function serverTime(time: string, style?: TimeStyle): string {
  const clockOnly = style ? style === 'clock' : time.startsWith(new Date().toISOString().slice(0, 10));
  return `${time.slice(clockOnly ? 11 : 0, 16).replace('T', ' ')} UTC`;
}

/** Gives the time in the reader's zone, or in UTC on the server. With no time, the text is empty. */
export function useLocalTime(time: string | undefined, style?: TimeStyle): string {
  return useSyncExternalStore(
    subscribeToNothing,
    () => (time ? localTime(time, style) : ''),
    () => (time ? serverTime(time, style) : ''),
  );
}

interface TimeProps {
  readonly time: string;
  readonly style?: TimeStyle;
  /** More for the tooltip, after the time in UTC. */
  readonly note?: string;
}

/** Shows local time, with UTC in the tooltip. */
export function Time({ time, style, note }: TimeProps): ReactNode {
  const text = useLocalTime(time, style);
  return (
    // The server and the browser may disagree on which day is today.
    <time
      dateTime={time}
      title={note ? `${utcText(time)}. ${note}` : utcText(time)}
      className="whitespace-nowrap"
      suppressHydrationWarning
    >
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
