import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findPlank, findTool } from '../e2e/support/tools';
import { installMissingTools } from '../e2e/support/tools-install';
import { type Counts, playwrightReport, vitestReport } from './test-reports';
import { type Stage, type StageResult, runStage } from './test-stage';

// Runs every check, and ends with one line that counts them all.

const NPX = ['npx', '--no', '--'];
const MOST_FAILURES_LISTED = 10;

const check = (name: string, ...command: string[]): Stage => ({ name, command: () => [...NPX, ...command] });

const vitest = (name: string, project: string, ...filters: string[]): Stage => ({
  name,
  command: (report) => [
    ...[...NPX, 'vitest', 'run', `--project=${project}`, ...filters],
    ...['--reporter=default', '--reporter=json', `--outputFile=${report}`],
  ],
  read: vitestReport,
});

const BROWSER: Stage = {
  ...check('browser', 'playwright', 'test', '--reporter=list,json'),
  read: playwrightReport,
};

/** These mostly wait for real time to pass, and have deadlines. */
const WAITING = [vitest('plank', 'plank'), vitest('cluster', 'e2e', 'e2e/cluster/')];

/** Vitest's `--exclude` does not reach a project, so the rest of e2e/ is named instead. */
const NOT_CLUSTER = readdirSync('e2e')
  .map((name) => `e2e/${name}`)
  .filter((path) => path !== 'e2e/cluster');

/** These keep the processor busy. The single-threaded ones come first, while Plank's tests start their servers. */
const BUSY = [
  check('eslint', 'eslint', '--max-warnings=0', '.'),
  check('prettier', 'prettier', '--check', '.'),
  check('knip', 'knip'),
  check('types', 'tsc', '--noEmit'),
  vitest('unit', 'unit'),
  vitest('e2e', 'e2e', ...NOT_CLUSTER),
];

const plank = findPlank();
const missing = installMissingTools();
const scratch = mkdtempSync(join(tmpdir(), 'berth-tests-'));
const results: StageResult[] = [];

async function runInTurn(stages: readonly Stage[]): Promise<void> {
  for (const stage of stages) results.push(await runStage(stage, scratch));
}

await Promise.all([runInTurn(WAITING), runInTurn(BUSY)]);
// The browser tests run alone. They need two cores, and one of them rebuilds .next/, which the type check reads.
if (findTool('chromium')) await runInTurn([BROWSER]);
else results.push({ name: BROWSER.name, passed: 0, failed: 0, skipped: 1, failures: [], seconds: 0 });
rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });

const total = (count: keyof Counts): number => results.reduce((sum, result) => sum + result[count], 0);
const tally = { passed: total('passed'), failed: total('failed'), skipped: total('skipped') };
const failures = results.filter(({ failed }) => failed > 0).map(({ name }) => name);

console.log(`\nSeconds taken: ${results.map(({ name, seconds }) => `${name} ${seconds}`).join(', ')}`);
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
const plankSkipped = results.find(({ name }) => name === 'plank')?.skipped ?? 0;
const excused = (plank ? 0 : plankSkipped) + (process.env.BERTH_REAL_DATA ? 0 : tally.skipped - plankSkipped);
if (process.env.CI && (missing.length > 0 || tally.skipped > excused)) {
  failures.push('Under CI nothing may skip');
  tally.failed += tally.skipped;
  tally.skipped = 0;
}
// A stage's own account of a failure is far up in the log, and some CI systems keep only the end.
for (const line of results.flatMap((result) => result.failures).slice(0, MOST_FAILURES_LISTED))
  console.log(`✗ ${line}`);
if (failures.length > 0) console.log(`FAILED: ${failures.join('; ')}`);
console.log(
  `${tally.passed} passed, ${tally.failed} failed${tally.skipped > 0 ? `, ${tally.skipped} skipped` : ''}`,
);
process.exitCode = tally.failed > 0 ? 1 : 0;
