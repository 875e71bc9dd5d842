'use client';

import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Facet, WaitingList } from '@/lib/api/answers';
import type { FilterName } from '@/lib/api/parameters';
import { capitalised } from '@/lib/domain/words';
import { DEBOUNCED, useFilters } from '../data/url-state';
import { FilterBox } from '../ui/filter-box';

const PICKERS = ['queue', 'repo', 'type', 'author', 'cluster'] as const;

const labelOf = (name: FilterName): string => (name === 'repo' ? 'repository' : name);

function Picker({ name, facet }: { name: FilterName; facet: Facet }): ReactNode {
  const { values, set } = useFilters();
  const chosen = values[name] ?? '';
  return (
    <select
      value={chosen}
      onChange={({ target }) => set(name, target.value)}
      aria-label={`Filter by ${labelOf(name)}`}
      className={clsx('field w-32 grow truncate', chosen && 'border-link text-link font-medium')}
    >
      <option value="">Any {labelOf(name)}</option>
      {/* The URL may hold a value that no job has, or one that is written in another case. */}
      {chosen && !facet.some(({ value }) => value === chosen) && <option value={chosen}>{chosen}</option>}
      {facet.map(({ value, jobs }) => (
        <option key={value} value={value}>
          {value} ({jobs.toLocaleString('en-US')})
        </option>
      ))}
    </select>
  );
}

function Chip({ name }: { name: FilterName }): ReactNode {
  const { values, set } = useFilters();
  return (
    <button
      type="button"
      className="button border-link text-link bg-link/8 max-w-full"
      onClick={() => set(name, null)}
    >
      <span className="sr-only">Remove filter </span>
      <span className="font-normal">{capitalised(labelOf(name))}:</span>{' '}
      <span className="truncate">{values[name]}</span>
      <X aria-hidden className="size-3.5 shrink-0" />
    </button>
  );
}

/** A text box, a picker for each facet, and a chip for each other filter in the URL. */
export function FilterBar({ facets }: { facets?: WaitingList['facets'] }): ReactNode {
  const { values, active, set, clear } = useFilters();
  const chips = active.filter((name) => name !== 'find' && !(facets && name in facets));
  return (
    <div role="group" aria-label="Filters" className="flex flex-wrap gap-1.5 px-4 pb-3">
      <FilterBox
        label="Filter jobs"
        placeholder="Job, repository, author or #12"
        value={values.find}
        onChange={(text) => set('find', text, DEBOUNCED)}
        className="grow-3 basis-full lg:basis-64"
      />
      {facets && PICKERS.map((name) => <Picker key={name} name={name} facet={facets[name]} />)}
      {chips.map((name) => (
        <Chip key={name} name={name} />
      ))}
      <button
        type="button"
        className="button"
        aria-disabled={active.length === 0}
        onClick={() => active.length > 0 && clear()}
      >
        Clear filters
      </button>
    </div>
  );
}
