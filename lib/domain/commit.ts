/** The commit that Prow's config updater wrote beside the config, or null if the text is anything else. */
export const commitIn = (text: string | null | undefined): string | null =>
  /^["']?([0-9a-f]{7,64})["']?$/i.exec(text?.trim() ?? '')?.[1]?.toLowerCase() ?? null;
