'use client';

import { SearchX } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Lookup } from '@/lib/api/answers';
import { pullName } from '@/lib/api/format';
import { pullPath } from '@/lib/api/paths';
import { count } from '@/lib/domain/words';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { idOf, jobColumns } from '../jobs/job-columns';
import { keyOfLine, lineTableColumns } from '../queues/line-table-columns';
import { PageFrame } from '../shell/page-frame';
import { Banner } from '../ui/banner';
import { Card, CardNote, PageTitle } from '../ui/card';
import { DataTable } from '../ui/data-table';
import { Link } from '../ui/links';

const EXAMPLES = [
  ['A pull request', 'org/repo#12, repo#12, or its URL'],
  ['A job or queue', 'its name or status context, or a pattern such as *e2e*'],
  ['A repository', 'org/repo, repo, or its URL'],
  ['An author', '@name'],
  ['A ProwJob', 'its name, or the first 8 characters'],
  ['A page in Deck', 'its URL, or a Spyglass artifact path'],
];

function Help(): ReactNode {
  return (
    <Card title="What the search box takes">
      <dl className="border-divider grid gap-x-6 gap-y-1.5 border-t px-4 py-3 sm:grid-cols-[auto_1fr]">
        {EXAMPLES.map(([kind, example]) => (
          <div key={kind} className="contents">
            <dt className="font-medium">{kind}</dt>
            <dd className="text-muted">{example}</dd>
          </div>
        ))}
      </dl>
      <CardNote>
        You can also look through <Link href="/waiting">all waiting jobs</Link>.
      </CardNote>
    </Card>
  );
}

function Results({ lookup }: { lookup: Lookup }): ReactNode {
  const { found, explanation, path, queues, pulls, jobs, jobsTotal, now } = lookup;
  const ref = useQueryState('q')[0]?.trim();
  const { job, why, queue, waited, start, finish } = jobColumns(now);
  const similar = found ? '' : ' you may mean';
  return (
    <>
      <PageTitle title={!ref ? 'Search' : found ? 'Matches' : 'No exact match'}>
        {ref && <code>{ref}</code>}
      </PageTitle>
      {ref && explanation && (
        <Banner color="status-neutral" icon={SearchX}>
          {explanation}
        </Banner>
      )}
      {/* The server redirects to a single match, but one can also turn up while this page is open. */}
      {path && (
        <Link href={path} className="button self-start">
          Open the match
        </Link>
      )}
      {pulls.map((pull) => (
        <Card key={pullName(pull)} title="Pull request">
          <CardNote>
            <Link href={pullPath(pull)}>{pullName(pull)}</Link> {pull.title}
          </CardNote>
        </Card>
      ))}
      {queues.length > 0 && (
        <Card title={`Queues${similar}`}>
          <DataTable
            caption="Queues"
            columns={Object.values(lineTableColumns(now, queues))}
            rows={queues}
            keyOf={keyOfLine}
          />
        </Card>
      )}
      {jobs.length > 0 && (
        <Card
          title={`Jobs${similar}`}
          note={`${jobsTotal > jobs.length ? `the first ${jobs.length} of ` : ''}${count(jobsTotal, 'job')}`}
        >
          <DataTable
            caption="Jobs"
            columns={[job, { ...why, title: 'State' }, queue, waited, start, finish]}
            rows={jobs}
            keyOf={idOf}
          />
        </Card>
      )}
      {!found && <Help />}
    </>
  );
}

export function LookupPage(): ReactNode {
  return (
    <PageFrame state={useAnswer(requests.lookup)} title="Search">
      {(lookup) => <Results lookup={lookup} />}
    </PageFrame>
  );
}
