'use client';

import { ExternalLink as ExternalIcon } from 'lucide-react';
import NextLink from 'next/link';
import { useRouter, useSearchParams } from 'next/navigation';
import { type ComponentProps, Fragment, type ReactNode } from 'react';
import { placeName } from '@/lib/api/format';
import { webUrl, withQuery } from '@/lib/api/paths';
import type { Place } from '@/lib/api/rows';
import { useNavigationGuard } from '../data/navigation-guard';

/** A link within Berth that keeps the time being viewed. It does not prefetch, as a table has hundreds of links. */
export function Link({
  href,
  className = 'link',
  keepTime = true,
  ...rest
}: ComponentProps<'a'> & { href: string; scroll?: boolean; keepTime?: boolean }): ReactNode {
  const router = useRouter();
  const guard = useNavigationGuard();
  const at = useSearchParams().get('at');
  const target = keepTime ? withQuery(href, { at }) : href;
  return (
    <NextLink
      {...rest}
      href={target}
      prefetch={false}
      className={className}
      onNavigate={(event) => guard(event, () => router.push(target))}
    />
  );
}

interface ExternalProps {
  readonly href: string | null | undefined;
  readonly className?: string;
  readonly children: ReactNode;
}

/** Renders nothing unless the address is http(s). */
export function ExternalLink({ href, className = 'link', children }: ExternalProps): ReactNode {
  const url = webUrl(href);
  if (!url) return null;
  return (
    <a href={url} rel="noreferrer" className={className}>
      {children}
      <ExternalIcon aria-hidden className="ml-1 inline size-3 shrink-0 align-[-1px] in-[.button]:ml-0" />
    </a>
  );
}

export function PlaceLink({ place }: { place: Place }): ReactNode {
  // A long path wraps after a slash, not at its first hyphen.
  const text = placeName(place)
    .split(/(?<=\/)/)
    .map((part, index) => (
      <Fragment key={`${index} ${part}`}>
        {part}
        <wbr />
      </Fragment>
    ));
  return (
    <code className="text-xs">{place.url ? <ExternalLink href={place.url}>{text}</ExternalLink> : text}</code>
  );
}
