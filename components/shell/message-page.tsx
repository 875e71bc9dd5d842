import { type LucideIcon, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { CARD_CLASSES } from '../ui/card';
import { Link } from '../ui/links';
import { Sentence } from '../ui/sentence';
import { TabTitle } from './tab-title';

interface Props {
  readonly title: string;
  readonly icon?: LucideIcon;
  /** These take the place of the links to other pages. */
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

/** A page that has no answer to give. It says why, and where to go instead. */
export function MessagePage({ title, icon: Icon = SearchX, actions, children }: Props): ReactNode {
  return (
    <div
      className={`${CARD_CLASSES} mx-auto mt-6 flex w-full max-w-2xl flex-col items-center gap-3 px-6 py-10 text-center`}
    >
      <TabTitle title={title} />
      <Icon aria-hidden className="text-muted size-9" />
      <h1 className="text-xl font-semibold">{title}</h1>
      <p className="text-muted text-[15px] leading-relaxed">
        <Sentence>{children}</Sentence>
      </p>
      <div className="mt-2 flex flex-wrap justify-center gap-2">
        {actions ?? (
          <>
            <Link href="/waiting" className="button">
              All waiting jobs
            </Link>
            <Link href="/" className="button">
              Overview
            </Link>
          </>
        )}
      </div>
    </div>
  );
}
