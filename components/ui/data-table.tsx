import { clsx } from 'clsx';
import { ArrowDown, ArrowUp, ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';

export interface Column<Row> {
  readonly title: string;
  /** Takes the title's place on screen, as an axis does. */
  readonly heading?: ReactNode;
  readonly cell: (row: Row) => ReactNode;
  /** A Tailwind width. Columns without one share what is left. */
  readonly width?: string;
  readonly numeric?: boolean;
  /** The header's tooltip. */
  readonly help?: string;
  /** The API's key for sorting by this column, and the direction that the key gives without a leading `-`. */
  readonly sort?: { readonly key: string; readonly direction: 'ascending' | 'descending' };
  /**
   * On a phone a cell has its title before it. Each of these leaves the title out, and says where the cell goes.
   * A heading and a badge fill one row together.
   */
  readonly phone?: 'inline' | 'own-row' | 'heading' | 'badge' | 'right';
}

interface Sorting {
  /** The order in force, as the API takes it. */
  readonly order: string | null;
  readonly onSort: (order: string) => void;
}

interface Props<Row> {
  readonly caption: string;
  readonly columns: readonly (Column<Row> | false)[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
  /** The key of a row to mark and scroll to. */
  readonly current?: string | null;
  readonly sorting?: Sorting;
}

/** This waits for a frame, because the router first scrolls a new page to its top. */
function scrollToRow(row: HTMLElement | null): void {
  requestAnimationFrame(() => row?.scrollIntoView({ block: 'center' }));
}

const OPPOSITE = { ascending: 'descending', descending: 'ascending' } as const;
const ARROWS = { ascending: ArrowUp, descending: ArrowDown };

function HeaderCell<Row>({ column, sorting }: { column: Column<Row>; sorting?: Sorting }): ReactNode {
  const { title, heading, width, numeric, help, sort } = column;
  const shared = { scope: 'col', title: help, className: clsx('label', width, numeric && 'text-right') };
  if (!sort || !sorting) {
    return (
      <th {...shared}>
        {heading ? <span className="sr-only">{title}</span> : title}
        {heading}
      </th>
    );
  }
  const forwards = sorting.order === sort.key;
  const backwards = sorting.order === `-${sort.key}`;
  const direction = forwards ? sort.direction : backwards ? OPPOSITE[sort.direction] : undefined;
  const Arrow = direction ? ARROWS[direction] : ChevronsUpDown;
  return (
    <th {...shared} aria-sort={direction}>
      <button
        type="button"
        className={clsx(
          'hover:text-link -my-1 inline-flex min-h-6 items-center gap-0.5 whitespace-nowrap uppercase',
          numeric && 'lg:-mr-3.5',
          direction && 'text-link',
        )}
        onClick={() => sorting.onSort(forwards ? `-${sort.key}` : sort.key)}
      >
        {title}
        <Arrow aria-hidden className={clsx('size-3', !direction && 'opacity-50')} />
      </button>
    </th>
  );
}

export function DataTable<Row>({ caption, columns, rows, keyOf, current, sorting }: Props<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <table className="data-table">
      <caption className="sr-only">{caption}</caption>
      <thead>
        <tr className="bg-subtle border-divider border-t">
          {shown.map((column) => (
            <HeaderCell key={column.title} column={column} sorting={sorting} />
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)} {...(keyOf(row) === current && { 'aria-current': true, ref: scrollToRow })}>
            {shown.map(({ title, cell, numeric, phone }) => (
              <td
                key={title}
                data-label={phone ? undefined : title}
                className={clsx(
                  numeric && 'lg:text-right',
                  phone === 'own-row' && 'basis-full',
                  phone === 'heading' && 'basis-[calc(100%-7.5rem)]',
                  phone === 'badge' && 'basis-26 max-lg:text-right',
                  phone === 'right' && 'ml-auto self-end',
                )}
              >
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Fills a cell that has no value. On a phone the cell is left out. */
export function EmptyCell(): ReactNode {
  return <span className="empty-cell text-muted">–</span>;
}
