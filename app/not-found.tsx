import type { ReactNode } from 'react';
import { MessagePage } from '@/components/shell/message-page';

export default function NotFound(): ReactNode {
  return (
    <MessagePage title="No such page">
      Berth has no page at this address. Try the search box above.
    </MessagePage>
  );
}
