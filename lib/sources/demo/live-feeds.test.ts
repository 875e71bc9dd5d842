import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openInstance } from '@/lib/cli/open-instance';
import type { Flags } from '@/lib/cli/flags';
import { POD_STATES } from '@/lib/domain/pod';
import { DAY, MINUTE } from '@/lib/domain/time';
import { NOW } from '@/lib/testing/builders';
import { statusView } from '@/lib/views/status';
import { VisibleProw } from '@/lib/visibility/visible-prow';

vi.mock('@/lib/cli/package-paths', () => ({ DEMO_DIR: join(import.meta.dirname, '../../../demo') }));

it.each([0, 1, 2])(
  'shows every state of a pod, and a queue that is full but broken, on day %i',
  async (day) => {
    vi.useFakeTimers({ now: NOW + day * (DAY + 137 * MINUTE + 13_000), toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const instance = await openInstance({ demo: true } as Flags, { onFault: expect.unreachable });
    onTestFinished(() => instance.stop());
    await vi.waitUntil(() => instance.health().checked && !instance.liveFeedsAreLoading(), 25_000);

    const { running, queues, plank, attention } = await statusView(
      new VisibleProw(await instance.snapshot()),
    );
    expect(new Set(running.map(({ pod }) => pod!.state))).toEqual(new Set(POD_STATES));
    expect(plank.alive).toBe(true);
    expect(queues.find(({ name }) => name === 'gpu')).toMatchObject({
      slotUse: { stuck: 0, awaitingLease: 0 },
      leases: [{ type: 'gpu-node', total: 6, isLimit: false }],
    });
    expect(queues.find(({ name }) => name === 'windows')).toMatchObject({
      state: 'full',
      slotUse: { stuck: 2 },
      leases: [{ free: 0, heldOutside: 2, isLimit: true }],
    });
    expect(attention.map(({ title }) => title)).toContain(
      "build03: 2 pods have no node (Insufficient cpu), and hold 2 of windows's 4 slots",
    );
  },
);
