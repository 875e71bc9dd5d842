import type { Colors } from 'picocolors/types';
import { changeText, commonNotes } from '@/lib/check/change-text';
import type { CostedChange } from '@/lib/check/queue-change';
import type { CheckReport, Finding, Severity } from '@/lib/check/report';
import { type Replay, SKIPPED_PERIODICS } from '@/lib/domain/estimate';
import { toTimestamp } from '@/lib/domain/time';
import { count, listOf, printable } from '@/lib/domain/words';
import { inSeconds, rounded } from '@/lib/views/parts/units';
import { pointOf } from '@/lib/views/replay-point';
import { changeNotes } from './check-notes';

export const fails = ({ severity }: Finding, strict: boolean): boolean =>
  severity === 'error' || (strict && severity === 'warning');

export const placeOf = ({ file, line }: Finding): string =>
  [file, line].filter((part) => part !== null).join(':');

export function summary({ queues, findings, hasJobs, changes, compared }: CheckReport): string {
  const tally = (severity: Severity, word: string): string[] => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount > 0 ? [count(amount, word)] : [];
  };
  const found = listOf([
    ...tally('error', 'error'),
    ...tally('warning', 'warning'),
    ...tally('info', 'note'),
  ]);
  const defined = count(queues.filter(({ capacity }) => capacity !== null).length, 'queue');
  const members = queues.reduce((sum, queue) => sum + queue.members.length, 0);
  const checked = `Checked ${defined}${hasJobs ? ` and ${count(members, 'member job')}` : ''}`;
  const changing =
    changes.length > 0 ? count(changes.length, 'queue changes', 'queues change') : 'No queue changes';
  return `${checked}: ${found || 'no findings'}.${compared ? ` ${changing}.` : ''}${hasJobs ? '' : ' Give --job-config-path to check the jobs too.'}`;
}

/** Each finding starts with `file:line:`, which editors and terminals turn into a link. */
export function asText(report: CheckReport, colors: Colors): string {
  const paint = { error: colors.red, warning: colors.yellow, info: colors.cyan };
  const findings = report.findings.map((finding) => {
    const { severity, code, message, fix } = finding;
    const head = `${colors.bold(printable(placeOf(finding)))}: ${paint[severity](severity)} ${colors.dim(`[${code}]`)}`;
    return `${head}\n  ${printable(message)}\n  Fix: ${printable(fix)}\n\n`;
  });
  const changes = report.changes.map((change) => {
    const notes = changeNotes(change).map((note) => `  ${printable(note)}\n`);
    return `${colors.bold(printable(changeText(change)))}\n${notes.join('')}\n`;
  });
  const notes = commonNotes(report.changes).map((note) => `${colors.dim(note)}\n\n`);
  return `${[...findings, ...changes, ...notes].join('')}${summary(report)}\n`;
}

function changeJson(change: CostedChange): object {
  const { queue, from, to, joined, left, rescheduledNames, limitsChanged, before, after, record } = change;
  const replayJson = (replay: Replay | null, capacity: number | null): object | null =>
    replay &&
    record && {
      queue,
      ...pointOf(replay, capacity ?? 0),
      window: { from: toTimestamp(replay.from), to: toTimestamp(record.window.to) },
    };
  return {
    queue,
    from,
    to,
    joined,
    left,
    rescheduled: rescheduledNames.size,
    limitsChanged,
    before: replayJson(before, from),
    after: replayJson(after, to),
    recordedP90Seconds: inSeconds(change.recordedP90Ms),
    demand: after && rounded(change.demand),
    summary: changeText(change),
    caveats: [...changeNotes(change), ...((before ?? after) ? [SKIPPED_PERIODICS] : [])],
  };
}

export function asJson({ queues, findings, changes }: CheckReport): string {
  const body = {
    queues: queues.map(({ name, capacity, members, pools }) => ({
      name,
      capacity,
      members: members.length,
      pools: pools.map(({ name, size, basis }) => ({ name, size, basis })),
    })),
    findings: findings.map(({ code, severity, message, fix, file, line, queue }) => ({
      code,
      severity,
      message,
      fix,
      file,
      line,
      queue,
    })),
    changes: changes.map(changeJson),
  };
  return `${JSON.stringify(body, null, 2)}\n`;
}

/** XML forbids some characters even when escaped. */
const xml = (text: string): string =>
  printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** A case for each finding, failed if it fails the run. Spyglass shows a failure's text beneath its name. */
export function asJunit(report: CheckReport, strict: boolean): string {
  const testcase = (name: string, body: string): string =>
    `    <testcase classname="berth check" name="${xml(name)}">${body}</testcase>`;
  const cases = report.findings.map((finding) => {
    const { code, severity, message, fix } = finding;
    const text = `${xml(`${placeOf(finding)}: ${severity}: ${message}`)}\n${xml(`Fix: ${fix}`)}`;
    const body = fails(finding, strict)
      ? `<failure type="${code}" message="${xml(message)}">${text}</failure>`
      : `<system-out>${text}</system-out>`;
    return testcase(`${code}: ${placeOf(finding)}`, body);
  });
  if (cases.length === 0)
    cases.push(testcase('job queues', `<system-out>${xml(summary(report))}</system-out>`));
  const totals = `tests="${cases.length}" failures="${report.findings.filter((finding) => fails(finding, strict)).length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="berth check" ${totals}>`,
    ...cases,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
