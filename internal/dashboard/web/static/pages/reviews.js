import { Shared } from "../api.js";
import { categoryLabel } from "../categories.js";
import { html, useContext } from "../libraries.js";
import { chip } from "../parts/filters.js";
import { Found } from "../parts/found.js";
import { menu, submitted } from "../parts/panel.js";
import { UNSCORED } from "../parts/review.js";
import { change, param, params, picked } from "../route.js";

/** @type {[string, string][]} */
const HOLDINGS = [
  ["", "All reviews"], ["triplet", "With an aspect"], ["no_triplet", "With no aspect"],
  ["sentence_without_triplet", "With a sentence that names no aspect"], ["overall", "With an overall opinion"], ...Object.entries(UNSCORED),
];

/** @type {[string, string][]} */
const SENTIMENTS = [["", "Any sentiment"], ["negative", "Negative"], ["neutral", "Neutral or request"], ["positive", "Positive"]];

/** What the address asks for, beside the filters. */
export const asked = () => picked("by", "subject", "except", "sentiment", "opinion", "member", "q", "holding", "rated", "group");

/** @param {string} member */
const memberLabel = (member) => (member.startsWith("problem:") ? "one of its problems" : member.replace(/^category:(.*)/, (_, name) => categoryLabel(name)));

export function Reviews() {
  const by = param("by") || "aspect";
  const { subject } = useContext(Shared);
  return html`
    <div class="search">
      <form role="search" onSubmit=${submitted((q) => change({ q }))}>
        <input type="search" name="text" key=${param("q")} defaultValue=${param("q")} maxlength="500" aria-label="Search the reviews" placeholder='Search for words, or "words together"' />
        <button>Search</button>
      </form>
      ${menu("Holding", param("holding"), HOLDINGS, (holding) => change({ holding }))}
      ${menu("Sentiment", param("sentiment"), SENTIMENTS, (sentiment) => change({ sentiment }))}
      <p class="chips">
        ${param("subject") && chip(by, !param("by") ? param("subject") : subject.data?.label ?? "…", { subject: null, member: null })}
        ${params("except").length > 0 && chip(by, "any but the most mentioned", { except: null })}
        ${param("member") && chip(by === "theme" ? "member" : "aspect", memberLabel(param("member")), { member: null })}
        ${param("opinion") && chip("phrase", param("opinion"), { opinion: null })}
        ${param("group") && chip("only", "a group of suspect reviews", { group: null })}
        ${param("rated") && chip("only", "rated reviews", { rated: null })}
      </p>
    </div>
    <${Found} search=${asked()} />`;
}
