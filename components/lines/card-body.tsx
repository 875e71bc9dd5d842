import type { ReactNode } from 'react';
import { usePageState } from '../data/page-state';
import type { AnswerState } from '../data/use-answer';
import { IgnoredParameterBanner } from '../shell/ignored-parameter';
import { CardNote } from '../ui/card';

interface Props<Answer> {
  readonly state: AnswerState<Answer>;
  readonly children: (answer: Answer) => ReactNode;
}

/** The body of a card that fetches an answer of its own. It reports only the problems that the page does not. */
export function CardBody<Answer>({
  state: { answer, error, ignored, failure, outdated },
  children,
}: Props<Answer>): ReactNode {
  const page = usePageState();
  if (!answer)
    return <CardNote>{failure ?? ignored.at(-1)?.message ?? error?.message ?? 'Loading…'}</CardNote>;
  return (
    <div aria-busy={outdated && !failure}>
      {failure && page.status !== 'offline' && (
        <p role="alert" className="status-wrong px-4 py-3 font-medium text-(--status-text)">
          This card is stale: it cannot get a new answer. {failure}
        </p>
      )}
      {ignored
        .filter(({ name }) => name !== 'at')
        .map((parameter) => (
          <div key={parameter.name} className="px-4 pb-3">
            <IgnoredParameterBanner parameter={parameter} />
          </div>
        ))}
      {children(answer)}
    </div>
  );
}
