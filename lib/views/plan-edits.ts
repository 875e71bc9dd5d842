import type { Edit } from '@/lib/api/plan';
import { countBy, groupBy } from '@/lib/domain/collections';
import type { Definition } from '@/lib/visibility/visible-plans';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** Quoted unless Prow is sure to read it back as the same string: `4.20` and `no` would not be. */
function yamlText(text: string): string {
  const plain = /^[a-z][\w.-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text);
  return plain ? text : JSON.stringify(text);
}

const capacityYaml = (queue: string, capacity: number): string =>
  `plank:\n  job_queue_capacities:\n    ${yamlText(queue)}: ${capacity}\n`;

/** One field to set on a job. With no definition, only the job's name is known. */
export interface JobSetting {
  readonly name: string;
  readonly definition: Definition | null;
  readonly field: string;
  readonly value: string | number;
}

/** An edit for each file. A generated job is edited in its test, since `make update` would undo anything else. */
export function jobEdits(prow: VisibleProw, step: Edit['step'], settings: readonly JobSetting[]): Edit[] {
  const { config } = prow;
  const entries = settings.map(({ name, definition, field, value }) => {
    const test = definition && config.plans.testOf(definition);
    const isTest = definition?.generated ?? false;
    const holder = isTest ? test : definition;
    const place = config.placeOf(step === 'schedules' ? holder?.timing?.place : holder?.place);
    const head = test ? `- as: ${yamlText(test.name)}` : `- name: ${yamlText(name)}`;
    const yaml = `${head}\n  ${field}: ${typeof value === 'number' ? value : yamlText(value)}\n`;
    return { place, isTest, yaml };
  });
  return [...groupBy(entries, ({ place, isTest }) => `${isTest} ${place?.file}`).values()].map((inFile) => {
    inFile.sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0));
    const { place = null, isTest = false } = inFile[0] ?? {};
    return {
      step,
      file: place?.file ?? null,
      definedAt: place,
      isTest,
      yaml: [...new Set(inFile.map(({ yaml }) => yaml))].join(''),
    };
  });
}

/** Sets `max_concurrency` in each definition of a job. */
export function jobLimitEdits(prow: VisibleProw, name: string, limit: number): Edit[] {
  const definitions = prow.config.plans.definitionsNamed(name);
  const settings = (definitions.length > 0 ? definitions : [null]).map((definition) => ({
    name,
    definition,
    field: 'max_concurrency',
    value: limit,
  }));
  return jobEdits(prow, 'capacity', settings);
}

/** The file of the repository that has all the jobs, or else of the org that has most. */
function ownerFileOf(mainPath: string, members: readonly Definition[]): string {
  const repos = new Set(members.flatMap(({ repo }) => repo ?? []));
  const [busiest] = [...countBy(members, ({ repo }) => [repo?.split('/')[0]])].sort((a, b) => b[1] - a[1]);
  const owner = repos.size === 1 ? [...repos][0] : busiest?.[0];
  return owner ? mainPath.replace(/[^/]*$/, () => `${owner}/_prowconfig.yaml`) : mainPath;
}

export function capacityEdit(
  prow: VisibleProw,
  queue: string,
  capacity: number,
  joining: readonly Definition[],
): Edit {
  const { config } = prow;
  const { mainPath, hasOwnerFiles } = config.plans.layout;
  const definedAt = config.definitionOf(queue);
  const isNew = (prow.queue(queue)?.capacity ?? null) === null;
  const newFile = mainPath !== null && hasOwnerFiles ? ownerFileOf(mainPath, joining) : mainPath;
  const place = isNew && newFile !== null ? config.placeOf({ file: newFile, line: 1 }) : definedAt;
  return {
    step: 'capacity',
    file: place?.file ?? null,
    definedAt,
    isTest: false,
    yaml: capacityYaml(queue, capacity),
  };
}
