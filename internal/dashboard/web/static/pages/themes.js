import { send, Shared, useRequest } from "../api.js";
import { html, useContext, useRef, useState } from "../libraries.js";
import { count } from "../format.js";
import { tallyRecord } from "../parts/figures.js";
import { menu, nothing, panel, submitted } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { changed, param, query } from "../route.js";

/** @typedef {Schemas["Set"]} Set */
/** @typedef {Schemas["Theme"]} Theme */
/** @typedef {(change: (draft: Set) => unknown) => Promise<boolean>} Edit */

const LISTED = 25;
const SUGGESTED = 6;

/** The stored themes, and ways to change them. Changes are saved one after another, each on the result of the last. */
function useThemes() {
  const { state, poll } = useContext(Shared);
  const answer = useRequest("themes", {}, state.themes_revision);
  const kept = useRef({ set: answer.data, queue: Promise.resolve(true) }).current;
  if (answer.data && answer.data.revision >= (kept.set?.revision ?? 0)) kept.set = answer.data;
  const [outcome, setOutcome] = useState(/** @type {{error?: string, before?: Set, revision?: number}} */ ({}));
  const save = (/** @type {(set: Set) => Promise<Set>} */ store) => (kept.queue = kept.queue.then(async () => {
    const before = /** @type {Set} */ (kept.set);
    try {
      kept.set = await store(before);
      setOutcome({ before, revision: kept.set.revision });
      return true;
    } catch (error) {
      setOutcome({ error: /** @type {Error} */ (error).message });
      return false;
    } finally {
      poll();
    }
  }));
  /** @type {Edit} */
  const edit = (change) => save((set) => {
    const draft = structuredClone(set);
    change(draft);
    return send("PUT", "themes", draft);
  });
  const undo = () => save(() => send("PUT", "themes", { ...outcome.before, revision: outcome.revision }));
  return { answer: { ...answer, data: kept.set }, outcome, save, edit, undo };
}

export function Themes() {
  const { version } = useContext(Shared);
  const { answer, outcome, save, edit, undo } = useThemes();
  const loose = useRequest("themes/suggestions", { version }, answer.data?.revision);
  const { data: starters = [] } = useRequest("themes/starters", {}, 0);
  const create = async (/** @type {string} */ name, /** @type {HTMLFormElement} */ form) => {
    if (await edit((set) => set.themes.unshift({ name, aspects: [], phrases: [] }))) form.reset();
  };
  return html`
    <p class="quiet">A theme groups aspects, such as staff and waiter, and phrases, such as “keeps crashing”. Each change is saved at once and covers all history.</p>
    <div class="outcome" role="status">
      ${outcome.error && html`<p class="notice error">${outcome.error}</p>`}
      ${outcome.before && html`<p class="notice">Saved. <button onClick=${undo}>Undo</button></p>`}
    </div>
    <div class="beside">
      ${panel({
        id: "themes", title: "Your themes", answer,
        tools: html`
          <form onSubmit=${submitted(create)}><input name="text" required maxlength="100" aria-label="New theme" placeholder="New theme" /><button>Add</button></form>
          ${menu("Starter set", "", [["", "Add a starter set"], ...starters.map((name) => /** @type {[string, string]} */ ([name, name]))], (name) => name && save(() => send("POST", "themes/starters", { name })))}`,
        show: (set) => html`
          ${!set.themes.length && nothing("You have no themes yet. A starter set is the quickest way to some.")}
          ${set.themes.map((theme) => card(theme, (loose.data ?? []).filter((l) => l.suggested === theme.name).slice(0, SUGGESTED), edit))}
          <article class="theme"><h3>Hidden aspects</h3>${members("Left out of lists", "hidden aspect", set.hidden, (change) => edit((draft) => change(draft.hidden)))}</article>`,
      })}
      ${panel({ id: "loose", title: "The largest aspects in no theme", answer: loose, show: (all) => unthemed(all, answer.data?.themes ?? [], edit) })}
    </div>`;
}

/** @param {Set} set @param {string} name */
function find(set, name) {
  const theme = set.themes.find((t) => t.name === name);
  if (!theme) throw new Error(`There is no theme “${name}” any more.`);
  return theme;
}

/** @param {Theme} theme @param {Schemas["Unthemed"][]} suggested @param {Edit} edit */
function card({ name, aspects, phrases }, suggested, edit) {
  const rename = (/** @type {{target: HTMLInputElement}} */ { target: { value } }) => edit((set) => (find(set, name).name = value));
  return html`
    <article class="theme" key=${name} aria-label=${name}>
      <div class="head">
        <input class="name" aria-label=${`Name of ${name}`} maxlength="100" defaultValue=${name} onChange=${rename} />
        <a href=${query({ page: "subject", by: "theme", subject: name })}>Figures</a>
        <button class="plain" aria-label=${`Delete ${name}`} onClick=${() => edit((set) => (set.themes = set.themes.filter((t) => t.name !== name)))}>Delete</button>
      </div>
      ${members("Aspects", "aspect", aspects, (change) => edit((set) => change(find(set, name).aspects)))}
      ${members("Phrases", "phrase", phrases, (change) => edit((set) => change(find(set, name).phrases)))}
      ${suggested.length > 0 && html`
        <div class="members">
          <span class="quiet">Suggested</span>
          <div class="chips">
            ${suggested.map((l) => html`<button class="chip" onClick=${() => edit((set) => find(set, name).aspects.push(l.name))}>+ <bdi>${l.name}</bdi><span class="quiet">${count(l.reviews)}</span></button>`)}
          </div>
        </div>`}
    </article>`;
}

/** @param {string} label @param {string} noun @param {string[]} list @param {(change: (list: string[]) => unknown) => Promise<boolean>} edit */
function members(label, noun, list, edit) {
  const add = async (/** @type {string} */ text, /** @type {HTMLFormElement} */ form) => {
    if (await edit((draft) => draft.push(...(noun === "phrase" ? [text] : text.split(/[,;]/))))) form.reset();
  };
  const remove = (/** @type {string} */ member) => edit((draft) => draft.includes(member) && draft.splice(draft.indexOf(member), 1));
  return html`
    <div class="members">
      <span class="quiet">${label}</span>
      <div class="chips">
        ${list.map((member) => html`<span class="chip" key=${member}><bdi>${member}</bdi><button aria-label=${`Remove ${member}`} onClick=${() => remove(member)}>×</button></span>`)}
        <form key="" onSubmit=${submitted(add)}><input name="text" required aria-label=${`Add ${noun}`} placeholder=${`Add ${noun}`} /></form>
      </div>
    </div>`;
}

/** @param {Schemas["Unthemed"][]} all @param {Theme[]} themes @param {Edit} edit */
function unthemed(all, themes, edit) {
  if (!all.length) return nothing("There are none.");
  const rows = param("all") ? all : all.slice(0, LISTED);
  /** @type {[string, string][]} */
  const places = [["", "Put in…"], ...themes.map((t) => /** @type {[string, string]} */ ([`=${t.name}`, t.name])), ["new", "A new theme"], ["hide", "Hide it"]];
  const place = (/** @type {string} */ aspect, /** @type {string} */ where) => where && edit((set) => {
    if (where === "new") set.themes.unshift({ name: aspect.replace(/^./u, (first) => first.toUpperCase()), aspects: [aspect], phrases: [] });
    else (where === "hide" ? set.hidden : find(set, where.slice(1)).aspects).push(aspect);
  });
  return table({
    name: "Aspects in no theme", rows,
    columns: [
      { title: "Aspect", cell: (l) => html`<a href=${query({ page: "subject", by: "aspect", subject: l.name })}><bdi>${l.name}</bdi></a>` },
      { title: "Reviews", class: "number", cell: (l) => html`<a class="figure" href=${query({ page: "reviews", subject: l.name })}>${count(l.reviews)}</a>` },
      { title: "Theme", class: "number", cell: (l) => menu(`Place for ${l.name}`, "", places, (where) => place(l.name, where)) },
    ],
    foot: rows.length < all.length && html`<a href=${changed({ all: true })}>Show more</a>`,
    record: (l) => ({ aspect: l.name, ...tallyRecord(l), suggested: l.suggested }),
  });
}
