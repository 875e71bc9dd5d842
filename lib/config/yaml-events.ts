import { type Event, YAMLException, parseEvents } from 'js-yaml';
import { ConfigError } from './config-error';
import { MAX_DEPTH, MAX_ENTRIES, TOO_DEEP } from './limits';
import { UNRENDERED_HELM, YamlSource, looksLikeHelm } from './yaml-source';

const UNDER_INDENTED = 'deficient indentation';
/** Each repair parses the text again, so this bounds the characters parsed in all. */
const REPAIR_BUDGET = 40_000_000;
const PADDING = ' '.repeat(64);

export function checkEntryCount({ file, text }: YamlSource): void {
  if (text.length <= MAX_ENTRIES) return;
  const entry = /[,[{]|[-:?]\s|\n(?=\n)/g;
  for (let entries = 1; entry.test(text); entries++) {
    if (entries > MAX_ENTRIES) {
      throw new ConfigError(
        file,
        null,
        `it has more than the limit of ${MAX_ENTRIES} keys, list items and blank lines`,
      );
    }
  }
}

/**
 * Go lets a quoted string or a flow collection continue at any indentation, and js-yaml does not. Indenting
 * changes neither value nor line, so this indents up to the first line on which the value could end.
 */
function indentContinuation(source: YamlSource, offset: number): YamlSource | null {
  const { file, text, toFileLine } = source;
  const start = source.startOfLine(offset);
  const closer = text.slice(start).search(/["'\]}]/);
  if (closer < 0) return null;
  const lines = text.slice(start, start + closer).split('\n');
  if (lines.length * PADDING.length > REPAIR_BUDGET) return null;
  const indented = lines.map((line) => PADDING + line).join('\n');
  return new YamlSource(file, text.slice(0, start) + indented + text.slice(start + closer), toFileLine);
}

function describe(source: YamlSource, { reason, mark }: YAMLException): ConfigError {
  const offset = mark?.position ?? 0;
  if (reason.startsWith('nesting exceeded')) return source.errorAt(offset, `the YAML is ${TOO_DEEP}`);
  // A job's script may well mention Helm, but only a template starts a line with `{{`.
  if (/^ *\{\{/m.test(source.text) && looksLikeHelm(source.text))
    return new ConfigError(source.file, source.lineAt(offset), UNRENDERED_HELM);
  // The parser's messages about tags quote the file.
  const cause = /\btag\b/.test(reason) ? 'a malformed tag; quote a value that starts with "!"' : reason;
  const unclosed = 'a quote or bracket is not closed, or its lines are not indented';
  return source.errorAt(offset, `invalid YAML: ${reason === UNDER_INDENTED ? unclosed : cause}`);
}

/** Parses the syntax. The events' offsets point into the returned source. */
export function readEvents(original: YamlSource): { source: YamlSource; events: Event[] } {
  let source = original;
  let spent = 0;
  for (;;) {
    try {
      return { source, events: parseEvents(source.text, { maxDepth: MAX_DEPTH }) };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      spent += source.text.length;
      const repairable = error.reason === UNDER_INDENTED && spent < REPAIR_BUDGET;
      const repaired = repairable ? indentContinuation(source, error.mark?.position ?? 0) : null;
      if (!repaired) throw describe(source, error);
      source = repaired;
    }
  }
}
