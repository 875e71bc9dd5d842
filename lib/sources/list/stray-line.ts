import { InputError } from '@/lib/domain/input-error';

const IGNORED = /^(\s*(#.*)?$|---|%)/;
const POSSIBLE_START =
  /^\s*(\{|\[\s*([{\]]|$)|var\s|-(\s|$)|["']?(apiVersion|items|kind|metadata|spec|status)["']?\s*:)/;
const CERTAIN_START =
  /^(\[?\{\s*("|$)|\[\s*$|var\s+[\w$]+\s*=|items:\s*(\[.*)?$|(- )?(apiVersion|kind):|- metadata:)/;

/** What tools print beside a list. A line is described and never quoted, as it can name a job. */
const KNOWN_LINES: readonly (readonly [pattern: RegExp, description: string, fix: string])[] = [
  [
    /^HTTP\/[\d.]+ \d{3}/,
    'an HTTP status line ("HTTP/…")',
    "Save the list without the headers, which curl's -i adds",
  ],
  [/^warning:/i, 'a warning ("Warning: …")', "Save the list without kubectl's standard error"],
  [/^[IWEF]\d{4} \d\d:/, 'a log line from kubectl', "Save the list without kubectl's standard error"],
  [
    /^(error:|error from server|unable to connect)/i,
    'an error from kubectl',
    'Read that line, and save the list again once the command works',
  ],
];

/** The error for a file that cannot be read and whose text, of which `start` is the beginning, opens with a stray line. */
export function strayLineError(start: string): InputError | null {
  const lines = start.split(/\r?\n/);
  const first = lines.findIndex((line) => !IGNORED.test(line));
  const line = lines[first];
  if (line === undefined || POSSIBLE_START.test(line)) return null;

  const where = first === 0 ? 'its first line' : `its line ${first + 1}`;
  const [, description, fix] = KNOWN_LINES.find(([pattern]) => pattern.test(line)) ?? [];
  if (description) return new InputError(`${where} is ${description}, not part of a list. ${fix}`);
  const listStart = lines.findIndex((line) => CERTAIN_START.test(line));
  if (listStart === -1) return null;
  return new InputError(
    `${where} is not part of the list, which starts on line ${listStart + 1}. Remove what comes before it`,
  );
}
