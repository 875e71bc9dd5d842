'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import type { Size } from '@/lib/api/plan';
import { useAnswer } from '../data/use-answer';
import { useCapacityChoice } from '../lines/capacity-control';
import { CardBody } from '../lines/card-body';
import { Card } from '../ui/card';
import { EditsCard } from './edits-card';
import { planRequests } from './plan-requests';
import { ScheduleCard } from './schedule-card';
import { SizeForm } from './size-form';
import { SizeResult } from './size-result';
import { staggerFirst } from './stagger-first';

function ScheduleAndEdits({ line, size }: { line: LineDetail; size: Size | undefined }): ReactNode {
  const search = useSearchParams();
  const schedule = useAnswer(planRequests.schedule(line, (name) => search.get(name)));
  return (
    <>
      <ScheduleCard state={schedule} />
      <EditsCard {...staggerFirst(size, schedule.answer)} />
    </>
  );
}

function TryInWhatIf({ line, answer: { capacity } }: { line: LineDetail; answer: Size }): ReactNode {
  const { choose } = useCapacityChoice(line);
  const show = (tried: number): void => {
    choose(tried);
    window.scrollTo({ top: 0 });
  };
  return (
    <p className="text-muted flex flex-wrap items-center gap-3 text-xs">
      {capacity !== null && (
        <button type="button" className="button" onClick={() => show(capacity)}>
          Try {capacity}
        </button>
      )}
      This rests on the replay that is drawn above.
    </p>
  );
}

/** A line's size and schedule, and the YAML that they come to. */
export function LinePlan({ line }: { line: LineDetail }): ReactNode {
  const search = useSearchParams();
  const size = useAnswer(planRequests.size(line, (name) => search.get(name)));
  const { pools = [], edits = [] } = size.answer ?? {};
  const sharedPools = pools.filter(({ otherJobs }) => otherJobs > 0).map(({ name }) => name);
  return (
    <>
      <Card
        title="Size"
        note={`The smallest ${line.kind === 'job' ? 'limit' : 'capacity'} that keeps waits short.`}
      >
        <SizeForm subject={line.kind} pools={sharedPools} />
        <CardBody state={size}>
          {(answer) => (
            <SizeResult
              answer={answer}
              // The what-if's curve stops at what the pool can serve, so it cannot show this answer.
              curveElsewhere={
                answer.joining === 0 &&
                answer.obstacle !== 'pool' && <TryInWhatIf line={line} answer={answer} />
              }
            />
          )}
        </CardBody>
      </Card>
      {line.kind === 'queue' ? (
        <ScheduleAndEdits line={line} size={size.answer} />
      ) : (
        <EditsCard edits={edits} />
      )}
    </>
  );
}
