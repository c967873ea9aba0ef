// What a review's card says of its votes, its reply and its trust, and the button that excludes it.
import { counted, day } from "../format.js";
import { html, useEffect, useState } from "../libraries.js";
import { once } from "../parts/dialog.js";
import { to } from "../route.js";
import { save } from "./edits.js";

/** @param {{review: Schemas["Review"]}} props */
export function Standing({ review }) {
  const { topic, id, link, helpful_votes: votes } = review;
  // The figures take a few seconds to follow a change.
  const [excluded, setExcluded] = useState(review.excluded);
  useEffect(() => setExcluded(review.excluded), [review.excluded]);
  const toggle = () =>
    save("exclusions", { topic, id, excluded: !excluded }, excluded ? "The review counts again." : "The review is excluded from all figures and alerts.",
      (stands) => setExcluded(stands !== excluded));
  return html`
    ${votes > 0 && html`<span>${counted(votes, "helpful vote")}</span>`}
    ${review.replied && html`<span>Answered${review.replied_on && ` ${day(review.replied_on)}`}</span>`}
    ${/^https?:\/\//i.test(link) && html`<a href=${link} title=${link} target="_blank" rel="noopener noreferrer">Open the review ↗</a>`}
    ${review.suspect_group && html`<a class="flag" title="See why" href=${to("suspects", { product: review.product, suspects: null })}>Suspect</a>`}
    ${excluded && html`<b class="flag">Excluded</b>`}
    <button class="link editing exclude" onClick=${once(toggle)}>${excluded ? "Count again" : "Exclude"}</button>`;
}
