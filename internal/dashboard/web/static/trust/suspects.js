import { count, counted, period } from "../format.js";
import { html } from "../libraries.js";
import { once } from "../parts/dialog.js";
import { nothing, panel } from "../parts/panel.js";
import { reviewList } from "../parts/review.js";
import { filters, param, query, to } from "../route.js";
import { save } from "./edits.js";
import { paging, useEdited } from "./paging.js";

const PAGE = 10;
const SAMPLES = 3;
const EVIDENCE = { quirk: "A rare shared quirk", copies: "Near-copies", burst: "A burst of unusual ratings" };

export function Suspects() {
  const offset = Number(param("offset"));
  const answer = useEdited("suspects", { ...filters(), suspects: null, offset, limit: PAGE });
  return panel({
    id: "suspects", answer, title: answer.data?.total ? counted(answer.data.total, "group") : "Groups",
    tools: !!answer.data?.excluded && html`<a class="button" href=${to("reviews", { suspects: "excluded" })}>${counted(answer.data.excluded, "excluded review")}</a>`,
    show: ({ groups, total }) => html`
      <p class="quiet">
        Reviews are suspect if they came in a burst with ratings that are unusual for the product, if they are near-copies, or if they share a rare quirk, such as the same odd last character.
        That is no proof, so read them. They count until an editor excludes them, but are never quoted.
      </p>
      ${total === 0 && nothing("None of these reviews is suspect.")}
      ${groups.map((group) => html`<${Group} key=${group.id} group=${group} />`)}
      ${paging(offset, groups.length, total, PAGE)}`,
  });
}

/** @param {{group: Schemas["SuspectGroup"]}} props */
function Group({ group }) {
  const { id, product, source, from, to: until, reviews, excluded } = group;
  // A group's reviews are listed whole, whatever the filters.
  const search = { group: id, product, source };
  const samples = useEdited("reviews", { ...search, limit: SAMPLES });
  const set = (/** @type {boolean} */ out) => once(() =>
    save("exclusions", { group: id, excluded: out }, out ? `Excluded ${counted(reviews, "review")} from all figures and alerts.` : `${counted(excluded, "review")} count again.`));
  return html`
    <article class="rise suspect" data-group=${id}>
      <div>
        <h3>${EVIDENCE[group.evidence]}${excluded > 0 && html`<span class="badge">${excluded === reviews ? "Excluded" : `${count(excluded)} excluded`}</span>`}</h3>
        <p class="about">${[product, source].map((name) => name && html`<bdi>${name}</bdi>`)}<span>${from ? period({ from, to: until }) : "Undated"}</span></p>
        <p dir="ltr">${group.reason}</p>
        <p class="ways">
          <a class="button" href=${query({ page: "reviews", ...search })}>Read all ${count(reviews)}</a>
          ${excluded < reviews && html`<button class="editing" onClick=${set(true)}>Exclude ${excluded ? `the other ${count(reviews - excluded)}` : "them"}</button>`}
          ${excluded > 0 && html`<button class="editing" onClick=${set(false)}>Count them again</button>`}
        </p>
      </div>
      ${samples.data ? reviewList(samples.data.reviews) : html`<p class="quiet" aria-busy=${!samples.error}>${samples.error ?? "Loading examples…"}</p>`}
    </article>`;
}
