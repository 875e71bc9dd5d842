import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export interface Column<Row> {
  readonly title: string;
  /** Takes the title's place on screen, as an axis does. */
  readonly heading?: ReactNode;
  readonly cell: (row: Row) => ReactNode;
  /** A Tailwind width. Columns without one share what is left. */
  readonly width?: string;
  readonly numeric?: boolean;
  /** On a phone a cell has its title before it. Each of these leaves the title out, and says where the cell goes. */
  readonly phone?: 'inline' | 'own-row' | 'right';
}

interface Props<Row> {
  readonly caption: string;
  readonly columns: readonly (Column<Row> | false)[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
  /** The key of a row to mark and scroll to. */
  readonly current?: string | null;
}

/** This waits for a frame, because the router first scrolls a new page to its top. */
function scrollToRow(row: HTMLElement | null): void {
  requestAnimationFrame(() => row?.scrollIntoView({ block: 'center' }));
}

export function DataTable<Row>({ caption, columns, rows, keyOf, current }: Props<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <table className="data-table">
      <caption className="sr-only">{caption}</caption>
      <thead>
        <tr className="bg-subtle border-divider border-t">
          {shown.map(({ title, heading, width, numeric }) => (
            <th key={title} scope="col" className={clsx('label', width, numeric && 'text-right')}>
              {heading ? <span className="sr-only">{title}</span> : title}
              {heading}
            </th>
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
