import { Shared, useRequest } from "../api.js";
import { count } from "../format.js";
import { html, useContext } from "../libraries.js";
import { changed } from "../route.js";
import { useEdits } from "./edits.js";

/**
 * Asks about the page's version, and again when the figures are refreshed or the user changes something.
 * @template {string} Path
 * @param {Path} path @param {Params} values
 */
export function useEdited(path, values) {
  const { state, version } = useContext(Shared);
  return useRequest(path, { version, ...values }, `${state.state} ${useEdits()}`);
}

/** @param {number} offset @param {number} shown @param {number} total @param {number} size */
export const paging = (offset, shown, total, size) => (offset > 0 || total > size) && html`
  <p class="paging">
    ${offset > 0 && html`<a class="button" href=${changed({ offset: Math.max(0, offset - size) })}>Previous</a>`}
    ${shown > 0 && html`<span class="quiet">${count(offset + 1)} to ${count(offset + shown)} of ${count(total)}</span>`}
    ${offset + size < total && html`<a class="button" href=${changed({ offset: offset + size })}>Next</a>`}
  </p>`;
