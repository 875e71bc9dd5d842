import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Sentence } from './sentence';
import type { StatusColor } from './status-color';

interface Props {
  readonly color: StatusColor;
  readonly icon: LucideIcon;
  readonly title?: ReactNode;
  readonly role?: 'alert' | 'note';
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

export function Banner({ color, icon: Icon, title, role = 'note', actions, children }: Props): ReactNode {
  return (
    <div
      role={role}
      className={`${color} flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border border-(--status-accent)/60 bg-(--status-background) px-4 py-2.5`}
    >
      <p className="flex min-w-0 grow basis-72 gap-2.5">
        <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-(--status-text)" />
        <span>
          {title && (
            <strong className="font-semibold text-(--status-text)">
              <Sentence>{title}</Sentence>
            </strong>
          )}{' '}
          <Sentence>{children}</Sentence>
        </span>
      </p>
      {actions && <div className="flex flex-wrap gap-1.5">{actions}</div>}
    </div>
  );
}
