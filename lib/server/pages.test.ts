import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { STANDALONE_CONFIG_VARIABLE } from './pages';

const WHAT_TO_DO = `Berth starts the built pages by setting the private variable ${STANDALONE_CONFIG_VARIABLE}, and this
version of Next.js no longer seems to use it. Run \`npx next build\`, see how .next/standalone/server.js now hands
over its config, and do the same in lib/server/pages.ts.`;

it.each([
  [
    'its standalone server sets',
    'next/dist/build/utils.js',
    `process.env.${STANDALONE_CONFIG_VARIABLE} = JSON.stringify(`,
  ],
  [
    'its config loader reads',
    'next/dist/server/config.js',
    `JSON.parse(process.env.${STANDALONE_CONFIG_VARIABLE})`,
  ],
])('hands Next.js its config through the variable that %s', (_, file, use) => {
  const source = readFileSync(createRequire(import.meta.url).resolve(file), 'utf8');
  expect(source.includes(use), WHAT_TO_DO).toBe(true);
});
