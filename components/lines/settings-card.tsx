import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { CapacityNotInForce, PoolList } from '../queues/queue-parts';
import { Card, Stat } from '../ui/card';
import { PlaceLink } from '../ui/links';

/** A line's limit, and where it comes from. */
export function SettingsCard({ line }: { line: LineDetail }): ReactNode {
  const { kind, state, capacity, definedAt, comment, pools } = line;
  const unset = state === 'unknown' ? 'Not on record' : 'Not defined';
  return (
    <Card title="Settings">
      <div className="border-divider flex flex-col gap-3 border-t p-4">
        <dl className="flex flex-wrap gap-x-12 gap-y-4">
          <Stat label={kind === 'queue' ? 'Capacity' : 'Max concurrency'}>
            {state === 'unlimited' ? 'No limit' : (capacity ?? unset)} <CapacityNotInForce queue={line} />
          </Stat>
          {definedAt && (
            <Stat label="Defined at">
              <span className="font-normal">
                <PlaceLink place={definedAt} />
              </span>
            </Stat>
          )}
          {pools.length > 0 && (
            <Stat label="Lease pools">
              <span className="text-sm font-normal">
                <PoolList pools={pools} />
              </span>
            </Stat>
          )}
        </dl>
        {comment && (
          <blockquote className="border-divider border-l-2 pl-2.5 whitespace-pre-line">{comment}</blockquote>
        )}
        <p className="text-muted">
          {kind === 'queue'
            ? 'The capacity is an entry of plank.job_queue_capacities. 0 pauses the queue, and a negative number lifts the limit.'
            : "This is the max_concurrency of the job's newest run, where 0 means no limit. Prow copies it into each run, so a change applies only to runs that are created after it."}
        </p>
      </div>
    </Card>
  );
}
