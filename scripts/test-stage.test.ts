import { expect, it, onTestFinished, vi } from 'vitest';
import { scratchDir } from '../e2e/support/berth';
import { runStage } from './test-stage';

async function run(script: string, read?) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const command = (report) => [process.execPath, '-e', script, report];
  const result = await runStage({ name: 'lint', command, read }, scratchDir());
  return { ...result, lines: log.mock.calls.flat() };
}

it('counts a stage with no report as one test, and names it on each line of its output', async () => {
  expect(await run('process.stderr.write("one\\ntwo")')).toMatchObject({
    passed: 1,
    failed: 0,
    lines: ['[lint] Started.', '[lint] one', '[lint] two', '[lint] Passed.'],
  });
});

it.each(['process.exit(3)', 'process.kill(process.pid, "SIGKILL")'])('fails on %s', async (script) => {
  expect(await run(script, JSON.parse)).toMatchObject({ passed: 0, failed: 1 });
});

it.each([
  [0, 0, 0],
  [1, 2, 2],
  [1, 0, 1],
])('after exit code %i and a report of %i failures, counts %i', async (code, reported, failed) => {
  const counts = JSON.stringify({ passed: 5, failed: reported, skipped: 3 });
  const script = `fs.writeFileSync(process.argv[1], '${counts}'); process.exit(${code})`;
  expect(await run(script, JSON.parse)).toMatchObject({ passed: 5, failed, skipped: 3 });
});
