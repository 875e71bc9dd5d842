'use client';

import { Anchor } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConnection } from '../data/connection';
import type { PageStatus } from '../data/page-state';
import { Link } from '../ui/links';
import { useInstanceName } from './instance-name';
import { SearchBox } from './search-box';

const SECTIONS = [
  { label: 'Overview', href: '/', pattern: /^\/($|queues\/|limits\/)/ },
  { label: 'Waiting', href: '/waiting', pattern: /^\/waiting/ },
  { label: 'Running', href: '/running', pattern: /^\/running/ },
  { label: 'Clusters', href: '/clusters', pattern: /^\/clusters/ },
  { label: 'Reports', href: '/reports', pattern: /^\/reports/ },
  { label: 'Config', href: '/config', pattern: /^\/config/ },
];

const LIGHTS: Readonly<Record<PageStatus, { color: string; help: string }>> = {
  live: { color: 'bg-[#69f0ae]', help: 'This page updates by itself' },
  connecting: { color: 'bg-[#bdbdbd]', help: 'Connecting to Berth' },
  loading: { color: 'bg-[#ffca28]', help: 'Berth has no full view of the jobs yet' },
  stale: { color: 'bg-[#ff8a80]', help: 'Berth cannot refresh the jobs' },
  offline: { color: 'bg-[#ff8a80]', help: 'This page cannot get a new answer from Berth' },
  reconnecting: { color: 'bg-[#ffca28]', help: 'Live updates are lost, so this page asks every few seconds' },
  past: { color: 'bg-[#bdbdbd]', help: 'This page shows another time' },
  snapshot: { color: 'bg-[#bdbdbd]', help: 'The clock stands still' },
};

function StatusLight(): ReactNode {
  const { status } = useConnection();
  return (
    <span
      role="status"
      data-testid="liveness"
      title={LIGHTS[status].help}
      className="flex flex-row-reverse items-center gap-1.5 text-[13px] whitespace-nowrap md:w-24"
    >
      <span aria-hidden className={`size-2 shrink-0 rounded-full ${LIGHTS[status].color}`} />
      {status}
    </span>
  );
}

export function Header({ demo, label }: { demo: boolean; label: string }): ReactNode {
  const pathname = usePathname();
  const name = useInstanceName();
  return (
    <header className="site-header bg-(--header) text-white shadow">
      <div className="mx-auto flex max-w-[84rem] flex-wrap items-center gap-x-5 px-3 sm:px-6">
        <div className="flex min-w-0 items-center gap-3 py-2.5 max-md:flex-1">
          <Link href="/" className="flex shrink-0 items-center gap-2 text-lg font-semibold">
            <Anchor aria-hidden className="size-5" />
            Berth
          </Link>
          {(name ?? !demo) && (
            <span title={label} className="truncate border-l border-current/40 pl-3 lg:max-w-48">
              {name ?? label}
            </span>
          )}
          {demo && (
            <span
              title="A simulated Prow. Run berth --help to read your own."
              className="rounded border border-current/60 px-1.5 py-0.5 text-xs font-semibold whitespace-nowrap"
            >
              Demo<span className={name ? 'sr-only' : undefined}>: simulated Prow</span>
            </span>
          )}
        </div>
        <nav aria-label="Sections" className="flex self-stretch max-lg:order-3 max-lg:basis-full">
          {SECTIONS.map(({ label: section, href, pattern }) => (
            <Link
              key={href}
              href={href}
              aria-current={pattern.test(pathname) ? 'page' : undefined}
              className="flex items-center justify-center border-y-3 border-transparent py-2 font-medium sm:px-3 whitespace-nowrap max-sm:text-xs max-sm:tracking-tight -outline-offset-4 hover:bg-black/10 aria-[current]:border-b-current max-lg:flex-auto"
            >
              {section}
            </Link>
          ))}
        </nav>
        <div className="flex justify-end max-md:order-2 max-md:basis-full md:flex-1">
          <SearchBox />
        </div>
        <StatusLight />
      </div>
    </header>
  );
}
