import type { TenantRule } from '@/lib/domain/prow-config';
import type { YamlNode } from './yaml-node';

export function tenantRulesOf(root: YamlNode): TenantRule[] {
  const filter = (entry: YamlNode, field: string): string =>
    entry.field(field).string(field).replace(/^\*$/, '');
  return root
    .field('prowjob_default_entries')
    .items('prowjob_default_entries')
    .map((entry) => ({
      repo: filter(entry, 'repo'),
      cluster: filter(entry, 'cluster'),
      tenant: entry.field('config').field('tenant_id').string('tenant_id'),
    }))
    .filter(({ tenant }) => tenant !== '');
}
