import type { MemberList } from '@/lib/api/config';
import type { ListRequest } from '@/lib/api/parameters';
import type { ShownMember } from '@/lib/visibility/visible-config';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { MOST_FINDINGS } from './config';
import { contextOf } from './parts/context';
import { pageOf } from './parts/paging';
import { findLine } from './parts/find-line';

const sortKey = ({ repo, type, name }: ShownMember): string => [repo ?? '~', type, name].join('\n');

export async function membersView(
  prow: VisibleProw,
  name: string,
  request: ListRequest,
): Promise<MemberList> {
  findLine(prow, { kind: 'queue', name });
  const { config } = prow;
  const { shown, withheld } = config.membersOf(name);
  const sorted = shown.toSorted((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const page = await pageOf(sorted, request, (members) =>
    members.map(({ name: job, type, repo, place }) => ({
      job,
      type,
      repo,
      definedAt: config.placeOf(place),
    })),
  );
  return {
    ...contextOf(prow),
    ...page,
    total: shown.length + withheld,
    hidden: withheld,
    jobTree: config.jobTree,
    findings: config.findings(name).shown.slice(0, MOST_FINDINGS),
  };
}
