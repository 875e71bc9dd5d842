import { printable } from '@/lib/domain/words';

// GitHub and Slack share only two ways to keep text as it is: code spans and bare URLs. Slack shows a backslash escape.

/** A word that neither of them reads as markup, a mention, an emoji or a link. */
const PLAIN_WORD = /^(?!GH-\d)([\p{L}\p{N}',/%=+–-]*|[\d:.]+)$/iu;

/** Slack cannot put a backtick in a code span, so it becomes an apostrophe. */
export const codeSpan = (text: string): string => `\`${printable(text).replaceAll('`', "'").trim() || ' '}\``;

/** Puts each word that could be read as markup, and each of `names`, in a code span. */
export function plainSentence(sentence: string, names: ReadonlySet<string | null> = new Set()): string {
  return printable(sentence).replace(/[^\s("](?:\S*[^\s.,;:?)"])?/g, (word) =>
    /^[.,;:?)]$/.test(word) || (PLAIN_WORD.test(word) && !names.has(word)) ? word : codeSpan(word),
  );
}

/** Percent-encodes the characters that could end an automatic link early or start markup within it. */
export function bareUrl(url: string): string {
  const { origin, pathname, search, hash } = new URL(url);
  const encode = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return origin + (pathname + search + hash).replace(/[()[\]*`@|\\]|[_.~!]$/g, encode);
}
