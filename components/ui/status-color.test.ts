import { expect, test } from 'vitest';
import { QUEUE_STATES } from '@/lib/domain/reasons';
import { lineColor, stateStyle } from './status-color';

test.each(QUEUE_STATES)('a line that is %s and has waiters is amber or red', (state) => {
  expect(['status-waiting', 'status-wrong']).toContain(lineColor({ state, waiting: 1 }));
});

test('amber means waiting, and never running', () => {
  expect(stateStyle('triggered').color).toBe('status-waiting');
  expect(stateStyle('pending').color).toBe('status-running');
  expect(lineColor({ state: 'full', waiting: 0 })).toBe('status-running');
});
