import { Shared, useRequest } from "../api.js";
import { categoryLabel } from "../categories.js";
import { capitalized, count, counted } from "../format.js";
import { html, useContext, useState } from "../libraries.js";
import { Dialog, once } from "../parts/dialog.js";
import { Failure, nothing, submitted } from "../parts/panel.js";
import { reviewList } from "../parts/review.js";
import { overlapping, Products } from "./dialogs.js";

/** @typedef {import("./store.js").Theme} Theme */
/** @typedef {import("./store.js").Edit} Edit */

/**
 * Finds the problems that mean the same as an example, and shows their reviews before anything is saved.
 * They go into a theme, or without one make a new theme.
 * @param {{theme?: Theme, themes: Theme[], held: Record<string, Schemas["Title"]>, edit: Edit, close: () => void}} props
 */
export function FromExample({ theme, themes, held, edit, close }) {
  const { version } = useContext(Shared);
  const [example, setExample] = useState("");
  const [product, setProducts] = useState(theme?.products ?? []);
  const [ticks, setTicks] = useState(/** @type {Record<string, boolean>} */ ({}));
  const [error, setError] = useState("");

  const candidates = useRequest("themes/candidates", example ? { version, example, product } : null, 0);
  const holder = (/** @type {string} */ id) => overlapping(themes, product).find((t) => t.problems.some((stored) => held[stored]?.id === id));
  const problem = (candidates.data ?? []).filter((c) => !holder(c.id) && (ticks[c.id] ?? c.likely)).map((c) => c.id);
  const preview = useRequest("themes/preview", problem.length ? { version, problem, product } : null, 0);

  const search = (/** @type {string} */ text) => {
    setTicks({});
    setExample(text.trim());
  };
  const save = async (/** @type {string} */ name) => {
    const result = await (theme
      ? edit({ action: "add", theme: theme.id, problems: problem }, `Added ${counted(problem.length, "problem")} to ${theme.name}.`)
      : edit({ action: "create", name, problems: problem, products: product }, `Made the theme ${name}.`));
    if (result.error) setError(result.error);
    else close();
  };
  const choice = (/** @type {Schemas["Candidate"]} */ c) => html`
    <label key=${c.id}>
      <input type="checkbox" checked=${problem.includes(c.id)} disabled=${!!holder(c.id)} onChange=${() => setTicks({ ...ticks, [c.id]: !problem.includes(c.id) })} />
      <span><bdi>${c.name}</bdi> <small class="quiet">${holder(c.id) ? html`Already in <bdi>${holder(c.id)?.name}</bdi>` : `${categoryLabel(c.category)}${c.request ? ", a request" : ""}`}</small></span>
      <span class="quiet">${count(c.reviews)}</span>
    </label>`;
  const saving = theme
    ? html`<p><button class="primary" onClick=${once(() => save(""))}>Add ${counted(problem.length, "problem")}</button></p>`
    : html`
      <form class="whole" key=${example} onSubmit=${submitted(save)}>
        <input name="text" required maxlength="100" autocomplete="off" aria-label="Name of the theme" defaultValue=${capitalized(example).slice(0, 100)} />
        <button class="primary">Make the theme</button>
      </form>`;

  return html`
    <${Dialog} title=${theme ? html`Add problems to <bdi>${theme.name}</bdi>` : "Start a theme from an example"} close=${close}>
      <form class="whole" onSubmit=${submitted(search)}>
        <input name="text" required maxlength="200" autocomplete="off" aria-label="Example" placeholder="Such as: marketplace seller does not respond" />
        <button>Find</button>
      </form>
      ${!theme && html`<${Products} products=${product} set=${setProducts} />`}
      ${!example && html`<p class="quiet">Describe a complaint or a request in your own words. You will see the problems that mean about the same, and their reviews.</p>`}
      ${example && whenThere(candidates, (all) => (all.length ? html`<div class="candidates">${all.map(choice)}</div>` : nothing("No problem in these reviews is like that. Try other words.")))}
      ${!!candidates.data?.length && !problem.length && html`<p class="quiet">Tick those that you mean.</p>`}
      ${error && html`<p class="notice error" role="alert">${error}</p>`}
      <div hidden=${!problem.length}>${saving}</div>
      ${problem.length > 0 && whenThere(preview, ({ total, reviews }) => html`
        <div class="preview">
          <p><b>${counted(total, "review")}</b> ${total === 1 ? "has" : "have"} ${problem.length === 1 ? "this problem" : "these problems"}.${total > reviews.length && " The latest:"}</p>
          ${reviewList(reviews)}
        </div>`)}
    <//>`;
}

/** @template Data @param {Answer<Data>} answer @param {(data: Data) => Children} show */
const whenThere = (answer, show) =>
  answer.data ? show(answer.data) : answer.error ? html`<${Failure} answer=${answer} />` : html`<p class="loading" role="status" aria-busy="true">Loading…</p>`;
