import { createContext, useContext } from 'react';
import { type Notice, noticesOf } from '@/lib/api/notices';
import type { Context } from '@/lib/api/rows';
import type { ApiResult, IgnoredParameter } from './api-result';

/** The state of the event stream. */
export type StreamState = 'connecting' | 'open' | 'lost';

export type PageStatus =
  'connecting' | 'live' | 'reconnecting' | 'loading' | 'stale' | 'offline' | 'past' | 'snapshot';

/** How far a page can be trusted. The light, the banners, forecasts, tense and copied text all follow it. */
export interface PageState {
  readonly status: PageStatus;
  readonly past: boolean;
  /** True in a past whose record may lack jobs, where an empty list does not mean a quiet time. */
  readonly pastInDoubt: boolean;
  /** True in a past that the record lacks altogether. No line has a state then, and no count is known to be 0. */
  readonly noRecord: boolean;
  readonly notices: readonly Notice[];
  readonly ignored: readonly IgnoredParameter[];
}

interface Inputs extends Partial<ApiResult<Context>> {
  readonly failure?: string;
  readonly stream: StreamState;
  readonly clockHeld: boolean;
  /** True if the URL has `at`. That decides only when there is no answer to say so. */
  readonly rewound?: boolean;
}

export function pageStateOf(inputs: Inputs): PageState {
  const { answer, failure, ignored = [], rewound = false } = inputs;
  const past = answer?.past ?? (rewound && !ignored.some(({ name }) => name === 'at'));
  // The stale notice gives an age, which is wrong once answers stop. The offline banner takes its place.
  const notices = (answer ? noticesOf(answer) : []).filter(
    ({ kind }) => !failure || (kind !== 'stale' && kind !== 'source'),
  );
  return {
    status: statusOf(inputs, past),
    past,
    pastInDoubt: past && Boolean(answer?.source.partial),
    noRecord: Boolean(answer?.source.noRecord),
    notices,
    ignored,
  };
}

function statusOf({ answer, error, failure, stream, clockHeld }: Inputs, past: boolean): PageStatus {
  if (failure) return 'offline';
  if (stream === 'connecting') return 'connecting';
  if (error?.code === 'not-ready') return 'loading';
  if (answer?.source.stale) return 'stale';
  if (past) return 'past';
  if (stream === 'lost') return 'reconnecting';
  return clockHeld ? 'snapshot' : 'live';
}

export const PageStateContext = createContext(pageStateOf({ stream: 'connecting', clockHeld: false }));

export const usePageState = (): PageState => useContext(PageStateContext);

/** Gives a function that picks the wording for the present or for a rewound page. */
export function useTense(): (present: string, past: string) => string {
  const { past } = usePageState();
  return (presentWording, pastWording) => (past ? pastWording : presentWording);
}

/** What to say when no job is running, or none is waiting. */
export function useNothingText(doing: 'running' | 'waiting'): string {
  const { past, pastInDoubt } = usePageState();
  return pastInDoubt ? `No job is on record as ${doing} then.` : `Nothing ${past ? 'was' : 'is'} ${doing}.`;
}
