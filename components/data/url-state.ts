import { type Options, debounce, parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import { FILTERS, type FilterName } from '@/lib/api/parameters';
import { toTimestamp } from '@/lib/domain/time';
import { usePageState } from './page-state';

// Controls keep no state of their own. They read and write the URL, so Back, reload and a shared link all agree.

/** For a control that is typed in or dragged. It answers at once, and the URL gets one entry when it rests. */
export const DEBOUNCED: Options = { limitUrlUpdates: debounce(250) };

/**
 * Makes a change and goes back to the first page, in one entry of the browser's history. Each parameter is debounced by
 * a timer of its own, which could make several entries, so a change that leaves a page is made at once.
 */
function toFirstPage(
  change: object,
  firstPage: object,
  isPaged: boolean,
  options?: Options,
): [object, Options?] {
  return isPaged ? [{ ...change, ...firstPage }] : [change, options];
}

const PAGING = { offset: parseAsInteger.withDefault(0), focus: parseAsString };
const FIRST_PAGE = { offset: null, focus: null };

const FILTER_PARSERS = Object.fromEntries(FILTERS.map((name) => [name, parseAsString])) as Record<
  FilterName,
  typeof parseAsString
>;

interface FilterState {
  readonly values: Readonly<Record<FilterName, string | null>>;
  /** The filters that have a value, less any that the API refused. */
  readonly active: readonly FilterName[];
  readonly set: (name: FilterName, value: string | null, options?: Options) => void;
  readonly clear: () => void;
}

/** A job list's filters. A change goes back to the first page. */
export function useFilters(): FilterState {
  const [values, setValues] = useQueryStates({ ...FILTER_PARSERS, ...PAGING });
  const { ignored } = usePageState();
  return {
    values,
    active: FILTERS.filter((name) => values[name] && !ignored.some((parameter) => parameter.name === name)),
    set: (name, value, options) =>
      void setValues(
        ...toFirstPage(
          { [name]: value || null },
          FIRST_PAGE,
          Boolean(values.offset || values.focus),
          options,
        ),
      ),
    clear: () => void setValues(null),
  };
}

/** A job list's paging. `focus` is the id of a job to show, whichever page it is on. */
export function usePaging(): { focus: string | null; moveTo: (offset: number) => void } {
  const [{ focus }, setPaging] = useQueryStates(PAGING);
  return { focus, moveTo: (offset) => void setPaging({ offset, focus: null }) };
}

/** A job list's order, which is null for the list's own. A change goes back to the first page. */
export function useJobSort(): { sort: string | null; sortBy: (sort: string | null) => void } {
  const [{ sort }, setValues] = useQueryStates({ sort: parseAsString, ...PAGING });
  return { sort, sortBy: (next) => void setValues({ sort: next, ...FIRST_PAGE }) };
}

const LINE_PARSERS = { line: parseAsString, kind: parseAsString, show: parseAsString, order: parseAsString };

type LineChoices = Readonly<Record<keyof typeof LINE_PARSERS, string | null>>;

interface LineListState extends LineChoices {
  readonly choose: (choices: Partial<LineChoices>, options?: Options) => void;
  readonly moveTo: (offset: number) => void;
}

/** The filters, order and page of the overview's lines. A new choice goes back to the first page. */
export function useLineList(): LineListState {
  const [values, setValues] = useQueryStates({ ...LINE_PARSERS, linesOffset: PAGING.offset });
  return {
    ...values,
    choose: (choices, options) =>
      void setValues(...toFirstPage(choices, { linesOffset: null }, values.linesOffset !== 0, options)),
    moveTo: (linesOffset) => void setValues({ linesOffset }),
  };
}

/** The time that the page is rewound to. Rewinding to null goes back to the present. */
export function useRewind(): { at: string | null; rewindTo: (time: number | null) => void } {
  const [{ at }, setTime] = useQueryStates({
    at: parseAsString,
    offset: PAGING.offset,
    linesOffset: PAGING.offset,
  });
  return {
    at,
    rewindTo: (time) =>
      void setTime({ at: time === null ? null : toTimestamp(time), offset: null, linesOffset: null }),
  };
}
