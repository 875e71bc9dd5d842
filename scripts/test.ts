import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findPlank, findTool } from '../e2e/support/tools';
import { installMissingTools } from '../e2e/support/tools-install';

// Runs every check, and ends with one line that counts them all.

const scratch = mkdtempSync(join(tmpdir(), 'berth-tests-'));
const report = join(scratch, 'report.json');
const tally = { passed: 0, failed: 0, skipped: 0 };
const failures: string[] = [];

type Counts = typeof tally;

function step(title: string, command: string[], countsOf?: (text: string) => Counts): Counts {
  console.log(`\n=== ${title}`);
  rmSync(report, { force: true });
  const env = { ...process.env, BERTH_TEST_TMP: scratch, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const succeeded =
    spawnSync('npx', ['--no', '--', ...command], { stdio: ['ignore', 1, 2], env }).status === 0;
  const counted = countsOf && existsSync(report) ? countsOf(readFileSync(report, 'utf8')) : null;
  const { passed, failed, skipped } = counted ?? { passed: Number(succeeded), failed: 0, skipped: 0 };
  tally.passed += passed;
  // A run can fail outside any test, as in a hook.
  tally.failed += succeeded ? failed : Math.max(1, failed);
  tally.skipped += skipped;
  if (!succeeded) failures.push(title);
  return { passed, failed, skipped };
}

function vitest(title: string, project: string): Counts {
  return step(
    title,
    [
      'vitest',
      'run',
      '--project',
      project,
      '--reporter=default',
      '--reporter=json',
      `--outputFile=${report}`,
    ],
    (text) => {
      const counts = JSON.parse(text) as Record<
        'numPassedTests' | 'numFailedTests' | 'numPendingTests',
        number
      >;
      return {
        passed: counts.numPassedTests,
        failed: counts.numFailedTests,
        skipped: counts.numPendingTests,
      };
    },
  );
}

function playwright(title: string): void {
  step(title, ['playwright', 'test', '--reporter=list,json'], (text) => {
    const { stats } = JSON.parse(text) as {
      stats: Record<'expected' | 'unexpected' | 'flaky' | 'skipped', number>;
    };
    return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped };
  });
}

const plank = findPlank();
const missing = installMissingTools();
step('ESLint', ['eslint', '--max-warnings=0', '.']);
step('Prettier', ['prettier', '--check', '.']);
step('Dead code and unused dependencies', ['knip']);
step('Types', ['tsc', '--noEmit']);
vitest('Unit tests', 'unit');
vitest('Command, cluster and package tests', 'e2e');
const plankTests = vitest('Tests beside a real Plank', 'plank');
if (findTool('chromium')) playwright('Browser tests');
else tally.skipped++;
rmSync(scratch, { recursive: true, force: true });

console.log();
if (missing.length > 0) {
  console.log(
    `SKIPPED: every test that needs ${missing.join(', ')}. docs/development.md says how to provide them.`,
  );
}
if (!process.env.BERTH_REAL_DATA) {
  console.log(
    'SKIPPED: the tests on public Prow data, as BERTH_REAL_DATA is not set. See docs/development.md.',
  );
}
if (!plank) {
  console.log('SKIPPED: the tests beside a real Plank, as BERTH_PLANK is not set. See docs/development.md.');
}
// The public data and Plank are not in the repository, so a CI that lacks one may skip just its tests.
const excused =
  (plank ? 0 : plankTests.skipped) + (process.env.BERTH_REAL_DATA ? 0 : tally.skipped - plankTests.skipped);
if (process.env.CI && (missing.length > 0 || tally.skipped > excused)) {
  failures.push('Under CI nothing may skip');
  tally.failed += tally.skipped;
  tally.skipped = 0;
}
if (failures.length > 0) console.log(`FAILED: ${failures.join('; ')}`);
console.log(
  `${tally.passed} passed, ${tally.failed} failed${tally.skipped > 0 ? `, ${tally.skipped} skipped` : ''}`,
);
process.exitCode = tally.failed > 0 ? 1 : 0;
