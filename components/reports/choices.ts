import { parseAsString, useQueryStates } from 'nuqs';

const PARSERS = { since: parseAsString, until: parseAsString, by: parseAsString, queue: parseAsString };

type Choices = Readonly<Record<keyof typeof PARSERS, string | null>>;

/** The report's period, grouping and queue, which are in the URL. A new choice goes back to the first page. */
export function useChoices(): Choices & { readonly choose: (choices: Partial<Choices>) => void } {
  const [values, setValues] = useQueryStates({ ...PARSERS, offset: parseAsString });
  return { ...values, choose: (choices) => void setValues({ ...choices, offset: null }) };
}
