import { Bell, BellOff, BellRing } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePageState } from '../data/page-state';
import { Banner } from '../ui/banner';
import type { Notifications } from './use-notifications';

interface Props {
  readonly notifications: Notifications;
  /** False once there is no start or end left to wait for. */
  readonly active: boolean;
}

export function NotifyButton({ notifications: { on, toggle }, active }: Props): ReactNode {
  const { past } = usePageState();
  if (past || !(active || on)) return null;
  const Icon = on ? BellRing : Bell;
  return (
    <button
      type="button"
      className="button"
      aria-pressed={on}
      title="A notification when it starts and when it ends, for as long as this page stays open"
      onClick={toggle}
    >
      <Icon aria-hidden className="size-3.5" />
      Notify me{on && ': on'}
    </button>
  );
}

export function RefusalBanner({ notifications: { refusal } }: Pick<Props, 'notifications'>): ReactNode {
  return (
    refusal && (
      <Banner color="status-warning" icon={BellOff} role="alert" title="The browser refuses notifications.">
        {refusal} The title and icon of this tab still show the state.
      </Banner>
    )
  );
}
