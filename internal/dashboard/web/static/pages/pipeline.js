import { Shared, useRequest, useTicks } from "../api.js";
import { ago, count, duration, moment } from "../format.js";
import { html, useContext } from "../libraries.js";
import { nothing, panel, tile } from "../parts/panel.js";
import { table } from "../parts/table.js";

const POLL_SECONDS = 10;

export function Pipeline() {
  const { state, workers, silent } = useContext(Shared);
  const [ticks] = useTicks(POLL_SECONDS);
  const status = useRequest("status", {}, ticks);
  // What was known before the database fell silent would look like health.
  const s = silent || status.error ? undefined : status.data;
  const alive = silent ? undefined : workers;
  const blocked = alive?.filter((w) => w.blocked).length;
  return html`
    ${silent && html`<p class="notice error" role="status">There is no answer from the database, so the state of the pipeline is not known. The tables below are from its last answer.</p>`}
    <div class="tiles">
      ${tile("Workers", alive ? count(alive.length) : "–", alive && (!alive.length ? html`Start one with <code>opine run</code>` : blocked ? `${blocked} blocked` : "running"))}
      ${tile("Last record stored", state.stored_at ? ago(state.stored_at) : "Never", state.stored_at && moment(state.stored_at))}
      ${tile("Records waiting", s?.kafka === "reached" ? count(s.lag_records) : "–", s && (s.kafka === "reached" ? outlook(s) : "not known without Kafka"))}
      ${tile("Dead letters", s ? count(s.dead_letters) : "–", "records that could not be scored")}
    </div>
    ${!!status.data?.incidents.length && panel({ title: "Incidents", answer: status, show: incidents })}
    ${!!status.data?.workers.length && panel({ id: "workers", title: "Workers", answer: status, show: workerTable })}
    ${panel({ id: "versions", title: "Versions", answer: useRequest("versions", {}, ticks), show: versions })}
    ${panel({ id: "letters", title: "Dead letters", answer: useRequest("dead-letters", {}, ticks), show: letters })}
    ${panel({ id: "lag", title: "Lag", answer: status, show: lag })}`;
}

/** @param {Schemas["PipelineStatus"]} s */
const outlook = (s) => ({
  no_worker: s.lag_records ? "and no worker is running to score them" : "but no worker is running to score new ones",
  unread: s.lag_records ? "and no worker is scoring their topic" : "but no worker may score new ones",
  caught_up: "caught up",
  paused: "in paused partitions: see the incidents",
  catching_up: `about ${duration(s.catch_up_seconds ?? 0)} to catch up`,
  falling_behind: "arriving faster than they are scored",
  nothing_stored_yet: "a worker has yet to store its next batch",
})[s.outlook];

/** @param {Schemas["PipelineStatus"]} s */
const workerTable = (s) => table({
  name: "Workers", rows: s.workers, record: (w) => ({ ...w, topics: w.topics.join(" ") }), foot: "Rates are over the last minute.",
  columns: [
    { title: "Host", cell: (w) => w.host },
    { title: "Topics", cell: (w) => w.topics.join(", ") },
    { title: "State", cell: (w) => (w.blocked ? html`<b class="negative">Writes nothing:</b> <span class="text">${w.blocked}</span>` : "running") },
    { title: "Records a second", class: "number", cell: (w) => w.stored_per_second.toFixed(1) },
  ],
});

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
  name: "Versions", rows, record: (v) => ({ ...v, objection: v.objection }), foot: html`A version is one model's results for all reviews. <code>opine replay</code> makes another.`,
  columns: [
    { title: "Version", cell: (v) => v.id },
    { title: "State", cell: (v) => html`${v.active ? html`<b>${v.state}</b>` : v.state}${v.objection && `: ${v.objection}`}` },
    { title: "Progress", class: "number", cell: (v) => html`<progress max="100" value=${v.progress} aria-label="Progress" /> ${v.progress}%` },
    { title: "Reviews", class: "number", cell: (v) => count(v.reviews) },
    { title: "Mentions of aspects", class: "number", cell: (v) => count(v.triplets) },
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
