import { ConfigError } from './config-error';

const HELM_EXPRESSION = /\{\{[^{}\n]{0,200}(\.(Values|Release|Chart|Files)\b|\b(include|toYaml) )/;
/** Pasting from a web page or a chat leaves these behind. */
const PASTE_ARTIFACT_HINTS = [
  [/\u00a0/, ' (there is a no-break space here or just above)'],
  [/^```/m, ' (there is a Markdown code fence here or just above)'],
] as const;
const LONGEST_LINE = 1000;

export const UNRENDERED_HELM =
  'this is an unrendered Helm template; give Berth the output of `helm template`';

export const looksLikeHelm = (text: string): boolean => HELM_EXPRESSION.test(text);

/** The text of one YAML document, and where it lies in its file. */
export class YamlSource {
  private lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
    /** Turns a line of the text into a line of the file. */
    readonly toFileLine: (line: number) => number = (line) => line,
  ) {}

  lineAt(offset: number): number {
    return this.toFileLine(this.lineIndex(offset) + 1);
  }

  startOfLine(offset: number): number {
    return this.starts()[this.lineIndex(offset)] ?? 0;
  }

  /** Cut short on a long line, since a whole JSON file may be one. */
  restOfLine(offset: number): string {
    return this.text.slice(offset, offset + LONGEST_LINE).split('\n', 1)[0] ?? '';
  }

  errorAt(offset: number, reason: string): ConfigError {
    const start = this.startOfLine(offset);
    const line = this.restOfLine(start);
    // The parser often notices a mistake one line late.
    const nearby = `${this.restOfLine(this.startOfLine(start - 1))}\n${line}`;
    const hint = PASTE_ARTIFACT_HINTS.find(([pattern]) => pattern.test(nearby))?.[1] ?? '';
    return new ConfigError(
      this.file,
      this.lineAt(offset),
      looksLikeHelm(line) ? UNRENDERED_HELM : reason + hint,
    );
  }

  private lineIndex(offset: number): number {
    const starts = this.starts();
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low;
  }

  private starts(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0];
    for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) starts.push(at + 1);
    return (this.lineStarts = starts);
  }
}
