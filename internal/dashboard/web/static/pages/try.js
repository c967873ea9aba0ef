import { send, Shared } from "../api.js";
import { categoryLabel } from "../categories.js";
import { count } from "../format.js";
import { html, useContext, useState } from "../libraries.js";
import { kindLabel, tone } from "../parts/finding.js";
import { nothing, panel, submitted } from "../parts/panel.js";
import { UNSCORED, wholeText } from "../parts/review.js";
import { table } from "../parts/table.js";

/** The most that the server scores at once, in code points. */
const LONGEST = 5000;

export function Try() {
  const { state } = useContext(Shared);
  const [answer, setAnswer] = useState(/** @type {Answer<Schemas["Review"]> | null} */ (null));
  const [length, setLength] = useState(0);
  const score = (/** @type {string} */ whole) => {
    const [characters, retry] = [[...whole], () => score(whole)];
    const text = characters.slice(0, LONGEST).join("");
    setLength(characters.length);
    setAnswer({ retry });
    send("POST", "try", { text }).then((data) => setAnswer({ data, retry }), (error) => setAnswer({ error: error.message, retry }));
  };
  const onEnter = (/** @type {KeyboardEvent & {target: HTMLTextAreaElement}} */ event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      event.target.form?.requestSubmit();
    }
  };
  return html`
    <form class="panel try" onSubmit=${submitted(score)}>
      <label for="text">Type a sentence or a review</label>
      <textarea id="text" name="text" rows="3" required onKeyDown=${onEnter} placeholder="The screen is gorgeous, but the charger never arrived." />
      <div class="foot"><p class="quiet">Scored by ${state.model}. Nothing is stored.</p><button class="primary">Show the findings</button></div>
    </form>
    ${length > LONGEST && html`<p class="notice" role="status">Only the first ${count(LONGEST)} of these ${count(length)} characters were scored. <code>opine score</code> takes longer texts.</p>`}
    ${answer && panel({ id: "result", title: "What the model finds", answer, show: result })}`;
}

/** @param {Schemas["Review"]} review */
function result(review) {
  if (!review.marks.length) return nothing(review.status in UNSCORED ? `Not scored. ${UNSCORED[review.status]}.` : "No praise, complaint or request.");
  const characters = [...review.text];
  const phrase = (/** @type {Schemas["Mark"]} */ m) => characters.slice(m.opinion.start, m.opinion.end).join("");
  return html`
    ${wholeText(review)}
    ${table({
      name: "Findings", rows: review.marks,
      columns: [
        { title: "Phrase", cell: phrase },
        { title: "Aspect", class: "optional", cell: (m) => m.name || html`<span class="quiet">None</span>` },
        { title: "Finding", cell: (m) => html`${m.category && html`<b>${categoryLabel(m.category)}</b> `}<mark class=${tone(m)}>${kindLabel(m)}</mark>` },
        { title: "Confidence", class: "number", cell: (m) => `${Math.round(100 * m.confidence)}%` },
      ],
      record: (m) => ({ aspect: m.name, opinion: phrase(m), sentiment: m.sentiment, confidence: m.confidence, kind: m.kind, category: m.category }),
    })}`;
}
