import type { IncomingHttpHeaders } from 'node:http';
import { SECOND } from '@/lib/domain/time';

/** The least and the most by which a server's clock can be ahead of Berth's. Negative is behind. */
export interface ClockOffset {
  readonly least: number;
  readonly most: number;
}

/**
 * What a reply's Date header shows, or null if it shows nothing. The server dated the reply at some moment of the
 * exchange, so a slow network or a busy Berth widens the bounds and never shifts them.
 */
export function clockOffsetOf(
  { date = '', age }: IncomingHttpHeaders,
  sentAt: number,
  receivedAt: number,
): ClockOffset | null {
  const time = Date.parse(date);
  // Date.parse makes a date of almost anything, and a cache repeats the date of an earlier reply.
  if (Number.isNaN(time) || new Date(time).toUTCString() !== date || Number(age) > 0) return null;
  // The header drops the fraction of its second. Berth's clock may also have been set back meanwhile.
  return { least: time - Math.max(sentAt, receivedAt), most: time + SECOND - Math.min(sentAt, receivedAt) };
}
