import { type ReactNode, useId } from 'react';

interface Props {
  readonly title: string;
  /** This goes beside the title, and is often a count. */
  readonly note?: ReactNode;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export const CARD_CLASSES = 'bg-card border-divider rounded-lg border shadow-xs';

export function Card({ title, note, actions, children }: Props): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} tabIndex={-1} className={`${CARD_CLASSES} min-w-0 outline-none`}>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
        <h2 id={id} className="text-base font-semibold">
          {title}
        </h2>
        {note && <p className="text-muted">{note}</p>}
        {actions && <div className="ml-auto flex flex-wrap gap-1.5">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** A card's body when it has only a sentence to say. */
export function CardNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="border-divider text-muted border-t px-4 py-3">{children}</p>;
}

export function Stat({
  label,
  note,
  children,
}: {
  label: string;
  note?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="label">{label}</dt>
      <dd className="mt-0.5">
        <span className="text-lg leading-snug font-semibold">{children}</span>
        {note && <span className="text-muted block text-xs">{note}</span>}
      </dd>
    </div>
  );
}

export function PageTitle({
  title,
  badges,
  children,
}: {
  title: string;
  badges?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div>
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <h1 className="text-xl font-semibold sm:text-2xl">{title}</h1>
        {badges}
      </div>
      {children && (
        <div className="text-muted mt-1 flex flex-wrap items-center gap-x-4 gap-y-1">{children}</div>
      )}
    </div>
  );
}
