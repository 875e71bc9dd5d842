import type { ReactNode } from 'react';
import type { PlankStatus } from '@/lib/api/live';
import type { Context } from '@/lib/api/rows';
import { usePageState } from '../data/page-state';
import { utcText } from '../ui/time';

const STATES = {
  true: { text: 'Plank is alive', dot: 'bg-fine' },
  false: { text: 'Plank is down', dot: 'bg-wrong' },
  null: { text: 'Plank: unknown', dot: 'bg-ended' },
};

const hasLease = ({ past, source }: Context): boolean =>
  !past && source.kind !== 'file' && source.kind !== 'deck';

/** Says why Berth cannot tell whether Plank lives. */
export function PlankError({ answer }: { answer: Context & { plank: PlankStatus } }): ReactNode {
  const { error } = answer.plank;
  return hasLease(answer) && error && <p className="text-muted -mt-2 text-[13px]">{error}</p>;
}

/** Whether Plank lives. A page that is out of date cannot say. */
export function PlankNote({ answer }: { answer: Context & { plank: PlankStatus } }): ReactNode {
  const { plank } = answer;
  const offline = usePageState().status === 'offline';
  if (offline || !hasLease(answer)) return null;
  const { text, dot } = STATES[`${plank.alive}`];
  const title = plank.error ?? `It renewed its Lease at ${utcText(plank.renewedAt ?? '')}.`;
  return (
    <span data-testid="plank" title={title} className="text-muted whitespace-nowrap">
      <span aria-hidden className={`${dot} mr-1.5 inline-block size-2.5 rounded-full`} />
      {text}
    </span>
  );
}
