import { count } from '@/lib/domain/words';
import type { Malformed } from './trim';

/** Counts the ProwJobs that `trimProwJob` refused. */
export class SkippedJobs {
  total = 0;
  private active = 0;
  private readonly byProblem = new Map<string, number>();

  add(job: Malformed): void {
    this.adjust(job, 1);
  }

  remove(job: Malformed): void {
    this.adjust(job, -1);
  }

  /** True if one of them holds a slot or a place, so that the view without it is partial. */
  hasActive(): boolean {
    return this.active > 0;
  }

  /** Each distinct problem, in the order in which they first came. */
  problems(): string[] {
    return [...this.byProblem.keys()];
  }

  warnings(): string[] {
    if (this.total === 0) return [];
    const causes = this.problems().slice(0, 3).join('; ');
    return [`Skipped ${count(this.total, 'malformed ProwJob')} (${causes}). Counts may be too low.`];
  }

  private adjust({ problem, active }: Malformed, by: number): void {
    this.total += by;
    if (active) this.active += by;
    const jobs = (this.byProblem.get(problem) ?? 0) + by;
    if (jobs === 0) this.byProblem.delete(problem);
    else this.byProblem.set(problem, jobs);
  }
}
