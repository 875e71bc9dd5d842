'use client';

import { Search } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect, useRef } from 'react';
import { BASE_PATH } from '@/lib/api/paths';
import { useNavigationGuard } from '../data/navigation-guard';

/** This is a plain form, so it works before scripts load. */
export function SearchBox(): ReactNode {
  const search = useSearchParams();
  const at = search.get('at');
  const guard = useNavigationGuard();
  const input = useRef<HTMLInputElement>(null);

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
        ref={input}
        type="search"
        name="q"
        required
        defaultValue={search.get('q') ?? ''}
        aria-label="Find a job, pull request or queue"
        aria-keyshortcuts="/"
        placeholder="Job, pull request or Deck link"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        className="bg-card text-foreground placeholder:text-muted peer h-8.5 w-full rounded-md pr-2 pl-8 outline-white!"
      />
      <kbd
        aria-hidden
        className="border-divider pointer-events-none absolute right-2 hidden rounded border px-1.5 text-xs md:peer-placeholder-shown:block"
      >
        /
      </kbd>
      {at && <input type="hidden" name="at" value={at} />}
    </form>
  );
}
