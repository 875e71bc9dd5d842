import { CircleCheck, CircleMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobDetail } from '@/lib/api/answers';
import { useTense } from '../data/page-state';
import { Card } from '../ui/card';
import { jobColor } from '../ui/status-color';

export function GateList({ job }: { job: JobDetail }): ReactNode {
  const tense = useTense();
  return (
    <Card title={tense('Gates', 'Gates then')} note="A job starts when all three pass">
      <ul>
        {job.gates.map(({ gate, passed, title, detail }) => {
          const Icon = passed ? CircleCheck : CircleMinus;
          return (
            <li
              key={gate}
              className={`${passed ? 'status-fine' : jobColor(job)} border-divider flex gap-3 border-t px-4 py-2.5`}
            >
              <Icon aria-hidden className="size-5 shrink-0 text-(--status-text)" />
              <div className="flex min-w-0 flex-1 flex-wrap gap-x-3">
                <p className="font-medium">{title}</p>
                <p className="text-muted">{detail}</p>
              </div>
              <span className="text-xs leading-5 font-semibold whitespace-nowrap text-(--status-text)">
                {passed ? tense('Passes', 'Passed') : tense('Blocks', 'Blocked')}
              </span>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
