'use client';

import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { DEFAULT_TARGET } from './plan-requests';

const CHOICE = { p90: parseAsString, jobs: parseAsString, pool: parseAsString, as: parseAsString };
const MAX_LENGTH = 500;

type SizeChoice = Readonly<Record<keyof typeof CHOICE, string | null>>;

/** The target and the chosen jobs, which are kept in the URL. */
function useSizeChoice(): [SizeChoice, (choice: Partial<SizeChoice>) => void] {
  const [choice, setChoice] = useQueryStates(CHOICE);
  return [choice, (change) => void setChoice(change)];
}

function Field({ label, width, children }: { label: string; width: string; children: ReactNode }): ReactNode {
  return (
    <label className={`flex min-w-0 flex-col gap-1 text-[13px] font-medium ${width}`}>
      {label}
      {children}
    </label>
  );
}

const TEXT_INPUT = {
  maxLength: MAX_LENGTH,
  autoComplete: 'off',
  autoCapitalize: 'off',
  spellCheck: false,
  className: 'field w-full font-normal',
};

interface Props {
  readonly subject: 'job' | 'queue' | 'new-queue';
  readonly pools: readonly string[];
}

export function SizeForm({ subject, pools }: Props): ReactNode {
  const [choice, choose] = useSizeChoice();
  const { p90, jobs, pool, as } = choice;
  const isNew = subject === 'new-queue';
  const poolNames = [...new Set([...pools, ...(pool ? [pool] : [])])];
  const submit = (fields: FormData): void =>
    choose(
      Object.fromEntries(
        Object.keys(CHOICE).map((name) => [name, String(fields.get(name) ?? '').trim() || null]),
      ),
    );
  return (
    <form
      key={JSON.stringify(choice)}
      action={submit}
      className="border-divider flex flex-wrap items-end gap-3 border-t px-4 py-3"
    >
      <Field label="Nine in ten start within" width="w-40">
        <input
          {...TEXT_INPUT}
          name="p90"
          required
          pattern="\s*(\d+[smhd])+\s*"
          title="A duration such as 15m or 1h30m"
          defaultValue={p90 ?? DEFAULT_TARGET}
        />
      </Field>
      {subject !== 'job' && (
        <Field label={isNew ? 'Jobs named' : 'Add jobs named'} width="max-w-md grow basis-56">
          <input
            {...TEXT_INPUT}
            name="jobs"
            placeholder="*-e2e-metal, periodic-lab-*"
            defaultValue={jobs ?? ''}
          />
        </Field>
      )}
      {subject !== 'job' && poolNames.length > 0 && (
        <Field label={isNew ? 'Jobs that lease' : 'Add jobs that lease'} width="w-48">
          <select name="pool" defaultValue={pool ?? ''} className="field w-full font-normal">
            <option value="">No pool</option>
            {poolNames.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      )}
      {isNew && (
        <Field label="Queue name" width="w-44">
          <input {...TEXT_INPUT} name="as" placeholder="acme-metal" defaultValue={as ?? ''} />
        </Field>
      )}
      <button className="button">Find the size</button>
    </form>
  );
}
