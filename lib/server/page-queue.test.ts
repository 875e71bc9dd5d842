import { expect, it } from 'vitest';
import { MOST_WAITING_PAGES, PageQueue } from './page-queue';

it('refuses a page past its limit, and renders none for a client that has gone', async () => {
  const queue = new PageQueue();
  const rendered = [];
  const page = (nth) => queue.run({ destroyed: nth % 500 !== 0 }, async () => void rendered.push(nth));
  const pages = Array.from({ length: MOST_WAITING_PAGES + 1 }, (_, nth) => page(nth));
  await expect(page(-1)).rejects.toMatchObject({ code: 'busy' });
  await Promise.all(pages);
  expect(rendered).toEqual([0, 500, 1000]);
});

it('does not let pages that wait for a slow answer hold up the others', async () => {
  const queue = new PageQueue();
  for (let nth = 0; nth < 6; nth++) void queue.run({ destroyed: false }, () => new Promise(() => {}));
  await expect(queue.run({ destroyed: false }, () => Promise.reject(new Error('Rendered')))).rejects.toThrow(
    'Rendered',
  );
});
