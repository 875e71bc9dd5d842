import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobPage } from '@/lib/api/rows';

interface Props {
  readonly page: Omit<JobPage, 'items'>;
  readonly onMove: (offset: number) => void;
}

const formatCount = (amount: number): string => amount.toLocaleString('en-US');

/** A new page is read from its first row, so the view and the keyboard's focus go to the top of the card. */
function scrollToCardTop(button: HTMLElement): void {
  const card = button.closest('section');
  if (!card || card.getBoundingClientRect().top >= 0) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView();
}

export function Pager({ page: { matched, limit, offset }, onMove }: Props): ReactNode {
  if (limit === 0 || (offset === 0 && matched <= limit)) return null;
  const last = Math.max(0, Math.ceil(matched / limit) - 1) * limit;
  // The buttons are never `disabled`, because that would drop the keyboard's focus on the last page.
  const pageButton = (label: string, Icon: LucideIcon, to: number): ReactNode => (
    <button
      type="button"
      className="button"
      aria-label={label}
      title={label}
      aria-disabled={to === offset}
      onClick={({ currentTarget }) => {
        if (to === offset) return;
        onMove(to);
        scrollToCardTop(currentTarget);
      }}
    >
      <Icon aria-hidden className="size-4" />
    </button>
  );
  return (
    <div
      role="group"
      aria-label="Pages"
      className="border-divider flex items-center justify-end gap-1.5 border-t px-4 py-2"
    >
      <span className="text-muted mr-2">
        {offset < matched
          ? `${formatCount(offset + 1)}–${formatCount(Math.min(matched, offset + limit))}`
          : 'Past the end'}{' '}
        of {formatCount(matched)}
      </span>
      {pageButton('First page', ChevronsLeft, 0)}
      {pageButton('Previous page', ChevronLeft, Math.min(last, Math.max(0, offset - limit)))}
      {pageButton('Next page', ChevronRight, Math.min(last, offset + limit))}
      {pageButton('Last page', ChevronsRight, last)}
    </div>
  );
}
