import { InputError } from '@/lib/domain/input-error';

/** The bearer token in a token file's text. An InputError gives the cause as a clause, and never the text. */
export function parseToken(text: string): string {
  const token = text.trim();
  if (token === '') throw new InputError('it is empty');
  if (!/^[!-~]+$/.test(token)) throw new InputError('it must hold one token and nothing else');
  return token;
}
