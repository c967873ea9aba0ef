import { address, Shared, useRequest } from "../api.js";
import { categoryLabel } from "../categories.js";
import { count, counted, meanStars, percent, period } from "../format.js";
import { html, useContext, useState } from "../libraries.js";
import { figure } from "../parts/figures.js";
import { nothing, panel } from "../parts/panel.js";
import { LatestTurns } from "../parts/turns.js";
import { problemCard, problemLink, problemSearch, quoteList } from "../problems/card.js";
import { EditProblem, hiddenProblems, useProblemEdits } from "../problems/edit.js";
import { changed, during, filters, param, query, to } from "../route.js";
import { Overview } from "./overview.js";

const LISTED = 10;
const MOST_LISTED = 100;

/** @typedef {Schemas["Priorities"]} Priorities */

export function FixFirst() {
  const { state, version } = useContext(Shared);
  const edits = useProblemEdits();
  const [editing, setEditing] = useState(/** @type {Schemas["Priority"] | null} */ (null));
  const answer = useRequest("problems", { version, ...filters(), limit: param("limit") || LISTED }, `${state.state} ${state.problem_edits} ${state.turns_revision} ${edits.made}`, state.state);
  const { data } = answer;
  if (data && !data.grouped) {
    return html`
      <p class="notice" id="no-problems">
        These reviews were scored by a model that has no categories, so their complaints are listed by aspect and not grouped into problems.
        To get problems, run <code>opine replay --model builtin --promote</code>.
      </p>
      <${LatestTurns} />
      <${Overview} />`;
  }
  const digest = (/** @type {string} */ format, /** @type {string} */ label) =>
    html`<a class="button export" download href=${address(`digest${query({ version, ...filters(), format })}`)}>${label}</a>`;
  return html`
    <${LatestTurns} within=${data?.turning_points} />
    <div class="beside fix">
      ${panel({
        id: "problems", title: "The problems that matter most", answer, show: (p) => problems(p, setEditing, edits),
        tools: html`${digest("html", "Download digest")}${digest("markdown", "As Markdown")}`,
      })}
      <div>
        ${!answer.error && panel({ id: "requests", title: "Asked for", answer, show: (p) => requests(p, setEditing) })}
        ${!answer.error && panel({ id: "loved", title: "Loved", answer, show: loved })}
      </div>
    </div>
    ${editing && html`<${EditProblem} problem=${editing} edits=${edits} close=${() => setEditing(null)} />`}
    ${edits.outcome}`;
}

/** @param {Priorities} p @param {(problem: Schemas["Priority"]) => void} edit @param {import("../problems/edit.js").Edits} edits */
function problems(p, edit, edits) {
  const { volume, now, before } = p;
  const more = p.problems.length < Math.min(p.problem_count, MOST_LISTED);
  return html`
    ${p.provisional && html`<p class="notice" id="provisional">Not final: reviews are still being grouped into problems, so these counts will rise and their order may change.</p>`}
    <p class="quiet">
      In ${figure(volume.reviews, {}, counted(volume.reviews, "review"))}${volume.rated > 0 && `, with a mean of ${meanStars(volume)} stars`}.
      ${now && !!before?.volume.reviews && html` Trends compare <a href=${to("reviews", during(before))}>${period(before)}</a> with <a href=${to("reviews", during(now))}>${period(now)}</a>.`}
      ${p.turning_points.length > 0 && (p.turning_points.some((point) => point.day === now?.from) ? " The later period starts at a turning point." : " A turning point falls within these periods.")}
    </p>
    ${p.problems.length ? html`<ol class="problems">${p.problems.map((problem) => problemCard(problem, p, edit))}</ol>`
      : nothing(volume.complaining ? "No problem yet. Complaints are grouped within seconds of being scored. A general verdict, such as “terrible”, joins no problem." : "Nobody complains in these reviews.")}
    ${hiddenProblems(p.hidden, edits)}
    <p class="quiet">
      ${more && html`<a href=${changed({ limit: Math.min(MOST_LISTED, 3 * p.problems.length) })}>Show more of ${count(p.problem_count)}</a>. `}
      Each problem is named in one customer's words. A problem ranks higher if more reviews have it, if it is specific, if it costs stars and if it is rising.
      It ranks lower if a very similar problem is above it. Stars show what goes together with a problem, and do not prove the cause.
    </p>`;
}

/** @param {Priorities} p @param {(problem: Schemas["Priority"]) => void} edit */
function requests({ requests: all, volume }, edit) {
  if (!all.length) return nothing("No request stands out in these reviews.");
  return html`
    <ul class="asides">
      ${all.map((r) => html`
        <li key=${r.id}>
          <div class="head">
            <h3>${problemLink(r)}</h3>
            <button class="plain editing" aria-label=${`Edit ${r.name}`} onClick=${() => edit(r)}>Edit</button>
            ${size(r.reviews, volume.reviews, problemSearch(r))}
          </div>
          ${quoteList(r.quotes, "request")}
        </li>`)}
    </ul>`;
}

/** @param {Priorities} p */
function loved({ loved: all, volume }) {
  if (!all.length) return nothing("Nothing in particular is praised in these reviews.");
  return html`
    <ul class="asides">
      ${all.map(({ category, reviews, quotes }) => {
        const search = { by: "category", subject: category, sentiment: "positive" };
        return html`
          <li key=${category}>
            <div class="head"><h3><a href=${to("subject", search)}>${categoryLabel(category)}</a></h3>${size(reviews, volume.reviews, search)}</div>
            ${quoteList(quotes, "positive")}
          </li>`;
      })}
    </ul>`;
}

/** @param {number} reviews @param {number} all @param {Params} search */
const size = (reviews, all, search) => html`<span class="size">${figure(reviews, search, html`<b>${percent(reviews, all)}</b> <span class="quiet">(${count(reviews)})</span>`)}</span>`;
