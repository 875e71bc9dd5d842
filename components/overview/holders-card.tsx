import type { ReactNode } from 'react';
import { GlobalShares } from '../clusters/share-lists';
import { useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { CardBody } from '../lines/card-body';
import { Card } from '../ui/card';
import { Link } from '../ui/links';

/** What runs, for a Prow whose queues and limits do not say. */
export function HoldersCard(): ReactNode {
  const tense = useTense();
  return (
    <Card
      title={tense('Who holds the slots', 'Who held the slots')}
      actions={
        <Link href="/clusters" className="button">
          Each cluster
        </Link>
      }
    >
      <CardBody state={useAnswer(requests.holders)}>
        {({ global }) => <GlobalShares global={global} />}
      </CardBody>
    </Card>
  );
}
