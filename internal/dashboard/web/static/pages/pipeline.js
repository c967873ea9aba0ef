import { Shared, useRequest, useTicks } from "../api.js";
import { ago, count, duration, moment } from "../format.js";
import { html, useContext } from "../libraries.js";
import { nothing, panel, tile } from "../parts/panel.js";
import { table } from "../parts/table.js";

const POLL_SECONDS = 10;

export function Pipeline() {
  const { state } = useContext(Shared);
  const [ticks] = useTicks(POLL_SECONDS);
  const status = useRequest("status", {}, ticks);
  const s = status.data;
  return html`
    <div class="tiles">
      ${tile("Last record stored", state.stored_at ? ago(state.stored_at) : "Never", state.stored_at && moment(state.stored_at))}
      ${tile("Totals refreshed", state.refreshed_at ? ago(state.refreshed_at) : "Not yet", state.refreshed_at && moment(state.refreshed_at))}
      ${tile("Records waiting", s?.kafka === "reached" ? count(s.lag_records) : "–", s?.kafka === "reached" && outlook(s))}
      ${tile("Dead letters", s ? count(s.dead_letters) : "–", "records that could not be scored")}
    </div>
    ${!!s?.incidents.length && panel({ title: "Incidents", answer: status, show: incidents })}
    ${panel({ id: "versions", title: "Versions", answer: useRequest("versions", {}, ticks), show: versions })}
    ${panel({ id: "letters", title: "Dead letters", answer: useRequest("dead-letters", {}, ticks), show: letters })}
    ${panel({ id: "lag", title: "Lag", answer: status, show: lag })}`;
}

/** @param {Schemas["PipelineStatus"]} s */
function outlook(s) {
  if (!s.lag_records) return "caught up";
  if (s.catch_up_seconds !== null) return `about ${duration(s.catch_up_seconds)} to catch up`;
  return s.stored_per_second ? "not shrinking" : "none is being stored. Is opine run running?";
}

/** @param {Schemas["PipelineStatus"]} s */
function lag(s) {
  if (s.kafka !== "reached") return nothing(s.kafka === "not_set" ? "To see the lag, start the dashboard with --brokers." : "Kafka is out of reach.");
  return table({
    name: "Lag", rows: s.partitions, record: (p) => p,
    foot: `${s.stored_per_second.toFixed(0)} records stored and ${s.arriving_per_second.toFixed(0)} arriving per second.`,
    columns: [
      { title: "Partition", cell: (p) => `${p.topic}-${p.partition}` },
      { title: "Read up to", class: "number", cell: (p) => count(p.checkpoint) },
      { title: "Waiting", class: "number", cell: (p) => count(p.lag_records) },
      { title: "Oldest waiting", class: "number", cell: (p) => (p.lag_records ? duration(p.lag_seconds) : "–") },
    ],
  });
}

/** @param {Schemas["PipelineStatus"]} s */
const incidents = (s) => table({
  name: "Incidents", rows: s.incidents, record: (i) => i, foot: html`<code>opine status</code> says what to do.`,
  columns: [
    { title: "Partition", cell: (i) => `${i.topic}-${i.partition}` },
    { title: "What", cell: (i) => `${i.kind.replaceAll("_", " ")}, offsets ${i.from_offset} to ${i.to_offset - 1}. ${i.detail}` },
    { title: "When", cell: (i) => moment(i.at) },
  ],
});

/** @param {Schemas["Listed"][]} rows */
const versions = (rows) => table({
  name: "Versions", rows, record: (v) => ({ ...v, objection: v.objection }), foot: html`A version is one model applied to all reviews. <code>opine replay</code> makes another.`,
  columns: [
    { title: "Version", cell: (v) => v.id },
    { title: "State", cell: (v) => html`${v.active ? html`<b>${v.state}</b>` : v.state}${v.objection && `: ${v.objection}`}` },
    { title: "Progress", class: "number", cell: (v) => html`<progress max="100" value=${v.progress} aria-label="Progress" /> ${v.progress}%` },
    { title: "Reviews", class: "number", cell: (v) => count(v.reviews) },
    { title: "Triplets", class: "number", cell: (v) => count(v.triplets) },
    { title: "Model", cell: (v) => v.model },
    { title: "Created", cell: (v) => moment(v.created_at) },
  ],
});

/** @param {Schemas["DeadLetter"][]} rows */
const letters = (rows) => !rows.length ? nothing("There are none.") : table({
  name: "Dead letters", rows, record: (l) => l, foot: html`At most the first 100. <code>opine dlq</code> lists and retries them all.`,
  columns: [
    { title: "Position", cell: (l) => l.position },
    { title: "Review", cell: (l) => l.review_id || "–" },
    { title: "Reason", cell: (l) => l.reason },
    { title: "Received", cell: (l) => moment(l.received_at) },
  ],
});
