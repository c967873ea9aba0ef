import { Shared } from "../api.js";
import { categoryLabel } from "../categories.js";
import { count } from "../format.js";
import { html, useContext, useState } from "../libraries.js";
import { once } from "../parts/dialog.js";
import { Chooser } from "../parts/filters.js";
import { submitted } from "../parts/panel.js";
import { query } from "../route.js";
import { user } from "../user.js";

/** @typedef {import("./store.js").Theme} Theme */
/** @typedef {import("./store.js").Edit} Edit */
/** @typedef {import("./store.js").Result} Result */
/** @typedef {"categories" | "problems" | "aspects" | "phrases" | "products"} List */

/**
 * One theme, with all that it holds. `held` has the titles of its problems.
 * @param {{theme: Theme, held?: Record<string, Schemas["Title"]>, suggested: Schemas["Unthemed"][], edit: Edit, remove: () => void, choose: (list: List) => void}} props
 */
export function Card({ theme, held, suggested, edit, remove, choose }) {
  const { state } = useContext(Shared);
  const { id, name } = theme;
  const add = (/** @type {List} */ list, /** @type {string[]} */ added) => edit({ action: "add", theme: id, [list]: added }, `Added to ${name}.`);
  const row = (/** @type {string} */ title, /** @type {List} */ list, /** @type {Children} */ adder, label = (/** @type {string} */ member) => member) =>
    members(title, theme[list], label, (member) => edit({ action: "remove", theme: id, [list]: [member] }, `Removed ${label(member)} from ${name}.`), adder);
  const chooser = (/** @type {List} */ list, /** @type {string} */ label) => state.categories && html`<button class="chip" onClick=${once(() => choose(list))}>${label}</button>`;
  const problemName = (/** @type {string} */ problem) => (!held?.[problem] ? "…" : held[problem].known ? held[problem].name : "A problem that this version lacks");
  return html`
    <article class="theme" aria-label=${name}>
      <div class="head">
        <${Name} name=${name} rename=${(/** @type {string} */ to) => edit({ action: "rename", theme: id, name: to }, `Renamed ${name}.`)} />
        <a href=${query({ page: "subject", by: "theme", subject: id })}>Figures</a>
        <button class="plain editing" aria-label=${`Delete ${name}`} onClick=${once(remove)}>Delete</button>
      </div>
      ${(state.categories || theme.categories.length > 0) && row("Categories", "categories", chooser("categories", "Add category"), categoryLabel)}
      ${(state.categories || theme.problems.length > 0) && row("Problems", "problems", chooser("problems", "Add problems"), problemName)}
      ${row("Aspects", "aspects", field("Add aspect", (text) => add("aspects", listed(text))))}
      ${row("Phrases", "phrases", field("Add phrase", (text) => add("phrases", [text])))}
      ${row("Only in", "products", html`<${Chooser} of="product" label=${theme.products.length ? "Add product" : "All products"} take=${(/** @type {string} */ product) => add("products", [product])} />`)}
      ${user.may_edit && suggested.length > 0 && html`
        <div class="members">
          <span class="quiet">Suggested</span>
          <div class="chips">
            ${suggested.map((l) => html`
              <button class="chip" key=${l.name} onClick=${once(() => add("aspects", [l.name]))}>+ <bdi>${l.name}</bdi><span class="quiet">${count(l.reviews)}</span></button>`)}
          </div>
        </div>`}
    </article>`;
}

/** The aspects that lists leave out. @param {{hidden: string[], edit: Edit}} props */
export const Hidden = ({ hidden, edit }) => (user.may_edit || hidden.length > 0) && html`
  <article class="theme">
    <h3>Hidden aspects</h3>
    ${members("Left out of lists", hidden, (aspect) => aspect, (aspect) => edit({ action: "show", aspects: [aspect] }, `Lists show ${aspect} again.`),
      field("Add hidden aspect", (text) => edit({ action: "hide", aspects: listed(text) }, "Hidden.")))}
  </article>`;

/** @param {string} text */
const listed = (text) => text.split(/[,;]/);

/** Shows what is being typed, and otherwise the stored name. @param {{name: string, rename: (to: string) => Promise<Result>}} props */
function Name({ name, rename }) {
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const save = async (/** @type {{target: HTMLInputElement}} */ { target: { value } }) => {
    if (value !== name) await rename(value);
    setTyped((now) => (now === value ? null : now));
  };
  return html`
    <input class="name" aria-label=${`Name of ${name}`} maxlength="100" readonly=${!user.may_edit} value=${typed ?? name} onChange=${save}
      onInput=${(/** @type {{target: HTMLInputElement}} */ e) => setTyped(e.target.value)}
      onKeyDown=${(/** @type {KeyboardEvent} */ e) => e.key === "Escape" && setTyped(null)} />`;
}

/**
 * A row of members, each with a button that removes it. The adder keeps its place, and so its text and the focus.
 * @param {string} title @param {string[]} list @param {(member: string) => string} label @param {(member: string) => unknown} remove @param {Children} adder
 */
function members(title, list, label, remove, adder) {
  const take = (/** @type {string} */ member) => (/** @type {MouseEvent} */ event) => {
    // The button goes, so for a keyboard the focus moves on to the adder.
    const next = /** @type {HTMLElement} */ (event.target).closest(".chips")?.querySelector(".adder :is(input, button)");
    if (event.detail === 0) /** @type {HTMLElement | null} */ (next)?.focus();
    once(() => remove(member))(event);
  };
  return (user.may_edit || list.length > 0) && html`
    <div class="members">
      <span class="quiet">${title}</span>
      <div class="chips">
        ${list.map((member) => html`
          <span class="chip" key=${member}><bdi>${label(member)}</bdi><button class="editing" aria-label=${`Remove ${label(member)}`} onClick=${take(member)}>×</button></span>`)}
        <div class="adder editing">${adder}</div>
      </div>
    </div>`;
}

/**
 * A field that is emptied as soon as Enter is pressed, so that the next entry can be typed while this one is saved.
 * A refused entry comes back, unless the next has been begun.
 * @param {string} label @param {(text: string) => Promise<Result>} save @param {Children} button
 */
export function field(label, save, button = null) {
  const take = async (/** @type {string} */ text, /** @type {HTMLFormElement} */ form) => {
    const input = /** @type {HTMLInputElement} */ (form.elements[0]);
    input.value = "";
    if ((await save(text)).error) input.value ||= text;
  };
  return html`<form onSubmit=${submitted(take)}><input name="text" required autocomplete="off" aria-label=${label} placeholder=${label} />${button}</form>`;
}
