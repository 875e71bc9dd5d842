import type { ReactNode } from 'react';
import type { Edit } from '@/lib/api/plan';
import { stepsOf, unknownFileText } from '@/lib/api/plan-text';
import { Card, CardNote } from '../ui/card';
import { PlaceLink } from '../ui/links';
import type { Alternative } from './stagger-first';
import { YamlBlock } from './yaml-block';

function FileEdit({ edit }: { edit: Edit }): ReactNode {
  const { definedAt, file, yaml } = edit;
  const newPlace = file === null ? unknownFileText(edit) : <code className="text-xs">{file}</code>;
  return (
    <div className="min-w-0">
      <p className="text-muted mb-1.5 text-[13px]">
        {definedAt ? <PlaceLink place={definedAt} /> : newPlace}
      </p>
      <YamlBlock yaml={yaml} />
    </div>
  );
}

function Step({ title, note, edits }: Omit<Alternative, 'note'> & { note?: string }): ReactNode {
  return (
    <div className="border-divider grid gap-x-10 gap-y-2 border-t p-4 lg:grid-cols-[2fr_3fr]">
      <div>
        <h3 className="font-semibold">{title}</h3>
        {note && <p className="text-muted mt-1 text-[13px]">{note}</p>}
      </div>
      <div className="flex min-w-0 flex-col gap-3">
        {edits.map((edit) => (
          <FileEdit key={`${edit.isTest} ${edit.file}`} edit={edit} />
        ))}
      </div>
    </div>
  );
}

interface Props {
  readonly edits: readonly Edit[];
  readonly alternative?: Alternative;
}

/** The YAML that a plan comes to, in the order in which to merge it. */
export function EditsCard({ edits, alternative }: Props): ReactNode {
  const steps = stepsOf(edits);
  if (steps.length === 0) return null;
  return (
    <Card title="Make the change" note="The YAML for what Berth recommends, and where it goes.">
      <ol>
        {steps.map(({ title, edits: ofStep }, index) => (
          <li key={title}>
            <Step title={steps.length > 1 ? `${index + 1}. ${title}` : title} edits={ofStep} />
          </li>
        ))}
      </ol>
      {alternative && <Step {...alternative} />}
      <CardNote>
        Before it merges, <code className="text-xs">berth check --deployed</code> shows what the change does
        to waits.
      </CardNote>
    </Card>
  );
}
