import type { ReactNode } from 'react';
import { changeText, shortCommit } from '@/lib/api/change-text';
import type { Change } from '@/lib/api/rows';
import { ExternalLink } from '../ui/links';
import { utcText } from '../ui/time';

export function CommitLink({ change: { commit, url } }: { change: Change }): ReactNode {
  if (!commit) return null;
  return (
    <code className="text-xs whitespace-nowrap">
      {url ? <ExternalLink href={url}>{shortCommit(commit)}</ExternalLink> : shortCommit(commit)}
    </code>
  );
}

/** Who made a change, when and why. */
export function ChangeSentence({
  change,
  now,
  past,
}: {
  change: Change;
  now: string;
  past: boolean;
}): ReactNode {
  const when = change.exact ? utcText(change.at) : `While Berth was not watching, by ${utcText(change.at)}`;
  return (
    <span data-testid="last-change" className="wrap-anywhere">
      <span title={when}>{changeText(change, { now, past })}</span> <CommitLink change={change} />
    </span>
  );
}
