import { count } from '@/lib/domain/words';
import type { Edit, PoolNeed } from './plan';

// Wording about plans that the pages and the terminal share.

export function poolText({ name, size, needed, leasesPerJob }: PoolNeed): string {
  const each = leasesPerJob > 1 ? ` (up to ${leasesPerJob} a job)` : '';
  const has = size === null ? 'whose size is unknown' : `which has ${size}`;
  return needed === null
    ? `The jobs lease pool ${name}${each}, ${has}.`
    : `It needs ${count(needed, 'lease')} of pool ${name}${each}, ${has}.`;
}

export interface EditStep {
  readonly title: string;
  readonly edits: readonly Edit[];
}

/** The edits in the order in which to make them. */
export function stepsOf(edits: readonly Edit[]): EditStep[] {
  const ofStep = (step: Edit['step']): Edit[] => edits.filter((edit) => edit.step === step);
  const regenerate = (step: Edit['step']): string =>
    ofStep(step).some(({ isTest }) => isTest) ? ', then run make update' : '';
  const first = ofStep('jobs').length > 0 ? ', and merge that on its own' : '';
  return [
    { title: `Set the capacity${regenerate('capacity')}${first}`, edits: ofStep('capacity') },
    { title: `Put the jobs in the queue${regenerate('jobs')}`, edits: ofStep('jobs') },
    { title: `Stagger the crons${regenerate('schedules')}`, edits: ofStep('schedules') },
  ].filter((step) => step.edits.length > 0);
}

export const unknownFileText = ({ step, isTest }: Edit): string =>
  isTest
    ? 'In the ci-operator test that each of these jobs is made from'
    : step === 'capacity'
      ? "In Prow's config, or for a job's own limit in its definition"
      : "In each job's definition, which Berth has not read";
