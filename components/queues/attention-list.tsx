import { clsx } from 'clsx';
import {
  CircleHelp,
  CloudOff,
  HeartCrack,
  KeyRound,
  PackageX,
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
import { seconds } from '@/lib/api/format';
import { limitPath, queuePath, withQuery } from '@/lib/api/paths';
import type { Context } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { useTense } from '../data/page-state';
import { JobLink } from '../jobs/job-parts';
import { CARD_CLASSES } from '../ui/card';
import { Link, PlaceLink } from '../ui/links';
import { SEVERITY_COLORS } from '../ui/status-color';
import { ChangeSentence } from './change-parts';
import { Time } from '../ui/time';

/** More than this many would push the lines off the first screen. */
const ALWAYS_SHOWN = 4;

const ICONS: Readonly<Partial<Record<string, LucideIcon>>> = {
  'queue-paused': CirclePause,
  'queue-undefined': CircleHelp,
  stalled: OctagonAlert,
  'not-scheduled': OctagonAlert,
  'over-capacity': Gauge,
  'idle-slots': SquareDashed,
  overdue: Hourglass,
  abandoned: Ghost,
  'global-limit': Globe,
  'long-wait': Clock,
  'plank-down': HeartCrack,
  'stuck-pods': PackageX,
  'cluster-unreachable': CloudOff,
  'pool-exhausted': KeyRound,
  'config-rejected': FileWarning,
  'no-record': FileQuestionMark,
};

/** Where an item leads if it is about no one line. */
const LINKS: Readonly<Partial<Record<string, string>>> = {
  'config-rejected': '/config',
  stalled: '/waiting?reason=stalled',
  'not-scheduled': '/waiting?reason=scheduling',
  'global-limit': '/clusters',
  'stuck-pods': '/clusters',
  'cluster-unreachable': '/clusters',
};

function pageOf({ kind, queue, job }: Attention): string | undefined {
  if (job !== null) return limitPath(job);
  return queue === null ? LINKS[kind] : queuePath(queue);
}

/** The list of the jobs that an item harms. */
function harmedPath({ kind, queue, job, cluster }: Attention): string {
  if (kind === 'stalled') return withQuery('/waiting', { reason: kind, cluster });
  if (kind === 'not-scheduled') return withQuery('/waiting', { reason: 'scheduling' });
  if (kind === 'global-limit') return withQuery('/waiting', { reason: kind });
  return withQuery('/waiting', { queue, job, reason: kind === 'idle-slots' ? 'behind-older' : null });
}

interface ItemProps {
  readonly item: Attention;
  readonly context: Context | undefined;
  /** Whether a phone shows the title alone, until the list's box is ticked. */
  readonly short: boolean;
}

function Item({ item, context, short }: ItemProps): ReactNode {
  const { kind, severity, title, cause, fix, comment, since, harm, place, jobs } = item;
  const Icon = ICONS[kind] ?? TriangleAlert;
  const href = context && pageOf(item);
  const detail = short && 'max-sm:not-group-has-checked/problems:hidden';
  return (
    <li className={`${SEVERITY_COLORS[severity]} flex gap-3 px-4 py-2.5`}>
      <span className="flex size-7 shrink-0 items-center justify-center rounded-full bg-(--status-background) text-(--status-text) inset-ring inset-ring-(--status-accent)/30">
        <Icon role="img" aria-label={severity} aria-hidden={false} className="size-4" />
      </span>
      <div className="min-w-0 flex-1 text-[13px]">
        <div className="flex flex-wrap items-baseline justify-between gap-x-4">
          <p className={clsx('text-sm font-semibold', severity === 'error' && 'text-(--status-text)')}>
            {href ? (
              <Link
                href={href}
                className="inline-block min-h-6 underline decoration-current/30 underline-offset-2 hover:decoration-current"
              >
                {title}
              </Link>
            ) : (
              title
            )}
          </p>
          <p className={clsx('text-muted flex flex-wrap gap-x-4 empty:hidden', detail)}>
            {since && (
              <span>
                Since <Time time={since} />
              </span>
            )}
            {harm.jobs > 0 && (
              <span>
                <Link href={harmedPath(item)}>{count(harm.jobs, 'job')}</Link> delayed
                {harm.jobs > 1
                  ? `, ${seconds(harm.waitedSeconds)} in all`
                  : ` ${seconds(harm.waitedSeconds)}`}
              </span>
            )}
          </p>
        </div>
        <div className={clsx(detail)}>
          {item.change && context && (
            <p className="mb-1">
              <ChangeSentence change={item.change} now={context.now} past={context.past} />
            </p>
          )}
          {comment && (
            <blockquote className="mb-1 border-l-2 max-sm:mt-1 border-(--status-accent) pl-2.5 whitespace-pre-line">
              {comment}
            </blockquote>
          )}
          <p className="*:mr-2.5">
            <span className="text-muted mr-0!">{cause}</span> <span>{fix}</span>{' '}
            {place && <PlaceLink place={place} />}
            {jobs.map((job) => (
              <JobLink key={job.id} job={job} className="link inline-block max-w-full" />
            ))}
          </p>
        </div>
      </div>
    </li>
  );
}

export function AttentionList({
  items,
  context,
  shortOnPhones = false,
}: {
  items: readonly Attention[];
  /** A line's own page leaves it out. Its items then lead nowhere, and its headline says who paused it. */
  context?: Context;
  /** Gives only the worst item its cause and fix until the reader asks, so that a first screen shows how much is wrong. */
  shortOnPhones?: boolean;
}): ReactNode {
  const tense = useTense();
  if (items.length === 0) return null;
  const list = (some: readonly Attention[]): ReactNode => (
    <ul className="divide-divider divide-y">
      {some.map((item) => (
        <Item key={item.key} item={item} context={context} short={shortOnPhones && item !== items[0]} />
      ))}
    </ul>
  );
  return (
    <div className="group/problems">
      <section
        aria-label={tense('Needs attention', 'Needed attention')}
        className={`${CARD_CLASSES} overflow-hidden`}
      >
        {list(items.slice(0, ALWAYS_SHOWN))}
        {items.length > ALWAYS_SHOWN && (
          <details className="border-divider border-t">
            <summary className="text-link px-4 py-2 text-[13px] font-medium -outline-offset-2">
              {items.length - ALWAYS_SHOWN} more
            </summary>
            {list(items.slice(ALWAYS_SHOWN))}
          </details>
        )}
      </section>
      {/* The switch is a checkbox, so that it works before scripts load. */}
      {shortOnPhones && items.length > 1 && (
        <label className="text-muted -mb-2 flex min-h-8 items-center justify-end gap-2 px-1 text-[13px] sm:hidden">
          <input type="checkbox" className="accent-link size-4" />
          Show every cause and fix
        </label>
      )}
    </div>
  );
}
