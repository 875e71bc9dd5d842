'use client';

import type { ReactNode } from 'react';
import { usePageState } from '../data/page-state';
import { useLocalTime } from '../ui/time';

/** Pages render their own title, because Next.js's metadata does not follow a rewind made in the browser. */
export function TabTitle({ title, now }: { title: string; now?: string }): ReactNode {
  const { past } = usePageState();
  const time = useLocalTime(now, 'full');
  const prefix = past ? `Past${time && `: ${time}`} · ` : '';
  return <title>{`${prefix}${title} · Berth`}</title>;
}
