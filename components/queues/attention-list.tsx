import {
  CircleHelp,
  CirclePause,
  Clock,
  FileWarning,
  FileQuestionMark,
  Gauge,
  Ghost,
  Globe,
  Hourglass,
  type LucideIcon,
  OctagonAlert,
  SquareDashed,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attention } from '@/lib/api/answers';
import { queuePath } from '@/lib/api/paths';
import { useTense } from '../data/page-state';
import { JobLink } from '../jobs/job-parts';
import { CARD_CLASSES } from '../ui/card';
import { Link, PlaceLink } from '../ui/links';
import { SEVERITY_COLORS } from '../ui/status-color';
import { Time } from '../ui/time';

/** More than this many would push the queues off the first screen. */
const ALWAYS_SHOWN = 5;

const ICONS: Readonly<Partial<Record<string, LucideIcon>>> = {
  'queue-paused': CirclePause,
  'queue-undefined': CircleHelp,
  stalled: OctagonAlert,
  'over-capacity': Gauge,
  'idle-slots': SquareDashed,
  overdue: Hourglass,
  abandoned: Ghost,
  'global-limit': Globe,
  'long-wait': Clock,
  'config-rejected': FileWarning,
  'no-record': FileQuestionMark,
};

/** Where an item leads if it is about no one queue. */
const LINKS: Readonly<Partial<Record<string, string>>> = {
  'config-rejected': '/config',
  stalled: '/waiting?reason=stalled',
  'global-limit': '/waiting?reason=global-limit',
};

function Item({ item, linked }: { item: Attention; linked: boolean }): ReactNode {
  const { kind, severity, title, cause, fix, comment, since, queue, place, jobs } = item;
  const Icon = ICONS[kind] ?? TriangleAlert;
  const href = queue === null ? LINKS[kind] : queuePath(queue);
  return (
    <li className={`${SEVERITY_COLORS[severity]} flex gap-3 px-4 py-3`}>
      <span className="flex size-8 shrink-0 items-center justify-center rounded-full bg-(--status-background) text-(--status-text)">
        <Icon aria-hidden className="size-4.5" />
      </span>
      <div className="min-w-0 flex-1">
        <p className="text-[15px] font-semibold text-(--status-text)">
          {linked && href ? (
            <Link
              href={href}
              className="underline decoration-current/30 underline-offset-2 hover:decoration-current"
            >
              {title}
            </Link>
          ) : (
            title
          )}
        </p>
        {comment && (
          <blockquote className="my-1 border-l-2 border-(--status-accent) pl-2.5 whitespace-pre-line">
            {comment}
          </blockquote>
        )}
        <p className="mt-0.5">
          <span className="text-muted">{cause}</span> {fix}
        </p>
        {(since || place || jobs.length > 0) && (
          <p className="mt-0.5 flex flex-wrap items-baseline gap-x-4 text-[13px]">
            {since && (
              <span className="text-muted">
                Since <Time time={since} />
              </span>
            )}
            {place && <PlaceLink place={place} />}
            {jobs.map((job) => (
              <JobLink key={job.id} job={job} className="link py-0.5" />
            ))}
          </p>
        )}
      </div>
    </li>
  );
}

export function AttentionList({
  items,
  linked = true,
}: {
  items: readonly Attention[];
  linked?: boolean;
}): ReactNode {
  const tense = useTense();
  if (items.length === 0) return null;
  const list = (some: readonly Attention[]): ReactNode => (
    <ul className="divide-divider divide-y">
      {some.map((item) => (
        <Item key={item.key} item={item} linked={linked} />
      ))}
    </ul>
  );
  return (
    <section aria-label={tense('Needs attention', 'Needed attention')} className={CARD_CLASSES}>
      {list(items.slice(0, ALWAYS_SHOWN))}
      {items.length > ALWAYS_SHOWN && (
        <details className="border-divider border-t">
          <summary className="text-link px-4 py-2.5 font-medium">{items.length - ALWAYS_SHOWN} more</summary>
          {list(items.slice(ALWAYS_SHOWN))}
        </details>
      )}
    </section>
  );
}
