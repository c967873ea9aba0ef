// Keeps a reader's place: how far the page is scrolled, and what has the focus.

/** @typedef {{scroll: number, name: string, nth: number}} Place The focused element is the nth of its name. */

const SAVE_PAUSE_MS = 200;
/** A page counts as whole once nothing in it has been loading for so many frames. One answer often starts the next request. */
const QUIET_FRAMES = 5;

let saveTimer = 0;
/** Set while a place is being restored. @type {AbortController | null} */
let restoring = null;

/** @param {Element} element */
const nameOf = (element) => `${element.tagName} ${element.getAttribute("aria-label") ?? element.getAttribute("href") ?? element.textContent?.slice(0, 100)}`;

/** @param {string} name */
const named = (name) => [...document.querySelectorAll(name.split(" ")[0])].filter((element) => nameOf(element) === name);

/** @param {Element | null | undefined} element */
function focus(element) {
  if (!(element instanceof HTMLElement)) return;
  if (element.matches("h1, h2")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** Notes the place in the browser's history, for Back, Forward and Reload. */
export function savePlace() {
  clearTimeout(saveTimer);
  restoring?.abort();
  const element = document.activeElement ?? document.body;
  const name = element === document.body ? "H1" : nameOf(element);
  history.replaceState({ scroll: scrollY, name, nth: named(name).indexOf(element) }, "");
}

/** Holds the page at a place while its parts load, unless the reader moves first. @param {Place} place */
function restore(place) {
  clearTimeout(saveTimer);
  restoring?.abort();
  const controller = (restoring = new AbortController());
  controller.signal.onabort = () => (restoring = null);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => controller.abort(), { signal: controller.signal });
  const step = (/** @type {number} */ quiet) => requestAnimationFrame(() => {
    if (controller.signal.aborted) return;
    scrollTo(0, place.scroll);
    if (quiet < QUIET_FRAMES) return step(document.querySelector("[aria-busy=true]") || !document.querySelector("main") ? 0 : quiet + 1);
    focus(named(place.name)[place.nth] ?? document.querySelector("h1"));
    controller.abort();
  });
  step(0);
}

/** Starts a page at its heading, unless the reader is coming back to it. */
export function startAtTheTop() {
  if (restoring) return;
  scrollTo(0, 0);
  focus(document.querySelector("h1"));
}

/** Starts a list's next page at its heading. @param {Element} panel */
export function startAt(panel) {
  if (panel.getBoundingClientRect().top < 0) panel.scrollIntoView();
  focus(panel.querySelector("h2"));
}

/** When the focused element moves it keeps the focus, and when it goes, its panel's heading takes it. */
function rescueFocus() {
  /** @type {{element: Element, panel: Element | null} | null} */
  let last = null;
  addEventListener("focusin", ({ target }) => target instanceof Element && (last = { element: target, panel: target.closest(".panel") }));
  // This timer runs after the observer, so it sees only a focus that the reader gave up.
  addEventListener("focusout", () => setTimeout(() => document.activeElement === document.body && (last = null)));
  new MutationObserver(() => {
    if (!last || document.activeElement !== document.body) return;
    focus([last.element, last.panel?.querySelector("h2"), document.querySelector("h1")].find((element) => element?.isConnected));
  }).observe(document.body, { childList: true, subtree: true });
}

/** Call it once, before the page is drawn. */
export function keepPlace() {
  history.scrollRestoration = "manual"; // The browser would try before the page's parts have loaded.
  addEventListener("scroll", () => {
    clearTimeout(saveTimer);
    if (!restoring) saveTimer = setTimeout(savePlace, SAVE_PAUSE_MS);
  });
  addEventListener("popstate", ({ state }) => state && restore(state));
  if (history.state) restore(history.state);
  rescueFocus();
}

/** Resolves once no menu is being chosen from and nothing is being pressed, so that no row moves under a hand. */
export async function handsOff() {
  while (document.querySelector("main :is(:active, select:open, [data-unsaved])")) await new Promise((resolve) => setTimeout(resolve, 100));
}
