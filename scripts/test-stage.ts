import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from './test-reports';

/** A server that a stage has left behind would hold its output open for ever. */
const LAST_OUTPUT_WAIT_MS = 5000;

export interface Stage {
  /** One word. It leads each line of the stage's output, as stages run side by side. */
  readonly name: string;
  /** The program and its arguments, given the path for its JSON report. */
  readonly command: (report: string) => readonly string[];
  /** A stage that writes no report counts as one test. */
  readonly read?: (report: string) => Report;
}

export interface StageResult extends Report {
  readonly name: string;
  readonly seconds: number;
}

/** Runs a stage to its end. Its temporary files go in `scratch`. */
export async function runStage({ name, command, read }: Stage, scratch: string): Promise<StageResult> {
  const print = (line: string): void => console.log(`[${name}] ${line}`);
  const report = join(scratch, `${name}.json`);
  const [program = '', ...args] = command(report);
  const env = { ...process.env, BERTH_TEST_TMP: scratch, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const startedAt = performance.now();
  print('Started.');

  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], env });
  const outputs = [child.stdout, child.stderr];
  const printed = outputs.map((input) => once(createInterface({ input }).on('line', print), 'close'));
  const [status] = await once(child, 'exit');
  await Promise.race([Promise.all(printed), sleep(LAST_OUTPUT_WAIT_MS, null, { ref: false })]);
  for (const output of outputs) output.destroy();

  const succeeded = status === 0;
  const counts =
    read && existsSync(report)
      ? read(readFileSync(report, 'utf8'))
      : { passed: Number(succeeded), failed: 0, skipped: 0, failures: [] };
  // A run can fail outside any test, as in a hook.
  const failed = succeeded ? counts.failed : Math.max(1, counts.failed);
  print(failed > 0 ? 'FAILED.' : 'Passed.');
  return { ...counts, failed, name, seconds: Math.round((performance.now() - startedAt) / 1000) };
}
