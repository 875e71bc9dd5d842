'use client';

import type { ReactNode } from 'react';
import { MessagePage } from '@/components/shell/message-page';

export default function PageError(): ReactNode {
  return (
    <MessagePage title="Berth could not show this page">
      This is a fault in Berth, and says nothing about your jobs. Reload the page to try again.
    </MessagePage>
  );
}
