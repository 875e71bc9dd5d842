import type { ReactNode } from 'react';
import type { Finding } from '@/lib/api/config';
import { capitalised } from '@/lib/domain/words';
import { Badge } from '../ui/badge';
import { PlaceLink } from '../ui/links';
import { SEVERITY_COLORS } from '../ui/status-color';

export function FindingList({ findings }: { findings: readonly Finding[] }): ReactNode {
  return (
    <ul>
      {findings.map(({ code, severity, message, fix, place }) => (
        <li
          key={[code, message, place?.file, place?.line].join()}
          className="border-divider flex gap-x-3 gap-y-1 border-t px-4 py-3 max-sm:flex-col"
        >
          <span className="w-18 shrink-0">
            <Badge color={SEVERITY_COLORS[severity]}>{capitalised(severity)}</Badge>
          </span>
          <div className="min-w-0">
            <p className="font-medium first-letter:uppercase">{message}</p>
            <p className="text-muted mt-0.5">{fix}</p>
            <p className="text-muted mt-1 flex flex-wrap gap-x-4">
              <code className="text-xs">{code}</code>
              {place && <PlaceLink place={place} />}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
