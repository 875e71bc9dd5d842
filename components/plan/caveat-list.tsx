import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

/** What an estimate leaves out. */
export function CaveatList({ caveats }: { caveats: readonly string[] }): ReactNode {
  return (
    <ul className="status-warning flex flex-col gap-1.5 text-[13px] empty:hidden">
      {caveats.map((caveat) => (
        <li key={caveat} className="flex gap-2">
          <TriangleAlert aria-hidden className="mt-0.75 size-3.5 shrink-0 text-(--status-text)" />
          <span className="min-w-0">{caveat}</span>
        </li>
      ))}
    </ul>
  );
}
