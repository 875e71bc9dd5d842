import type { Definition } from '@/lib/check/report';
import { jobLine } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { Schedule } from '@/lib/domain/schedule';
import { MINUTE } from '@/lib/domain/time';
import { lastRunAmong } from '@/lib/forecast/active-runs';
import { playSchedule } from '@/lib/forecast/play-schedule';
import type { Snapshot } from '@/lib/instance/snapshot';

/** The hour and minute alone rule out most crons, which saves working out their calendars. */
function mayFire(schedule: Schedule, { from, to }: TimeWindow): boolean {
  if (schedule.kind !== 'cron') return true;
  const { hours, minutes } = schedule.cron;
  for (let time = from; time < to + MINUTE; time += MINUTE) {
    const clock = new Date(time);
    if (hours.includes(clock.getUTCHours()) && minutes.includes(clock.getUTCMinutes())) return true;
  }
  return false;
}

/** Whether Horologium creates a run of one of these jobs in a short window. */
export function isPeriodicDue(
  snapshot: Snapshot,
  members: readonly Definition[],
  window: TimeWindow,
): boolean {
  const { admission, finishedRuns, now } = snapshot;
  return members.some(({ name, timing, runByPlank }) => {
    const schedule = timing?.schedule;
    if (!schedule || !runByPlank || !mayFire(schedule, window)) return false;
    const { running, waiting } = admission.line(jobLine(name));
    const runs = [...finishedRuns(jobLine(name)), ...running, ...waiting];
    const lastRun = lastRunAmong(runs, new Map(), snapshot, now);
    const periodics = [{ name, schedule, maxConcurrency: 0, runMs: Infinity, lastRun }];
    return playSchedule({ periodics, others: [], capacity: -1, window }).due.some(({ run }) => run);
  });
}
