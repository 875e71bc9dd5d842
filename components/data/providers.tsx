'use client';

import { NuqsAdapter } from 'nuqs/adapters/next/app';
import type { ReactNode } from 'react';
import { ConnectionProvider } from './connection';
import { NavigationGuard } from './navigation-guard';

/** Each change of a control is an entry in the browser's history, so that Back undoes it. */
const URL_OPTIONS = { history: 'push' } as const;

export function Providers({ clockHeld, children }: { clockHeld: boolean; children: ReactNode }): ReactNode {
  return (
    <NuqsAdapter defaultOptions={URL_OPTIONS}>
      <ConnectionProvider clockHeld={clockHeld}>
        <NavigationGuard>{children}</NavigationGuard>
      </ConnectionProvider>
    </NuqsAdapter>
  );
}
