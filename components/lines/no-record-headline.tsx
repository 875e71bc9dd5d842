import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { CARD_CLASSES } from '../ui/card';

/** Takes the place of a line's state at a time with no record, when its counts would pass for a quiet day. */
export function NoRecordHeadline({ line: { running, waiting } }: { line: LineDetail }): ReactNode {
  const known = [
    running > 0 && `${running.toLocaleString('en-US')} running`,
    waiting > 0 && `${waiting.toLocaleString('en-US')} waiting`,
  ].filter(Boolean);
  return (
    <div className={`${CARD_CLASSES} status-neutral border-l-4 border-l-(--status-accent) px-4 py-3`}>
      <p data-testid="headline" className="text-lg leading-snug font-medium sm:text-xl">
        <strong className="font-semibold text-(--status-text)">No record:</strong>{' '}
        {known.length > 0
          ? `Berth knows of ${known.join(' and ')}, and there may have been more.`
          : 'Berth cannot tell what ran or waited then.'}
      </p>
    </div>
  );
}
