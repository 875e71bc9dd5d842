import { SCALAR_STYLE, type ScalarEvent, getScalarValue } from 'js-yaml';
import type { Place } from '@/lib/domain/prow-config';
import { ConfigError } from './config-error';
import { type Scalar, resolvePlain, scalarToString } from './go-scalars';
import { UNRENDERED_HELM, type YamlSource, looksLikeHelm } from './yaml-source';

export interface Entry {
  readonly name: string;
  readonly key: YamlNode;
  readonly value: YamlNode;
}

const NONE: YamlNode[] = [];
const INT64_LIMIT = 2 ** 63;

/** V8 keeps a whole file in memory while one slice of it is in use, so strings that are kept are copied. */
export const copyString = (text: string): string => ` ${text}`.slice(1);

/**
 * A YAML value that knows its line, read as Go reads it into a struct: null or absent is the zero value, and
 * a wrong type throws a ConfigError that calls the value `what`.
 */
export class YamlNode {
  private pairs: Entry[] | undefined;

  constructor(
    readonly source: YamlSource,
    readonly kind: 'scalar' | 'mapping' | 'sequence',
    readonly offset: number,
    readonly event: ScalarEvent | null = null,
    /** A sequence's items, or a mapping's keys and values in turn. */
    readonly children: YamlNode[] = NONE,
  ) {}

  get place(): Place {
    return { file: this.source.file, line: this.source.lineAt(this.offset) };
  }

  get isNull(): boolean {
    return this.kind === 'scalar' && this.scalar() === null;
  }

  error(reason: string): ConfigError {
    return this.source.errorAt(this.offset, reason);
  }

  /** Null for a collection. */
  scalar(): Scalar {
    const { event, source } = this;
    if (!event) return null;
    const text = getScalarValue(source.text, event);
    const tag = event.tagStart < 0 ? null : source.text.slice(event.tagStart, event.tagEnd);
    const resolved = tag ? /^!!(int|float|bool|null)$/.test(tag) : event.style === SCALAR_STYLE.PLAIN;
    return resolved ? resolvePlain(text) : text;
  }

  string(what: string): string {
    if (this.kind !== 'scalar') throw this.mismatch(what, 'a string');
    const text = scalarToString(this.scalar());
    if (looksLikeHelm(text)) throw new ConfigError(this.source.file, this.place.line, UNRENDERED_HELM);
    return copyString(text);
  }

  integer(what: string): number {
    if (this.isNull) return 0;
    const value = this.scalar();
    const number = typeof value === 'bigint' || typeof value === 'number' ? Number(value) : NaN;
    if (!Number.isInteger(number)) throw this.mismatch(what, 'a whole number');
    if (Math.abs(number) > INT64_LIMIT) throw this.error(`${what} is too large`);
    return number === 0 ? 0 : number;
  }

  boolean(what: string): boolean {
    const value = this.isNull ? false : this.scalar();
    if (typeof value !== 'boolean') throw this.mismatch(what, 'true or false');
    return value;
  }

  items(what: string): readonly YamlNode[] {
    if (this.kind !== 'sequence' && !this.isNull) throw this.mismatch(what, 'a list');
    return this.children;
  }

  /** This node, checked to be a mapping or null. */
  mapping(what: string): this {
    if (this.kind !== 'mapping' && !this.isNull) throw this.mismatch(what, 'a map');
    return this;
  }

  /** The entries that count: of a repeated key, the last. */
  entries(what: string): Entry[] {
    return lastOfEach(this.mapping(what).allEntries());
  }

  /** Every entry in the order that Go applies them: repeats kept, and `<<` expanded where it stands. */
  allEntries(): readonly Entry[] {
    if (this.pairs) return this.pairs;
    const pairs: Entry[] = [];
    for (let index = 0; this.kind === 'mapping' && index < this.children.length; index += 2) {
      const [key, value] = [this.children[index] as YamlNode, this.children[index + 1] as YamlNode];
      const name = scalarToString(key.scalar());
      if (name !== '<<' || key.event?.style !== SCALAR_STYLE.PLAIN) pairs.push({ name, key, value });
      else for (const entry of value.merged()) pairs.push(entry);
    }
    return (this.pairs = pairs);
  }

  /** A struct's field, named in lower case and matched in any. A null node if it is absent. */
  field(name: string): YamlNode {
    const matches = this.allEntries().filter((entry) => isField(entry, name));
    if (matches.length <= 1) return matches[0]?.value ?? new YamlNode(this.source, 'scalar', this.offset);
    // Go decodes each spelling into the same field in sorted order, so maps add up.
    const values = lastOfEach(matches)
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map(({ value }) => value);
    const last = values.at(-1) as YamlNode;
    if (values.some(({ kind }) => kind !== 'mapping')) return last;
    const children = values.flatMap((value) => value.children);
    return new YamlNode(this.source, 'mapping', last.offset, null, children);
  }

  private merged(): readonly Entry[] {
    const maps = this.kind === 'sequence' ? this.children.toReversed() : [this];
    if (maps.some(({ kind }) => kind !== 'mapping')) throw this.mismatch('a merge key (<<)', 'a map');
    return maps.flatMap((map) => map.allEntries());
  }

  private mismatch(what: string, wanted: string): ConfigError {
    return this.error(`${what} must be ${wanted}, not ${this.describe()}`);
  }

  private describe(): string {
    if (this.kind !== 'scalar') return this.kind === 'mapping' ? 'a map' : 'a list';
    const value = this.scalar();
    if (value === null) return 'empty';
    if (typeof value === 'boolean') return 'a boolean';
    if (typeof value === 'string')
      return this.event?.style === SCALAR_STYLE.PLAIN ? 'text' : 'a quoted string';
    return Number.isInteger(Number(value)) ? 'a number' : 'a fraction';
  }
}

export const isField = ({ name }: Entry, field: string): boolean =>
  name.length === field.length && name.toLowerCase() === field;

const lastOfEach = (entries: readonly Entry[]): Entry[] => [
  ...new Map(entries.map((entry) => [entry.name, entry])).values(),
];
