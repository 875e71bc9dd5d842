import type { ConfigDetail, MemberList } from '@/lib/api/config';
import type { ListRequest } from '@/lib/api/parameters';
import type { Board } from '../board';
import { checkedQueue, findingRow, isShown, jobTreeOf, poolsOf } from '../catalog';
import { contextOf } from '../context';
import { pageOf } from '../paging';
import { commentOf, findQueue, placeOf, queueRow } from '../queue-rows';

const MOST_FINDINGS = 200;

export function configView(board: Board): ConfigDetail {
  const jobTree = jobTreeOf(board);
  const findings = board.check.report?.findings ?? [];
  const shown = findings.filter((finding) => isShown(board, finding));
  return {
    ...contextOf(board),
    globalLimit: board.limits.global.value,
    jobTree,
    queues: [...board.admission.queues.values()].map((queue) => ({
      ...queueRow(board, queue),
      comment: commentOf(board, queue.name),
      pools: poolsOf(board, queue.name),
      members: jobTree === 'loaded' ? (checkedQueue(board, queue.name)?.members.length ?? 0) : null,
    })),
    findings: shown.slice(0, MOST_FINDINGS).map((finding) => findingRow(board, finding)),
    findingsTotal: shown.length,
    withheldFindings: findings.length - shown.length,
  };
}

export function membersView(board: Board, name: string, request: ListRequest): MemberList {
  findQueue(board, name);
  const { shows } = board.privacy;
  const members = checkedQueue(board, name)?.members ?? [];
  const sortKey = (member: (typeof members)[number]): string =>
    [member.repo ?? '~', member.type, member.name].join('\n');
  const shown = members.filter((member) => shows(member)).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const findings = (board.check.report?.findings ?? []).filter((finding) => finding.queue === name);
  return {
    ...contextOf(board),
    ...pageOf(shown, request, ({ name: job, type, repo, place }) => ({
      job,
      type,
      repo,
      definedAt: placeOf(board, place),
    })),
    total: members.length,
    hidden: members.length - shown.length,
    jobTree: jobTreeOf(board),
    findings: findings
      .slice(0, MOST_FINDINGS)
      .filter((finding) => isShown(board, finding))
      .map((finding) => findingRow(board, finding)),
  };
}
