import picocolors from 'picocolors';
import type { CheckInputs } from '@/lib/check/inputs';
import type { OnProgress } from '@/lib/check/read/all';
import type { CheckReport } from '@/lib/check/report';
import { runCheck } from '@/lib/check/run';
import { count } from '@/lib/domain/words';
import { asMarkdown } from './check-markdown';
import { asJson, asJunit, asText, fails } from './check-output';
import type { TrafficOptions } from './check-traffic';
import { CLEAR_LINE, isTerminal } from './terminal';

export interface CheckOptions extends TrafficOptions {
  readonly output: 'text' | 'json' | 'junit' | 'markdown';
  readonly strict: boolean;
}

const QUIET_MS = 500;
const REDRAW_MS = 100;

/** Shows how far a long run has come, on a terminal only, and leaves no trace. */
async function withProgress<Value>(
  label: string,
  work: (onProgress?: OnProgress) => Promise<Value>,
): Promise<Value> {
  if (!isTerminal(process.stderr)) return work();
  let drawAt = performance.now() + QUIET_MS;
  let drawn = false;
  try {
    return await work((done, total) => {
      if (performance.now() < drawAt) return;
      [drawAt, drawn] = [performance.now() + REDRAW_MS, true];
      process.stderr.write(
        `${CLEAR_LINE}${label} ${count(total, 'file')}: ${Math.floor((100 * done) / total)}%`,
      );
    });
  } finally {
    if (drawn) process.stderr.write(CLEAR_LINE);
  }
}

function render(report: CheckReport, { output, strict }: CheckOptions): string {
  if (output === 'json') return asJson(report);
  if (output === 'junit') return asJunit(report, strict);
  if (output === 'markdown') return asMarkdown(report);
  // picocolors colours a pipe too when CI is set, as it is in every Prow job.
  const wanted = isTerminal(process.stdout) || Boolean(process.env.FORCE_COLOR);
  return asText(report, picocolors.createColors(wanted && picocolors.isColorSupported));
}

/** Prints the findings and gives the exit code. Throws an InputError if an input is missing. */
export async function runCheckCommand(inputs: CheckInputs, options: CheckOptions): Promise<number> {
  const where = options.deployed;
  const deployed = where
    ? await withProgress('Reading the deployed', async (onProgress) =>
        (await import('./check-deployed')).loadDeployed(inputs, where, options.deckTokenFile, onProgress),
      )
    : inputs.deployed;
  if (!where && options.prowjobs !== undefined)
    process.stderr.write(
      'note: --prowjobs is replayed only to compare with --deployed, which is not given.\n',
    );
  if (deployed?.brokenFiles)
    process.stderr.write(
      `note: the deployed config has faults in ${count(deployed.brokenFiles, 'file')}, whose queues and jobs are not compared. Run berth check there to see them.\n`,
    );
  const estimate = deployed && (await import('./check-traffic')).costEstimator(options, deployed.jobSettings);
  const report = await withProgress('Checking', (onProgress) =>
    runCheck({ ...inputs, deployed }, onProgress, estimate),
  );
  await new Promise((resolve) => process.stdout.write(render(report, options), resolve));
  return report.findings.some((finding) => fails(finding, options.strict)) ? 1 : 0;
}
