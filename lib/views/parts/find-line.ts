import { ApiError } from '@/lib/api/api-error';
import type { LineLink } from '@/lib/api/rows';
import type { NamedLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { doubtsAboutData } from './missing';

const MOST_SUGGESTIONS = 3;

function findQueue(prow: VisibleProw, name: string): NamedLine {
  const queue = prow.queue(name);
  if (queue) return queue;
  const twin = prow.queues().find((other) => other.name.toLowerCase() === name.toLowerCase());
  const { loadError, rejection } = prow.config;
  const sentences = [
    `No queue is named "${name}".`,
    prow.jobLimit(name) &&
      'A job with that name has a max_concurrency, which `berth status --job` and /limits show.',
    twin && `Names are case-sensitive: there is a queue "${twin.name}".`,
    (loadError ?? rejection) && 'The newest config does not load, so a queue that it adds is missing.',
    ...doubtsAboutData(prow),
    'The config in force lacks it, and no active job that Berth knows of asks for it.',
  ];
  throw new ApiError('not-found', sentences.filter(Boolean).join(' '));
}

/** The words are the same for a job that never was and a hidden one. */
function findLimit(prow: VisibleProw, name: string): NamedLine {
  const limit = prow.jobLimit(name);
  if (limit) return limit;
  if (prow.search.find('name', name).some((job) => job.name === name))
    throw new ApiError(
      'not-found',
      'This job has no max_concurrency, so it has no limit of its own to show. `berth size --job` tries some.',
    );
  const part = name.toLowerCase().replaceAll('*', '');
  const near = prow
    .jobLimits()
    .flatMap((line) => (line.name?.toLowerCase().includes(part) ? [line.name] : []));
  const sentences = [
    'No job with a max_concurrency has this name.',
    ...doubtsAboutData(prow),
    name.includes('*') && 'Give one whole name: * is no wildcard here.',
    near.length > 0
      ? `Did you mean ${near.slice(0, MOST_SUGGESTIONS).join(', ')}?`
      : 'Hidden jobs are never listed.',
  ];
  throw new ApiError('not-found', sentences.filter(Boolean).join(' '));
}

/** Throws an ApiError that says why there is no such line. */
export const findLine = (prow: VisibleProw, { kind, name }: LineLink): NamedLine =>
  kind === 'queue' ? findQueue(prow, name) : findLimit(prow, name);

/** The two fields by which an answer says which line it is about. */
export const aboutLine = ({ kind, name }: LineLink): { queue: string | null; job: string | null } =>
  kind === 'queue' ? { queue: name, job: null } : { queue: null, job: name };
