import type { ReactNode } from 'react';
import { Time } from './time';

/** A timestamp or a command-line flag that stands as a word of its own, and not within a name or URL. An example of a time stays as it must be typed. */
const SPECIAL_WORD =
  /(?<=^|\s)((?<!such as )\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ|--[a-z][a-z-]*)(?=[.,;:]?(?:\s|$))/;

/** Words from the server, which the terminal shares. A page shows their times as local, and never breaks a flag. */
export function Sentence({ children }: { children: ReactNode }): ReactNode {
  if (typeof children !== 'string') return children;
  return children.split(SPECIAL_WORD).map((part, index) => {
    if (index % 2 === 0) return part;
    if (!part.startsWith('--')) return Date.parse(part) ? <Time key={index} time={part} /> : part;
    return (
      <span key={index} className="whitespace-nowrap">
        {part}
      </span>
    );
  });
}
