'use client';

import { TriangleAlert } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { IgnoredParameter } from '../data/api-result';
import { Banner } from '../ui/banner';

export function IgnoredParameterBanner({
  parameter: { name, value, message },
}: {
  parameter: IgnoredParameter;
}): ReactNode {
  const [, setValue] = useQueryState(name);
  const title = (
    <>
      <code>
        {name}={value}
      </code>{' '}
      in the address is ignored.
    </>
  );
  const remove = (
    <button type="button" className="button" onClick={() => void setValue(null)}>
      Remove it
    </button>
  );
  return (
    <Banner color="status-warning" icon={TriangleAlert} role="alert" title={title} actions={remove}>
      {message}
    </Banner>
  );
}
