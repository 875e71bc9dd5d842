import type { ReactNode } from 'react';
import type { StatusColor } from './status-color';

export function Badge({
  color,
  title,
  children,
}: {
  color: StatusColor;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span
      title={title}
      className={`${color} inline-block rounded bg-(--status-background) px-1.5 py-0.5 text-xs font-semibold whitespace-nowrap text-(--status-text) inset-ring inset-ring-(--status-accent)/30`}
    >
      {children}
    </span>
  );
}
