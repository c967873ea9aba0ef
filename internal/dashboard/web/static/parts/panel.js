import { Shared, useGrouping } from "../api.js";
import { groupingPlural, GROUPINGS } from "../format.js";
import { html, useContext, useRef } from "../libraries.js";
import { changed, param } from "../route.js";
import { Menu } from "./fields.js";

/**
 * A titled part of a page, which shows its answer or why there is none.
 * @template Data
 * @param {{title: Children, tools?: Children, answer: Answer<Data>, show: (data: Data) => Children, id?: string}} props
 */
export function panel({ title, tools, answer, show, id }) {
  return html`
    <section class="panel" id=${id} aria-busy=${!answer.data && !answer.error}>
      <div class="head"><h2>${title}</h2>${tools}</div>
      ${answer.error && html`<${Failure} answer=${answer} />`}
      ${kept(answer, show, html`<p class="loading" role="status">Loading…</p>`)}
    </section>`;
}

/**
 * Shows an answer. While that to a new question loads, what was shown stays, so the page keeps its height and its focus.
 * @template Data
 * @param {Answer<Data>} answer @param {(data: Data) => Children} show @param {Children} atFirst
 */
export const kept = (answer, show, atFirst = null) =>
  html`<${Kept} loading=${!answer.data && !answer.error} atFirst=${atFirst} content=${answer.data && show(answer.data)} />`;

/** @param {{loading: boolean, atFirst: Children, content: Children}} props */
function Kept({ loading, atFirst, content }) {
  const last = useRef(/** @type {Children} */ (null));
  if (!loading) last.current = content;
  return loading ? (last.current ?? atFirst) : content;
}

/** @param {{answer: Answer<unknown>}} props */
export const Failure = ({ answer }) =>
  html`<p class="notice error" role="alert">${answer.error} <button onClick=${answer.retry}>Try again</button></p>`;

/** @param {Children} why */
export const nothing = (why) => html`<p class="empty">${why}</p>`;

/** Links that set one parameter. @param {string} name @param {string} chosen @param {Record<string, string>} options */
export const tabs = (name, chosen, options) => html`
  <div class="tabs">
    ${Object.entries(options).map(([value, label]) => html`<a href=${changed({ [name]: value })} aria-current=${value === chosen}>${label}</a>`)}
  </div>`;

export function GroupingTabs() {
  const [{ state }, chosen] = [useContext(Shared), useGrouping()];
  const offered = Object.keys(GROUPINGS).filter((by) => state.categories || !["category", "problem"].includes(by));
  // The front page says in its own words that there are none.
  return html`${tabs("by", chosen, Object.fromEntries(offered.map((by) => [by, groupingPlural(by)])))}${!state.categories && param("page") && html`<${NoCategories} />`}`;
}

export const NoCategories = () => html`
  <p class="quiet no-categories">
    The model that scored these reviews has no categories, and so no problems. To get them, run <code>opine replay --model builtin --promote</code>.
  </p>`;

/** @param {string} label @param {string} chosen @param {[string, string][]} options @param {(value: string) => void} choose */
export const menu = (label, chosen, options, choose) => html`<${Menu} label=${label} chosen=${chosen} options=${options} choose=${choose} />`;

/** A submit handler that takes the text of a form's field. @param {(text: string, form: HTMLFormElement) => void} take */
export const submitted = (take) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.currentTarget);
  take(String(new FormData(form).get("text")), form);
};

/** A figure that stands alone. @param {string} label @param {Children} value @param {Children} note */
export const tile = (label, value, note = "") =>
  html`<div class="tile"><span>${label}</span><strong>${value}</strong><small>${note}</small></div>`;
