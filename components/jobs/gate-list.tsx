import { CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Gate } from '@/lib/api/answers';
import { useTense } from '../data/page-state';
import { Card } from '../ui/card';

export function GateList({ gates }: { gates: readonly Gate[] }): ReactNode {
  const tense = useTense();
  return (
    <Card title={tense('Gates', 'Gates then')} note="A job starts when all three pass">
      <ul>
        {gates.map(({ gate, passed, title, detail }) => {
          const Icon = passed ? CircleCheck : CircleX;
          return (
            <li
              key={gate}
              className={`${passed ? 'status-fine' : 'status-wrong'} border-divider flex gap-3 border-t px-4 py-2.5`}
            >
              <Icon aria-hidden className="mt-0.5 size-5 shrink-0 text-(--status-text)" />
              <div className="min-w-0 flex-1">
                <p className="font-medium">{title}</p>
                <p className="text-muted">{detail}</p>
              </div>
              <span className="text-xs font-semibold whitespace-nowrap text-(--status-text)">
                {passed ? tense('Passes', 'Passed') : tense('Blocks', 'Blocked')}
              </span>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
