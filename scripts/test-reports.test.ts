import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ROOT, scratchDir } from '../e2e/support/berth';
import { playwrightReport, vitestReport } from './test-reports';
import { runStage } from './test-stage';

/** Runs a real test runner on these files. */
function run(files: Record<string, string>, command: (dir: string, report: string) => string[], read) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const dir = scratchDir(files);
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  return runStage({ name: 'tests', command: (report) => command(dir, report), read }, dir);
}

const program = (name: string) => join(ROOT, 'node_modules/.bin', name);
const testsFor = (runner: string) => `
  import { expect, test } from '${runner}';
  test('passes', () => expect(1).toBe(1));
  test.skip('is skipped', () => {});
  test.describe('a group', () => { test('adds up', () => expect(1 + 1).toBe(3)); });`;

it("names Vitest's failed tests, and the files that fail to load", async () => {
  const result = await run(
    { 'sum.test.mjs': testsFor('vitest'), 'broken.test.mjs': 'throw new Error("no server")' },
    (dir, report) => [program('vitest'), 'run', `--root=${dir}`, '--reporter=json', `--outputFile=${report}`],
    vitestReport,
  );
  expect(result).toMatchObject({ passed: 1, failed: 1, skipped: 1 });
  expect(result.failures.toSorted()).toEqual([
    expect.stringMatching(/broken\.test\.mjs: no server$/),
    expect.stringMatching(/sum\.test\.mjs > adds up: AssertionError: expected 2 to be 3[^\n]*equality$/),
  ]);
});

it("names Playwright's failed tests", async () => {
  const result = await run(
    { 'sum.spec.mjs': testsFor('@playwright/test') },
    (dir) => [program('playwright'), 'test', `--config=${dir}`, `--output=${dir}/out`, '--reporter=json'],
    playwrightReport,
  );
  expect(result).toMatchObject({ passed: 1, failed: 1, skipped: 1 });
  expect(result.failures).toEqual([
    expect.stringMatching(/^sum\.spec\.mjs > adds up: Error: expect.* Expected: 3 Received: 2$/),
  ]);
});
