import { InputError } from '@/lib/domain/input-error';
import { LIMITS, itemTooLarge, tooDeep } from './limits';
import type { Sink, Splitter } from './splitter';

const QUOTE = 0x22;
const COMMA = 0x2c;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

const OUTSIDE_LIST = -1;
const ITEMS_KEY = /[{,]\s*"items"\s*:\s*\[$/;
const ITEMS_KEY_BYTES = 64;
/** An element up to its first inner object, such as `{"kind":"ProwJob","metadata":{`. */
const OPENING = /^\s{0,50}\{[^{]{1,200}\{/;
const BLANK = /^[ \t\r\n]*$/;

/** Text that arrives in parts, up to the limit on one entry. It starts empty, since an import reads many small files. */
class EntryBuffer {
  private bytes = Buffer.alloc(0);
  private length = 0;

  add(chunk: Buffer, start: number, end: number): void {
    const needed = this.length + end - start;
    if (needed > LIMITS.itemBytes) throw itemTooLarge();
    if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * needed);
    this.length += chunk.copy(this.bytes, this.length, start, end);
  }

  tail(length: number): string {
    return this.bytes.toString('latin1', Math.max(0, this.length - length), this.length);
  }

  take(): string {
    const text = this.bytes.toString('utf8', 0, this.length);
    this.length = 0;
    return text;
  }
}

/**
 * Finds the bounds of each list element, and leaves all parsing and checking to JSON.parse. What surrounds
 * the elements, the envelope, is parsed when its document closes. Documents may follow one another.
 */
export class JsonSplitter implements Splitter {
  private readonly envelope = new EntryBuffer();
  private readonly element = new EntryBuffer();
  private depth = 0;
  /** The depth of the commas between elements. */
  private listDepth = OUTSIDE_LIST;
  private elements = 0;
  private inString = false;
  private escaped = false;
  /** A comma and the opening of the last element that was scanned. The next ones mostly begin in the same way. */
  private separator: Buffer | null = null;

  constructor(private readonly sink: Sink) {}

  write(chunk: Buffer): void {
    let start = 0;
    let guessed = false;
    for (let at = this.nextBoundary(chunk, 0); at < chunk.length; at = this.nextBoundary(chunk, at + 1)) {
      if (this.listDepth === OUTSIDE_LIST) {
        this.envelope.add(chunk, start, at + 1);
        this.afterEnvelopeBracket(chunk[at]);
      } else {
        this.element.add(chunk, start, at);
        this.endElement(chunk[at] !== COMMA);
        if (chunk[at] !== COMMA) {
          this.envelope.add(chunk, at, at + 1);
          this.afterEnvelopeBracket(chunk[at]);
        } else if (!guessed) {
          // Once for each chunk, so that guesses which fail cost little.
          guessed = true;
          at = this.takeAlike(chunk, at);
        }
      }
      start = at + 1;
    }
    (this.listDepth === OUTSIDE_LIST ? this.envelope : this.element).add(chunk, start, chunk.length);
  }

  end(): void {
    if (this.depth > 0) throw new InputError('it is truncated: the JSON ends early');
    // Deck ends `var x = {…}` with a semicolon.
    if (!BLANK.test(this.envelope.take().replace(';', ''))) {
      throw new InputError('it is not valid JSON: other text follows the list');
    }
  }

  /**
   * Takes the elements after a comma without scanning them, and gives the last comma reached. Each is guessed to end
   * at the next separator. Text that stops inside an element never parses, so a guess that parses was right.
   * Such an element's depth goes unchecked, which is safe as its size is bounded and JSON.parse does not recurse.
   */
  private takeAlike(chunk: Buffer, firstComma: number): number {
    const { separator } = this;
    if (!separator) return firstComma;
    for (let comma = firstComma; ;) {
      const next = chunk.indexOf(separator, comma + 1);
      if (next < 0 || next - comma > LIMITS.itemBytes) return comma;
      const element = tryToParse(chunk.toString('utf8', comma + 1, next));
      if (element === undefined) return comma;
      this.elements++;
      this.sink.item(element);
      comma = next;
    }
  }

  /** Skips to the end of an element or, in the envelope, to the next bracket. */
  private nextBoundary(chunk: Buffer, from: number): number {
    const { length } = chunk;
    const { listDepth } = this;
    const floor = listDepth === OUTSIDE_LIST ? LIMITS.depth + 1 : listDepth;
    let { depth } = this;
    let at = this.inString ? this.skipString(chunk, from) : from;
    while (at < length) {
      const byte = chunk[at];
      if (byte === QUOTE) {
        at = this.skipString(chunk, at + 1);
        continue;
      }
      if (byte === COMMA) {
        if (depth === listDepth) break;
      } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (++depth > LIMITS.depth) throw tooDeep();
        if (depth < floor) break;
      } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth < floor) {
        break;
      }
      at++;
    }
    this.depth = depth;
    return at;
  }

  /** The index after the closing quote, or the chunk's length if the string goes on. */
  private skipString(chunk: Buffer, from: number): number {
    const { length } = chunk;
    let at = this.escaped ? from + 1 : from;
    while (at < length) {
      const byte = chunk[at++];
      if (byte === QUOTE) {
        this.inString = this.escaped = false;
        return at;
      }
      if (byte === BACKSLASH) at++;
    }
    this.inString = true;
    this.escaped = at > length;
    return length;
  }

  private afterEnvelopeBracket(bracket: number | undefined): void {
    if (this.depth <= 0) {
      this.sink.document(parse(this.envelope.take(), 'outside its items'));
    } else if (bracket === OPEN_ARRAY && this.opensList()) {
      this.listDepth = this.depth;
      this.elements = 0;
    }
  }

  private opensList(): boolean {
    return this.depth === 1 || (this.depth === 2 && ITEMS_KEY.test(this.envelope.tail(ITEMS_KEY_BYTES)));
  }

  private endElement(isLast: boolean): void {
    const text = this.element.take();
    if (isLast) this.listDepth = OUTSIDE_LIST;
    if (isLast && this.elements === 0 && BLANK.test(text)) return;
    this.elements++;
    const opening = OPENING.exec(text);
    this.separator = opening && Buffer.from(`,${opening[0]}`);
    this.sink.item(parse(text, `in item ${this.elements}`));
  }
}

function parse(text: string, where: string): unknown {
  const value = tryToParse(text);
  // The parser's own message quotes the text, which may be a hidden job's.
  if (value === undefined) throw new InputError(`it is not valid JSON ${where}`);
  return value;
}

function tryToParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
