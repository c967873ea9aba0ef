import { address, Shared, useAnswer } from "../api.js";
import { count, counted } from "../format.js";
import { html, useContext } from "../libraries.js";
import { changed, filters, param, query } from "../route.js";
import { nothing, panel } from "./panel.js";
import { reviewList } from "./review.js";

const PAGE = 20;
const MOST_EXPORTED = 10_000;

/** @param {Schemas["Found"]} found */
const heading = ({ total, sentences }) => (sentences ? `${counted(sentences, "sentence")} with no aspect, in ` : "") + counted(total, "review");

/** The reviews that a search finds, a page at a time. @param {{search: Params, tools?: Children}} props */
export function Found({ search, tools }) {
  const { version } = useContext(Shared);
  const offset = Number(param("offset"));
  const answer = useAnswer("reviews", { ...search, offset, limit: PAGE });
  return panel({
    id: "found", title: answer.data ? heading(answer.data) : "Reviews", tools, answer,
    show: ({ total, reviews }) => total === 0 ? nothing(search.q ? "No review has all these words. A word that ends in * also finds longer ones." : "No review matches.") : html`
      <p class="quiet">
        The latest come first. Colours mark <mark class="positive">praise</mark>, <mark class="negative">complaints</mark>,${" "}
        <mark class="request">requests</mark> and <mark class="neutral">neutral opinions</mark>, with their <b class="aspect">aspects</b>.
      </p>
      ${reviewList(reviews)}
      <div class="foot">
        <p class="paging">
          ${offset > 0 && html`<a class="button" href=${changed({ offset: Math.max(0, offset - PAGE) })}>Newer</a>`}
          ${reviews.length > 0 && html`<span class="quiet">${count(offset + 1)} to ${count(offset + reviews.length)} of ${count(total)}</span>`}
          ${offset + PAGE < total && html`<a class="button" href=${changed({ offset: offset + PAGE })}>Older</a>`}
        </p>
        <a class="button export" download href=${address(`reviews.csv${query({ version, ...filters(), ...search })}`)}>
          Export CSV${total > MOST_EXPORTED && ` (the latest ${count(MOST_EXPORTED)})`}
        </a>
      </div>`,
  });
}
