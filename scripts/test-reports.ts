import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { JSONReport, JSONReportSpec, JSONReportSuite } from '@playwright/test/reporter';
import type { JsonTestResults } from 'vitest/reporters';

export interface Counts {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

/** What a test runner's JSON report says. */
export interface Report extends Counts {
  /** One line for each failure, with its test and its cause. */
  readonly failures: readonly string[];
}

const LONGEST_CAUSE = 300;

function failureLine(test: string, error = ''): string {
  const [message = ''] = stripVTControlCharacters(error).split(/\n\s+at /);
  return `${test}: ${message.trim().replace(/\s+/g, ' ').slice(0, LONGEST_CAUSE)}`;
}

export function vitestReport(text: string): Report {
  const report = JSON.parse(text) as JsonTestResults;
  const failures = report.testResults.flatMap(({ name, message, assertionResults }) => {
    const file = relative('.', name);
    const ofTests = assertionResults
      .filter(({ status }) => status === 'failed')
      .map(({ title, failureMessages }) => failureLine(`${file} > ${title}`, failureMessages?.[0]));
    // A file has a message of its own if it fails outside any test, as when it cannot be imported.
    return message ? [failureLine(file, message), ...ofTests] : ofTests;
  });
  const { numPassedTests: passed, numFailedTests: failed, numPendingTests: skipped } = report;
  return { passed, failed, skipped, failures };
}

const specsOf = ({ specs, suites = [] }: JSONReportSuite): JSONReportSpec[] => [
  ...specs,
  ...suites.flatMap(specsOf),
];

export function playwrightReport(text: string): Report {
  const { stats, suites } = JSON.parse(text) as JSONReport;
  const failures = suites
    .flatMap(specsOf)
    .filter(({ ok }) => !ok)
    .map(({ file, title, tests }) => failureLine(`${file} > ${title}`, tests[0]?.results[0]?.error?.message));
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped, failures };
}
