import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, runBerth } from '../support/berth';
import { DEMO_TIME } from '../support/demo';

const HOUR = 3_600_000;
const manual = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => readFileSync(join(ROOT, path), 'utf8'))
  .join('\n');

/** What the examples that show their output ask the demo about. */
const refs = new Set([
  ...Array.from(manual.matchAll(/^\$ berth (?:why|wait) '?([^\s']+)/gm), ([, ref]) => ref),
  ...Array.from(manual.matchAll(/^\$ curl .*\/go\?q=([^']+)/gm), ([, ref]) => decodeURIComponent(ref)),
]);

it.each([0, 7, 100 * 24 + 14])(
  "the manual's examples find a waiting job in the demo, %i hours on",
  async (hours) => {
    const env = { NODE_OPTIONS: `--import=data:text/javascript,Date.now=()=>${DEMO_TIME + hours * HOUR}` };
    expect(refs.size).toBeGreaterThan(1);
    for (const ref of refs) {
      expect(await runBerth(['why', ref], { env }), ref).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(', waiting for '),
      });
    }
  },
);
