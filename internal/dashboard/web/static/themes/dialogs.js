import { useRequest } from "../api.js";
import { CATEGORIES } from "../categories.js";
import { capitalized } from "../format.js";
import { html, useState } from "../libraries.js";
import { Dialog, once } from "../parts/dialog.js";
import { Chooser } from "../parts/filters.js";

/** @typedef {import("./store.js").Theme} Theme */
/** @typedef {import("./store.js").Edit} Edit */
/** @typedef {{key: string, label: string, note?: string, disabled?: boolean, choose: () => unknown}} Option */

/** The themes that cannot share a member with one for some products. @param {Theme[]} themes @param {string[]} products */
export const overlapping = (themes, products) => themes.filter((t) => !t.products.length || !products.length || t.products.some((p) => products.includes(p)));

/** Buttons, of which a click or Enter chooses one. The arrow keys only move among them. @param {Option[]} all @param {() => void} close */
function options(all, close) {
  const move = (/** @type {KeyboardEvent & {currentTarget: HTMLElement}} */ event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = /** @type {HTMLElement[]} */ ([...event.currentTarget.querySelectorAll("button:enabled")]);
    buttons[buttons.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
  };
  return html`
    <div class="options" onKeyDown=${move}>
      ${all.map((o) => html`
        <button key=${o.key} disabled=${o.disabled} onClick=${once(() => { close(); o.choose(); })}><bdi>${o.label}</bdi>${o.note && html`<small>${o.note}</small>`}</button>`)}
    </div>`;
}

/** @typedef {{list: "aspects" | "categories", name: string, label: string, suggested?: string}} Loose An aspect or a category that is in no theme. */

/** Where one goes. @param {{loose: Loose, themes: Theme[], edit: Edit, close: () => void}} props */
export function Place({ loose: { list, name, label, suggested }, themes, edit, close }) {
  const member = { [list]: [name] };
  /** @type {Option[]} */
  const places = themes.map((t) => ({
    key: t.id, label: t.name, note: t.name === suggested ? "Suggested" : "",
    choose: () => edit({ action: "add", theme: t.id, ...member }, `Put ${label} in ${t.name}.`),
  }));
  const called = capitalized(label);
  places.push({ key: "new", label: "A new theme", note: `Called ${called}`, choose: () => edit({ action: "create", name: called, ...member }, `Made the theme ${called}.`) });
  if (list === "aspects") places.push({ key: "hide", label: "Hide it", note: "No list shows it", choose: () => edit({ action: "hide", ...member }, `Hid ${label}.`) });
  return html`<${Dialog} title=${html`Put “<bdi>${label}</bdi>” in…`} close=${close}>${options(places, close)}<//>`;
}

/** Which category a theme gains. @param {{theme: Theme, themes: Theme[], edit: Edit, close: () => void}} props */
export function Categories({ theme, themes, edit, close }) {
  const option = (/** @type {typeof CATEGORIES[0]} */ { name, label, covers }) => {
    const holder = overlapping(themes, theme.products).find((t) => t.categories.includes(name));
    return {
      key: name, label, note: holder ? `Already in ${holder.name}` : covers, disabled: !!holder,
      choose: () => edit({ action: "add", theme: theme.id, categories: [name] }, `Added ${label} to ${theme.name}.`),
    };
  };
  return html`<${Dialog} title=${html`Add a category to <bdi>${theme.name}</bdi>`} close=${close}>${options(CATEGORIES.map(option), close)}<//>`;
}

/** A starter set, for all products or some. @param {{add: (name: string, products: string[]) => unknown, close: () => void}} props */
export function Starters({ add, close }) {
  const { data: names = [] } = useRequest("themes/starters", {}, 0);
  const [products, setProducts] = useState(/** @type {string[]} */ ([]));
  return html`
    <${Dialog} title="Add a starter set" close=${close}>
      <p class="quiet">If your products are of several trades, first say which ones the set is for.</p>
      <${Products} products=${products} set=${setProducts} />
      ${options(names.map((name) => ({ key: name, label: capitalized(name), choose: () => add(name, products) })), close)}
    <//>`;
}

/** The products that new themes are limited to. @param {{products: string[], set: (products: string[]) => void}} props */
export const Products = ({ products, set }) => html`
  <div class="members">
    <span class="quiet">Only in</span>
    <div class="chips">
      ${products.map((product) => html`
        <span class="chip" key=${product}><bdi>${product}</bdi><button aria-label=${`Remove ${product}`} onClick=${once(() => set(products.filter((p) => p !== product)))}>×</button></span>`)}
      <${Chooser} of="product" label=${products.length ? "Add product" : "All products"} take=${(/** @type {string} */ product) => set([...new Set([...products, product])])} />
    </div>
  </div>`;
