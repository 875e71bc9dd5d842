import type { ReactNode } from 'react';
import type { PlankStatus } from '@/lib/api/live';
import type { Context } from '@/lib/api/rows';
import { RewindMenu } from '../shell/rewind';
import { PageTitle } from '../ui/card';
import { PlankNote } from './plank-note';

interface Props {
  readonly title: string;
  readonly answer: Context & { plank: PlankStatus };
  /** Goes between the title and Plank's light. */
  readonly children?: ReactNode;
}

/** The top of a page about the whole Prow. A phone leaves out the title, which the tab just above it has. */
export function StatusHeading({ title, answer, children }: Props): ReactNode {
  return (
    <div className="flex items-center gap-x-3 max-sm:-my-1.5 max-sm:text-[13px]">
      <div className="flex min-w-0 grow flex-wrap items-center gap-x-4 sm:gap-x-6 sm:gap-y-2">
        <div className="max-sm:sr-only">
          <PageTitle title={title} />
        </div>
        {children}
        <PlankNote answer={answer} />
      </div>
      <RewindMenu context={answer} />
    </div>
  );
}
