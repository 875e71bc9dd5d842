import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';

/** This keeps a stray paste far below the limit on a request's length. */
const MAX_LENGTH = 200;

interface Props {
  readonly label: string;
  readonly placeholder: string;
  readonly value: string | null;
  readonly onChange: (text: string) => void;
  readonly className: string;
}

export function FilterBox({ label, placeholder, value, onChange, className }: Props): ReactNode {
  return (
    <div className={`relative flex min-w-0 items-center ${className}`}>
      <ListFilter aria-hidden className="text-muted pointer-events-none absolute left-2.5 size-3.5" />
      <input
        value={value ?? ''}
        onChange={({ target }) => onChange(target.value)}
        maxLength={MAX_LENGTH}
        aria-label={label}
        placeholder={placeholder}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        className="field w-full pl-8"
      />
    </div>
  );
}
