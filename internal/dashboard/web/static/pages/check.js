import { Shared, useRequest } from "../api.js";
import { Editor } from "../corrections/editor.js";
import { count, counted, percent } from "../format.js";
import { html, useContext, useState } from "../libraries.js";
import { nothing, panel } from "../parts/panel.js";
import { table } from "../parts/table.js";

/** Fine-tuning refuses fewer checked sentences. */
const LEAST_TO_TRAIN = 20;

const REASONS = {
  missed: "It has one or two stars, and no complaint was found",
  unlikely: "It has five stars, and a complaint was found",
  unsure: "The model is unsure",
};

const COMMANDS = `opine corrections export > labels.jsonl
opine-train finetune labels.jsonl --model infer/builtin --out my-model
opine replay --model my-model
opine versions diff NEW_VERSION
opine versions promote NEW_VERSION`;

export function Check() {
  const { state } = useContext(Shared);
  const [round, setRound] = useState(0);
  const [saves, setSaves] = useState(0);
  // The queue and the stars are read once, so that nothing moves while someone works through them.
  const queue = useRequest("corrections/queue", {}, `${round} ${!state.refreshed_at}`);
  const score = useRequest("corrections/score", {}, `${saves} ${state.version}`);
  const stars = useRequest("versions/stars", {}, `${state.version} ${!state.refreshed_at}`);
  return html`
    ${panel({
      id: "queue", title: "Most worth checking", answer: queue,
      show: (doubts) => !doubts.length ? nothing("No review is in doubt. You can still correct any on the Reviews page.") : html`
        <p class="quiet">A correction changes every figure within seconds, and holds when the model is updated.</p>
        <ul class="reviews">${doubts.map((d) => doubt(d, () => setSaves((n) => n + 1)))}</ul>
        <div class="foot">
          <p class="quiet">A review leaves this list once one of its sentences is checked.</p>
          <button class="next editing" onClick=${() => setRound(round + 1)}>Show the next ones</button>
        </div>`,
    })}
    ${panel({ id: "score", title: "The model on the checked sentences", answer: score, show: marking })}
    ${panel({ id: "stars", title: "Agreement with the stars", answer: stars, show: agreement })}`;
}

/** @param {Schemas["Doubt"]} doubt @param {() => void} onSaved */
const doubt = ({ reason, review, sentences }, onSaved) => html`
  <li class="review doubt" key=${`${review.topic} ${review.id}`}>
    <p class="about">
      <span class="why">${REASONS[reason]}</span>
      ${review.stars !== null && html`<span>★ ${Number(review.stars.toFixed(1))}</span>`}
      ${review.product && html`<bdi>${review.product}</bdi>`}
    </p>
    <${Editor} topic=${review.topic} id=${review.id} known=${review} inDoubt=${sentences} onSaved=${onSaved} />
  </li>`;

/** @param {Schemas["ModelScore"]} marking */
function marking({ checked, changed, complaints, praise, requests, categories }) {
  if (!checked) return nothing("No sentence has been checked yet.");
  const rows = Object.entries({ Complaints: complaints, Praise: praise, Requests: requests, "Categories of complaints": categories })
    .map(([name, match]) => ({ name, ...match })).filter((row) => row.labelled || row.found);
  return html`
    <p>${counted(checked, "sentence")} checked, and ${count(changed)} of them corrected.</p>
    ${rows.length > 0 && table({
      name: "Score", rows,
      columns: [
        { title: "Of", cell: (row) => row.name },
        { title: "Found by the model", class: "number", cell: (row) => `${count(row.right)} of ${count(row.labelled)}` },
        { title: "Found wrongly", class: "number", cell: (row) => count(row.found - row.right) },
        { title: "Score (F1)", class: "number", cell: (row) => row.f1.toFixed(0) },
      ],
      record: ({ name, labelled, found, right, f1 }) => ({ of: name, checked: labelled, found, right, f1 }),
      foot: "The score runs from 0 to 100. People mostly check the doubtful sentences, so the model does better on the rest.",
    })}
    <p>
      ${checked < LEAST_TO_TRAIN ? `With ${LEAST_TO_TRAIN} checked sentences you can train a model on them, and about 200 are better.` : "You can train a model on these sentences."}
      ${" "}opine replay prints the name to put in place of NEW_VERSION.
    </p>
    <pre class="commands" tabindex="0">${COMMANDS}</pre>`;
}

/** @param {Schemas["VersionAgreement"][]} versions */
function agreement(versions) {
  const products = [...new Set(versions.flatMap((v) => v.products.map((p) => p.product)))];
  if (!products.length) return nothing("No review has one, two or five stars, so there is nothing to compare with.");
  const rows = products.flatMap((product) => versions.flatMap((version) =>
    version.products.filter((p) => p.product === product).map((p) => ({ ...p, version }))));
  /** @typedef {(typeof rows)[number]} Row */
  /** @type {Column<Row>[]} */
  const columns = [
    { title: "Product", cell: (row) => html`<bdi>${row.product || "All products"}</bdi>` },
    { title: "Version", cell: (row) => html`<span title=${row.version.model}>${row.version.id}${row.version.active && " (active)"}</span>` },
    { title: "Five stars, mostly praise", class: "number", cell: (row) => share(row.happy_agreeing, row.happy) },
    { title: "Five stars, with a complaint", class: "number", cell: (row) => share(row.happy_complaining, row.happy) },
    { title: "One or two stars, mostly complaints", class: "number", cell: (row) => share(row.unhappy_agreeing, row.unhappy) },
  ];
  return table({
    name: "Agreement with the stars", rows, columns,
    record: ({ version, ...figures }) => ({ version: version.id, ...figures }),
    foot: "A good model finds mostly praise in five-star reviews, and mostly complaints in those with one or two stars. These figures leave out your corrections. opine refuses to switch to a new version that does clearly worse here.",
  });
}

/** @param {number} part @param {number} whole */
const share = (part, whole) => (whole ? `${percent(part, whole)} of ${count(whole)}` : "–");
