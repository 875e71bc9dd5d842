'use client';

import { useQueryState } from 'nuqs';
import { type ReactNode, useId, useState } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { MAX_CAPACITY } from '@/lib/api/history';
import { useTense } from '../data/page-state';
import { DEBOUNCED } from '../data/url-state';
import { CapacityNotInForce } from '../queues/queue-parts';
import { NO_LIMIT, type TriedCapacity, triedCapacity } from './tried-capacity';

const MIN_SLIDER_RANGE = 10;

interface CapacityChoice extends TriedCapacity {
  /** What the URL holds, which may be half typed. */
  readonly text: string | null;
  readonly choose: (capacity: number | string) => void;
}

/** The what-if's capacity, which is kept in the URL. */
export function useCapacityChoice(line: LineDetail): CapacityChoice {
  const [text, setText] = useQueryState('capacity', DEBOUNCED);
  return { ...triedCapacity(line, text), text, choose: (chosen) => void setText(String(chosen)) };
}

export function CapacityControl({ line, choice }: { line: LineDetail; choice: CapacityChoice }): ReactNode {
  const { text, valid, capacity, defaultCapacity, choose } = choice;
  const id = useId();
  const tense = useTense();
  const unlimited = capacity === NO_LIMIT;
  // The range never shrinks, because that would move the thumb while it is being dragged.
  const [range, setRange] = useState(Math.min(MAX_CAPACITY, Math.max(MIN_SLIDER_RANGE, 2 * defaultCapacity)));
  if (capacity > range) setRange(capacity);
  return (
    <div className="border-divider flex flex-wrap items-center gap-x-4 gap-y-2 border-t px-4 pt-4">
      <div className="flex max-w-xl min-w-0 grow basis-72 items-center gap-3">
        <label htmlFor={id} className="font-medium whitespace-nowrap">
          {line.kind === 'job' ? 'max_concurrency' : line.state === 'paused' ? 'Resume at' : 'Capacity'}
        </label>
        <input
          id={id}
          type="number"
          min={0}
          max={MAX_CAPACITY}
          title={line.kind === 'job' ? '0 means no limit' : '0 pauses the queue'}
          placeholder={unlimited ? '∞' : String(defaultCapacity)}
          value={Number(text ?? capacity) < 0 ? '' : (text ?? capacity)}
          onChange={({ target }) => choose(target.value)}
          aria-invalid={!valid}
          aria-describedby={valid ? undefined : `${id}-error`}
          className="field w-20"
        />
        <input
          type="range"
          min={line.kind === 'job' ? 1 : 0}
          max={range}
          disabled={unlimited}
          value={unlimited ? range : capacity}
          onChange={({ target }) => choose(target.value)}
          aria-label="Capacity to try"
          className="accent-link h-6 min-w-0 flex-1"
        />
      </div>
      <label className="flex min-h-6 items-center gap-1.5 whitespace-nowrap">
        <input
          type="checkbox"
          checked={unlimited}
          onChange={({ target }) => choose(target.checked ? NO_LIMIT : defaultCapacity)}
          className="accent-link size-4"
        />
        No limit
      </label>
      <span className="text-muted">
        {tense('Currently', 'At that time')}{' '}
        {line.state === 'unlimited' ? 'unlimited' : (line.capacity ?? 'undefined')}{' '}
        <CapacityNotInForce queue={line} />
      </span>
      {!valid && (
        <p
          id={`${id}-error`}
          role="alert"
          className="status-wrong basis-full font-medium text-(--status-text)"
        >
          A capacity is a whole number up to {MAX_CAPACITY.toLocaleString('en-US')}, so “{text}” is ignored.
        </p>
      )}
    </div>
  );
}
