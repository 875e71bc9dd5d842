'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/api/paths';
import { Link } from './links';

interface Props<Id extends string> {
  /** Names the tabs for a screen reader. */
  readonly label: string;
  /** The first is the default, and has no `?tab=` in its URL. */
  readonly tabs: readonly { readonly id: Id; readonly title: ReactNode }[];
  readonly current: Id;
}

/** Tabs are links, so each renders on the server. They keep the time being viewed, and no other parameter. */
export function Tabs<Id extends string>({ label, tabs, current }: Props<Id>): ReactNode {
  const pathname = usePathname();
  return (
    <nav aria-label={label} className="border-divider flex flex-wrap gap-x-1 border-b">
      {tabs.map(({ id, title }, index) => (
        <Link
          key={id}
          href={withQuery(pathname, { tab: index === 0 ? null : id })}
          scroll={false}
          aria-current={id === current ? 'page' : undefined}
          className="text-muted hover:text-foreground hover:border-divider aria-[current]:border-link aria-[current]:text-link -mb-px border-b-2 border-transparent px-3 py-2 font-medium whitespace-nowrap"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}
