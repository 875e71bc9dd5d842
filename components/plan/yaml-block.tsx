import type { ReactNode } from 'react';
import { CopyButton } from '../ui/copy-button';

export function YamlBlock({ yaml }: { yaml: string }): ReactNode {
  return (
    <div className="bg-subtle flex items-start justify-between gap-2 rounded-md p-3">
      <pre className="min-w-0 text-xs leading-relaxed whitespace-pre-wrap">{yaml}</pre>
      <CopyButton text={() => yaml}>Copy YAML</CopyButton>
    </div>
  );
}
