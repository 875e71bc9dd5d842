// Runs inside Deck's pages. It only adds links, and asks nothing of Berth.

const LINK_CLASS = 'berth-link';
const JOB_YAML_LINK = 'a[href*="prowjob?prowjob="]';
/** Deck's "Job" column, counted from the end: the job, its start and its duration. */
const JOB_CELL = ':scope > td:nth-last-child(3)';

function addLink(parent: Element, text: string, href: string): HTMLAnchorElement | null {
  if (parent.querySelector(`.${LINK_CLASS}`)) return null;
  const link = Object.assign(document.createElement('a'), { className: LINK_CLASS, textContent: text, href });
  parent.append(link);
  return link;
}

const jobPage = (berth: URL, name: string): string => new URL(`jobs/${encodeURIComponent(name)}`, berth).href;

function linkWaitingRows(berth: URL, table: Element): void {
  for (const icon of table.querySelectorAll('.state.triggered, .state.scheduling')) {
    const row = icon.closest('tr');
    const yaml = row?.querySelector<HTMLAnchorElement>(JOB_YAML_LINK);
    const name = yaml && new URL(yaml.href).searchParams.get('prowjob');
    const cell = row?.querySelector(JOB_CELL);
    if (!name || !cell) continue;
    const link = addLink(cell, 'Why waiting?', jobPage(berth, name));
    if (link) link.style.cssText = 'margin-left: 1em; white-space: nowrap';
  }
}

function linkFrontPage(berth: URL): void {
  const table = document.querySelector('table#builds');
  if (!table) return;
  linkWaitingRows(berth, table);
  // Deck draws its rows after load, and again at every change of filter.
  new MutationObserver(() => linkWaitingRows(berth, table)).observe(table, {
    childList: true,
    subtree: true,
  });
}

function linkSpyglass(berth: URL): void {
  // The name is empty when Deck no longer has the ProwJob.
  const { prowJobName } = window as { prowJobName?: unknown };
  if (typeof prowJobName !== 'string' || prowJobName === '') return;
  const card = document.querySelector('#links-card') ?? addLinksCard();
  if (card) addLink(card, 'Queue', jobPage(berth, prowJobName));
}

function addLinksCard(): Element | null {
  const card = document.createElement('div');
  Object.assign(card, { id: 'links-card', className: 'mdl-card mdl-shadow--2dp lens-card' });
  return document.querySelector('#lens-container')?.insertAdjacentElement('afterbegin', card) ?? null;
}

function linkDrawer(berth: URL): void {
  const drawer = document.querySelector('nav.mdl-navigation');
  if (drawer) addLink(drawer, 'Job Queues', berth.href)?.classList.add('mdl-navigation__link');
}

function extendDeck(script: HTMLScriptElement): void {
  const berth = new URL('.', script.src);
  const addLinks = (): void => [linkDrawer, linkFrontPage, linkSpyglass].forEach((link) => link(berth));
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', addLinks);
  else addLinks();
}

// The address of this script is how it finds Berth, so it does nothing when it is pasted into another script.
const script = document.currentScript;
if (script instanceof HTMLScriptElement && /\/deck-extension\.js([?#]|$)/.test(script.src))
  extendDeck(script);

export {};
