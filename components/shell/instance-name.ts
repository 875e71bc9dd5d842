import { createContext, useContext } from 'react';

/** What `--name` calls this Prow. The layout gives it, so that a page with no answer has it too. */
export const InstanceNameContext = createContext<string | null>(null);

export const useInstanceName = (): string | null => useContext(InstanceNameContext);
