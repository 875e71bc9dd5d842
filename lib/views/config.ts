import type { ConfigDetail } from '@/lib/api/config';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { lineRows } from './parts/line-rows';

export const MOST_FINDINGS = 200;

export async function configView(prow: VisibleProw): Promise<ConfigDetail> {
  const { config } = prow;
  const findings = config.findings();
  const countMembers = (queue: string): number => {
    const { shown, withheld } = config.membersOf(queue);
    return shown.length + withheld;
  };
  return {
    ...contextOf(prow),
    globalLimit: prow.totals.limit,
    jobTree: config.jobTree,
    queues: (await lineRows(prow, prow.queues())).map((row) => ({
      ...row,
      comment: config.commentOn(row.name),
      pools: config.poolsOf(row.name),
      members: config.jobTree === 'loaded' ? countMembers(row.name) : null,
    })),
    findings: findings.shown.slice(0, MOST_FINDINGS),
    findingsTotal: findings.shown.length,
    withheldFindings: findings.withheld,
  };
}
