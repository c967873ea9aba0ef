import { html, useEffect, useId, useRef } from "../libraries.js";

/**
 * A modal dialog, open while it is rendered. Nothing that refreshes behind it can change what it is about.
 * @param {{title: Children, close: () => void, children: Children}} props
 */
export function Dialog({ title, close, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const heading = useId();
  useEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    element.current?.showModal();
    return () => opener?.focus({ preventScroll: true });
  }, []);
  return html`
    <dialog ref=${element} class="modal" aria-labelledby=${heading} onClose=${close}>
      <div class="head"><h2 id=${heading}>${title}</h2></div>
      ${children}
      <button class="plain close" aria-label="Close" onClick=${close}>×</button>
    </dialog>`;
}

const DOUBLE_CLICK_MS = 1000;
let actedAt = -Infinity;

/** Acts once on a double click, whose second click may land on whatever has moved under the pointer. @param {() => unknown} act */
export const once = (act) => (/** @type {MouseEvent} */ event) => {
  if (event.detail > 1 && event.timeStamp - actedAt < DOUBLE_CLICK_MS) return;
  actedAt = event.timeStamp;
  act();
};
