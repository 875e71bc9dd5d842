'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import type { ApiRequest } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { CardBody } from '../lines/card-body';
import { EditsCard } from '../plan/edits-card';
import { planRequests } from '../plan/plan-requests';
import { SizeForm } from '../plan/size-form';
import { SizeResult } from '../plan/size-result';
import { PageFrame } from '../shell/page-frame';
import { Card, PageTitle } from '../ui/card';

const TITLE = 'Plan a new queue';

function ChosenSize({ request }: { request: ApiRequest<'chosenSize'> }): ReactNode {
  const size = useAnswer(request);
  return (
    <>
      <Card title="Size" note={size.answer?.queue}>
        <CardBody state={size}>{(answer) => <SizeResult answer={answer} />}</CardBody>
      </Card>
      <EditsCard edits={size.answer?.edits ?? []} />
    </>
  );
}

/** Sizes a queue that does not exist yet, from the traffic of the jobs that would be in it. */
export function PlanPage(): ReactNode {
  const search = useSearchParams();
  const request = planRequests.chosenSize((name) => search.get(name));
  return (
    <PageFrame state={useAnswer(planRequests.poolNames)} title={TITLE}>
      {({ items }) => (
        <>
          <PageTitle title={TITLE}>
            Berth replays the real runs of the jobs that you choose, and finds the smallest capacity that
            keeps their waits short. It changes nothing.
          </PageTitle>
          <Card
            title="Jobs"
            note="Choose by whole name, where * stands for anything, by the pool that they lease, or both."
          >
            <SizeForm subject="new-queue" pools={items} />
          </Card>
          {request && <ChosenSize request={request} />}
        </>
      )}
    </PageFrame>
  );
}
