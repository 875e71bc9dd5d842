'use client';

import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Member, MemberList } from '@/lib/api/config';
import { groupBy } from '@/lib/domain/collections';
import { count } from '@/lib/domain/words';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { Card, CardNote } from '../ui/card';
import { PlaceLink } from '../ui/links';
import { Pager } from '../ui/pager';
import { CardBody } from './card-body';
import { FindingList } from '../queues/finding-list';

/** The first page keeps its parameter, as that may be all that names the tab. */
const OFFSET = parseAsInteger.withDefault(0).withOptions({ clearOnDefault: false });

const keyOf = ({ job, type, definedAt }: Member): string =>
  [job, type, definedAt?.file, definedAt?.line].join();

function footnote({ jobTree, total, hidden }: MemberList): string | null {
  if (jobTree === 'loading') return 'Berth is still reading the job definitions.';
  if (jobTree === 'absent')
    return 'Give Berth --job-config-path or --release-repo to list the jobs that name this queue.';
  if (total === 0)
    return "No job in the config names this queue. Jobs in a repository's own .prow.yaml are not seen here.";
  return hidden > 0 ? `And ${count(hidden, 'hidden job')}.` : null;
}

function Repository({ repo, members }: { repo: string; members: readonly Member[] }): ReactNode {
  return (
    <div className="border-divider grid gap-x-4 gap-y-1 border-t px-4 py-3 md:grid-cols-[12rem_1fr]">
      <h3 className="font-medium">{repo}</h3>
      <ul className="flex min-w-0 flex-col gap-2">
        {members.map((member) => (
          <li key={keyOf(member)} className="grid gap-x-3 sm:grid-cols-[5.5rem_1fr]">
            <span className="text-muted">{member.type}</span>
            <span>
              {member.job}
              <span className="text-muted block">
                {member.definedAt && <PlaceLink place={member.definedAt} />}
              </span>
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function MembersCard({ name }: { name: string }): ReactNode {
  const [offset, setOffset] = useQueryState('membersOffset', OFFSET);
  const state = useAnswer(requests.members(name, offset));
  const { jobTree, total = 0, findings = [] } = state.answer ?? {};
  return (
    <>
      <Card title="Members" note={jobTree === 'loaded' && count(total, 'job definition')}>
        <CardBody state={state}>
          {(list) => (
            <>
              {[...groupBy(list.items, ({ repo }) => repo ?? 'No repository')].map(([repo, members]) => (
                <Repository key={repo} repo={repo} members={members} />
              ))}
              <Pager page={list} onMove={(to) => void setOffset(to)} />
              {footnote(list) && <CardNote>{footnote(list)}</CardNote>}
            </>
          )}
        </CardBody>
      </Card>
      {findings.length > 0 && (
        <Card title="Config findings">
          <FindingList findings={findings} />
        </Card>
      )}
    </>
  );
}
