'use client';

import { NuqsAdapter } from 'nuqs/adapters/next/app';
import type { ReactNode } from 'react';
import { InstanceNameContext } from '../shell/instance-name';
import { ConnectionProvider } from './connection';
import { NavigationGuard } from './navigation-guard';

/** Each change of a control is an entry in the browser's history, so that Back undoes it. */
const URL_OPTIONS = { history: 'push' } as const;

interface Props {
  readonly instanceName: string | null;
  readonly clockHeld: boolean;
  readonly children: ReactNode;
}

export function Providers({ instanceName, clockHeld, children }: Props): ReactNode {
  return (
    <NuqsAdapter defaultOptions={URL_OPTIONS}>
      <ConnectionProvider clockHeld={clockHeld}>
        <InstanceNameContext value={instanceName}>
          <NavigationGuard>{children}</NavigationGuard>
        </InstanceNameContext>
      </ConnectionProvider>
    </NuqsAdapter>
  );
}
