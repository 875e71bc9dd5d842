'use client';

import type { ReactNode } from 'react';
import { BASE_PATH } from '@/lib/api/paths';
import { usePageState } from '../data/page-state';
import { useLocalTime } from '../ui/time';
import { useInstanceName } from './instance-name';

interface Props {
  readonly title: string;
  readonly now?: string;
  /** The URL of an icon to show in place of Berth's. */
  readonly icon?: string | null;
}

/** Pages render their own title, because Next.js's metadata does not follow a rewind made in the browser. */
export function TabTitle({ title, now, icon }: Props): ReactNode {
  const name = useInstanceName();
  const { past } = usePageState();
  const time = useLocalTime(now, 'full');
  const prefix = past ? `Past${time && `: ${time}`} · ` : '';
  return (
    <>
      <title>{`${prefix}${title} · ${name ? `${name} · ` : ''}Berth`}</title>
      <link rel="icon" href={icon ?? `${BASE_PATH}/icon.svg`} />
    </>
  );
}
