'use client';

import { useCombobox } from 'downshift';
import { Search } from 'lucide-react';
import { useRouter, useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { BASE_PATH, withQuery } from '@/lib/api/paths';
import { count } from '@/lib/domain/words';
import { useNavigationGuard } from '../data/navigation-guard';
import { CARD_CLASSES } from '../ui/card';
import { type Suggestion, useSuggestions } from './use-suggestions';

const LABEL = 'Find a job, pull request or queue';

const KIND_LABELS: Readonly<Record<Suggestion['kind'], string>> = {
  queue: 'Queue',
  limit: 'Job limit',
  pull: 'Pull request',
  job: 'Job',
  repo: 'Repository',
  author: 'Author',
};

/** This is a plain form, so it works before scripts load. Enter searches for the text unless a suggestion is marked. */
export function SearchBox(): ReactNode {
  const search = useSearchParams();
  const at = search.get('at');
  const router = useRouter();
  const guard = useNavigationGuard();
  const input = useRef<HTMLInputElement>(null);
  // The field keeps its own text, so that what was typed before scripts loaded is not lost.
  const [typed, setTyped] = useState('');
  const items = useSuggestions(typed, at);

  const openSuggestion = ({ path }: Suggestion): void => {
    const navigate = (): void => router.push(withQuery(path, { at }));
    const event = new Event('navigate', { cancelable: true });
    guard(event, navigate);
    if (!event.defaultPrevented) navigate();
    input.current?.form?.reset();
    setTyped('');
  };
  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items: [...items],
    inputValue: typed,
    selectedItem: null,
    itemToString: (item) => item?.label ?? '',
    // Leaving the field must not open the suggestion that happens to be marked.
    onSelectedItemChange: ({ type, selectedItem }) =>
      type !== useCombobox.stateChangeTypes.InputBlur && selectedItem && openSuggestion(selectedItem),
  });
  const expanded = isOpen && items.length > 0;

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      const typing =
        event.target instanceof Element && event.target.matches('input:not([type=range]), textarea, select');
      if (event.key !== '/' || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    };
    document.addEventListener('keydown', focusOnSlash);
    return () => document.removeEventListener('keydown', focusOnSlash);
  }, []);

  // eslint-disable-next-line react-hooks/refs -- Downshift only merges this ref with its own.
  const inputProps = getInputProps({
    ref: input,
    'aria-label': LABEL,
    'aria-expanded': expanded,
    onChange: ({ currentTarget }) => setTyped(currentTarget.value),
    onKeyDown: (event) => {
      // Downshift would swallow Enter, and move through the list on Home and End.
      const isForField =
        ['Home', 'End'].includes(event.key) ||
        (event.key === 'Enter' && !(expanded && items[highlightedIndex]));
      if (isForField) Object.assign(event.nativeEvent, { preventDownshiftDefault: true });
    },
  });
  return (
    <form
      role="search"
      action={`${BASE_PATH}/go`}
      onSubmit={(event) => guard(event, () => input.current?.form?.submit())}
      className="text-muted relative flex w-full items-center md:max-w-96"
    >
      <Search aria-hidden className="pointer-events-none absolute left-2.5 size-4" />
      <input
        key={search.get('q')}
        {...inputProps}
        value={undefined}
        type="search"
        name="q"
        required
        defaultValue={search.get('q') ?? ''}
        aria-keyshortcuts="/"
        placeholder="Pull request, job, queue or Deck link"
        autoCapitalize="off"
        spellCheck={false}
        className="bg-card text-foreground placeholder:text-muted peer h-8.5 w-full rounded-md pr-2 pl-8 text-ellipsis outline-white! md:placeholder-shown:pr-8"
      />
      <kbd
        aria-hidden
        className="border-divider pointer-events-none absolute right-2 hidden rounded border px-1.5 text-xs md:peer-placeholder-shown:block"
      >
        /
      </kbd>
      <ul
        {...getMenuProps({ 'aria-label': 'Suggestions' })}
        hidden={!expanded}
        className={`${CARD_CLASSES} absolute top-full right-0 z-30 mt-1.5 w-full py-1 shadow-xl! md:w-xl`}
      >
        {expanded &&
          items.map((item, index) => (
            <li
              key={item.path}
              {...getItemProps({ item, index, 'aria-selected': index === highlightedIndex })}
              className="aria-selected:bg-link/10 flex cursor-pointer items-baseline gap-3 px-3 py-1.5"
            >
              <span className="w-19 shrink-0 text-xs">{KIND_LABELS[item.kind]}</span>{' '}
              <span className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-3">
                <span className="text-foreground font-medium">{item.label}</span>{' '}
                <span className="truncate text-xs">{item.detail}</span>
              </span>
            </li>
          ))}
      </ul>
      <span aria-live="polite" className="sr-only">
        {expanded && count(items.length, 'suggestion')}
      </span>
      {at && <input type="hidden" name="at" value={at} />}
    </form>
  );
}
