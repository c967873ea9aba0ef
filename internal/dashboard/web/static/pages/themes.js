import { Shared, useRequest } from "../api.js";
import { categoryLabel } from "../categories.js";
import { count, groupingPlural, GROUPINGS } from "../format.js";
import { html, useContext, useRef, useState } from "../libraries.js";
import { once } from "../parts/dialog.js";
import { tallyRecord } from "../parts/figures.js";
import { NoCategories, nothing, panel } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { changed, param, query } from "../route.js";
import { Card, field, Hidden } from "../themes/card.js";
import { Categories, Place, Starters } from "../themes/dialogs.js";
import { FromExample } from "../themes/example.js";
import { useThemes } from "../themes/store.js";
import { user } from "../user.js";

/** @typedef {import("../themes/store.js").Theme} Theme */
/** @typedef {import("../themes/dialogs.js").Loose} Loose */
/** @typedef {{starters?: boolean, loose?: Loose, theme?: Theme, list?: string}} Asking What a dialog is open for. */

const LISTED = { aspects: 20, categories: 8 };
const SUGGESTED = 6;

export function Themes() {
  const { state, version } = useContext(Shared);
  const { answer, outcome, save, edit, undo } = useThemes();
  const loose = useRequest("themes/suggestions", { version }, answer.data?.revision);
  const [asking, ask] = useState(/** @type {Asking} */ ({}));
  const themes = answer.data?.themes ?? [];
  const categories = useRequest("overview", state.categories ? { version, by: "category", limit: 100 } : null, 0);
  const { data: held } = useRequest("themes/problems", themes.some((t) => t.problems.length) ? { version } : null, answer.data?.revision);

  // A theme that is deleted here leaves a line in its place, so that no other moves under the pointer.
  const [deletions, setDeletions] = useState(/** @type {Record<string, string>} */ ({}));
  const deleting = useRef(new Set()).current;
  const shown = useWithDeleted(themes, (theme) => deleting.has(theme.id));
  const remove = async (/** @type {Theme} */ { id, name }) => {
    deleting.add(id);
    const { edit: deletion } = await edit({ action: "delete", theme: id }, `Deleted ${name}.`);
    if (deletion) setDeletions((earlier) => ({ ...earlier, [id]: deletion }));
  };
  const card = (/** @type {Theme} */ theme) => themes.includes(theme)
    ? html`
      <${Card} key=${theme.id} theme=${theme} held=${held} edit=${edit} remove=${() => remove(theme)} choose=${(/** @type {string} */ list) => ask({ theme, list })}
        suggested=${(loose.data ?? []).filter((l) => l.suggested === theme.name).slice(0, SUGGESTED)} />`
    : html`
      <p class="theme deleted quiet" key=${theme.id}>
        <span>Deleted <bdi>${theme.name}</bdi>.</span>
        ${deletions[theme.id] && html`<button class="plain" aria-label=${`Bring back ${theme.name}`} onClick=${once(() => undo(deletions[theme.id]))}>Bring back</button>`}
      </p>`;

  const dialog = { themes, edit, close: () => ask({}) };
  const addStarter = (/** @type {string} */ name, /** @type {string[]} */ products) => save("themes/starters", { name, products }, `Added the set for ${name}.`);
  return html`
    <p class="quiet">
      A theme is your own group of what customers say, such as everything that one team is responsible for. It holds${" "}
      ${state.categories && "whole categories, single problems, "}aspects such as “waiter”, or phrases such as “keeps crashing”. Each change is saved at once and covers all history.${" "}
      Pages by theme are slower until the change has been applied to all reviews.
    </p>
    ${!state.categories && html`<${NoCategories} />`}
    ${outcome}
    <div class="beside">
      ${panel({
        id: "themes", title: "Your themes", answer,
        tools: user.may_edit && html`
          ${field("New theme", (name) => edit({ action: "create", name }, `Made the theme ${name}.`), html`<button>Add</button>`)}
          ${state.categories && html`<button class="example" onClick=${once(() => ask({ list: "problems" }))}>From an example…</button>`}
          <button onClick=${once(() => ask({ starters: true }))}>Starter set…</button>`,
        show: (set) => html`
          ${!themes.length && nothing(`There are no themes yet. ${user.may_edit ? "A starter set is the quickest way to begin." : "An editor can add some."}`)}
          ${shown.map(card)}
          <${Hidden} hidden=${set.hidden} edit=${edit} />`,
      })}
      <div>
        ${state.categories && panel({
          id: "loose-categories", title: "Categories in no theme", answer: categories,
          show: ({ subjects }) => unthemed("categories", subjects.filter((c) => !themes.some((t) => t.categories.includes(c.name))), (loose) => ask({ loose })),
        })}
        ${panel({ id: "loose", title: "The largest aspects in no theme", answer: loose, show: (all) => unthemed("aspects", all, (loose) => ask({ loose })) })}
      </div>
    </div>
    ${asking.starters && html`<${Starters} ...${dialog} add=${addStarter} />`}
    ${asking.loose && html`<${Place} ...${dialog} loose=${asking.loose} />`}
    ${asking.list === "problems" && html`<${FromExample} ...${dialog} theme=${asking.theme} held=${held ?? {}} />`}
    ${asking.list === "categories" && html`<${Categories} ...${dialog} theme=${asking.theme} />`}`;
}

/** The themes, and in their old places those that have gone but are to be kept. @param {Theme[]} themes @param {(theme: Theme) => boolean} keep */
function useWithDeleted(themes, keep) {
  const last = useRef(themes);
  const shown = [...themes];
  let place = 0;
  for (const theme of last.current) {
    const now = shown.findIndex((t) => t.id === theme.id);
    if (now >= 0) place = now + 1;
    else if (keep(theme)) shown.splice(place++, 0, theme);
  }
  return (last.current = shown);
}

/** @param {Loose["list"]} list @param {(Tally & {name: string, suggested?: string})[]} all @param {(loose: Loose) => void} place */
function unthemed(list, all, place) {
  if (!all.length) return nothing("There are none.");
  const [by, label] = list === "aspects" ? ["aspect", String] : ["category", categoryLabel];
  const rows = param("all") === list ? all : all.slice(0, LISTED[list]);
  const link = (/** @type {string} */ page, /** @type {string} */ subject) => query({ page, by, subject });
  return table({
    name: `${groupingPlural(by)} in no theme`, rows,
    columns: [
      { title: GROUPINGS[by], cell: (l) => html`<a href=${link("subject", l.name)}><bdi>${label(l.name)}</bdi></a>` },
      { title: "Reviews", class: "number", cell: (l) => html`<a class="figure" data-reviews=${l.reviews} href=${link("reviews", l.name)}>${count(l.reviews)}</a>` },
      {
        title: "Theme", class: "number editing",
        cell: ({ name, suggested }) => html`<button class="put" aria-label=${`Put ${label(name)} in…`} onClick=${once(() => place({ list, name, label: label(name), suggested }))}>Put in…</button>`,
      },
    ],
    foot: rows.length < all.length && html`<a href=${changed({ all: list })}>Show more</a>`,
    record: (l) => ({ [by]: l.name, ...tallyRecord(l), suggested: l.suggested }),
  });
}
