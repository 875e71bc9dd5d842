import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { type ApiRequest, requests } from '@/components/data/requests';
import { lineTabOf } from '@/components/lines/line-tabs';
import { triedCapacity } from '@/components/lines/tried-capacity';
import { LinePage } from '@/components/pages/line-page';
import type { LineDetail } from '@/lib/api/answers';
import { nameFromSegments } from '@/lib/api/paths';
import type { LineLink } from '@/lib/api/rows';

export type LineRouteProps = PageProps<{ name: string[] }>;

/** What the open tab asks for, so that it is rendered on the server too. */
function tabRequests(line: LineDetail, parameter: (name: string) => string | null): ApiRequest[] {
  const maintenance = parameter('maintenance');
  switch (lineTabOf(parameter)) {
    case 'now':
      return [requests.lanes(line)];
    case 'history':
      return [requests.history(line), ...(line.kind === 'queue' ? [requests.changes(line)] : [])];
    case 'plan':
      // The size and the schedule are below the fold, and can be slow, so the page does not wait for them.
      return [
        requests.whatIf(line, triedCapacity(line, parameter('capacity')).capacity),
        ...(maintenance ? [requests.pause(line, maintenance)] : []),
      ];
    case 'config':
      return line.kind === 'queue'
        ? [requests.members(line.name, Number(parameter('membersOffset')) || 0)]
        : [];
  }
}

/** The route of both `/queues/<name>` and `/limits/<job>`. */
export async function LineRoute({
  kind,
  params,
  searchParams,
}: LineRouteProps & Pick<LineLink, 'kind'>): Promise<ReactNode> {
  const link = { kind, name: nameFromSegments((await params).name) };
  const given = await searchParams;
  return (
    <Prefetched
      request={requests.line(link)}
      further={(line) => tabRequests(line, (name) => [given[name]].flat()[0] ?? null)}
      searchParams={searchParams}
    >
      <LinePage link={link} />
    </Prefetched>
  );
}
