import type { ReactNode } from 'react';
import { LineRoute, type LineRouteProps } from '@/app/line-route';

export default function Page({ params, searchParams }: LineRouteProps): ReactNode {
  return <LineRoute kind="queue" params={params} searchParams={searchParams} />;
}
