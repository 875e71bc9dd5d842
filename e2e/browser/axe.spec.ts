import { savedProw } from '../support/saved-prow';
import { axeViolations, expect, open, test } from './fixtures';

test("axe, as the tests run it, finds the faults that are put in one of Berth's pages", async ({
  page,
  serve,
}) => {
  await open(page, (await serve(savedProw().flags)).url);
  await page.getByRole('banner').evaluate((banner) => {
    const faint = Object.assign(document.createElement('p'), { textContent: 'Grey on grey' });
    Object.assign(faint.style, { color: '#777', background: '#888' });
    banner.append(faint, document.createElement('button'));
  });
  const broken = async (rules?) => (await axeViolations(page, rules)).map(({ id }) => id);
  expect(await broken()).toEqual(['button-name', 'color-contrast']);
  expect(await broken(['color-contrast'])).toEqual(['color-contrast']);
});
