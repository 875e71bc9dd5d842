import type { Identity } from '@/lib/instance/health';

/** All that pages may ask of the server. */
export interface PageBridge {
  readonly identity: () => Identity;
  /** The API's reply. If that is a failure, the page being rendered takes its HTTP status. */
  readonly answer: (target: string) => Promise<{ status: number; body: unknown }>;
  readonly setStatus: (status: number) => void;
  /** True while many pages wait to be rendered. */
  readonly isCrowded: () => boolean;
}

// Next.js bundles pages apart from the server, with their own copy of each module, so they meet on a global.
const shared = globalThis as { berthPageBridge?: PageBridge };

export function offerToPages(bridge: PageBridge): void {
  shared.berthPageBridge = bridge;
}

export function pageBridge(): PageBridge {
  if (!shared.berthPageBridge) throw new Error('Pages are served by `berth serve`, not by Next.js alone.');
  return shared.berthPageBridge;
}
