/** A usage error repeats what was typed, and a database's URL may have been typed in the wrong place. */
export const withoutPasswords = (text: string): string =>
  text.replace(/(postgres(?:ql)?:\/\/)\S*@/gi, '$1…@').replace(/(password=)[^\s&'"]+/gi, '$1…');
