import { Shared, useRequest, useSubject, useTicks } from "./api.js";
import { ago, moment } from "./format.js";
import { html, render, useEffect, useRef, useState } from "./libraries.js";
import { currentPage, sections } from "./pages.js";
import { Navigation } from "./parts/navigation.js";
import { Failure } from "./parts/panel.js";
import { Filtered, NoReviews } from "./parts/selection.js";
import { unreadNotice } from "./parts/unread.js";
import { keepPlace, startAtTheTop } from "./place.js";
import { followLink, param, params, to } from "./route.js";
import { SampleNotice } from "./user.js";

const POLL_SECONDS = 5;

function App() {
  const [, setAddress] = useState(location.search);
  useEffect(() => addEventListener("popstate", () => setAddress(location.search)), []);
  const [ticks, poll] = useTicks(POLL_SECONDS);
  const answer = useRequest("state", {}, ticks);
  const workers = useRequest("workers", {}, ticks).data;
  const state = answer.data;
  const version = (useRef({ first: "" }).current.first ||= state?.version ?? "");
  const newerModel = useRequest("newer-model", version ? {} : null, state?.version).data?.newer_model;
  const silent = answer.late || !!answer.error;
  const subject = useSubject(state, version);

  const page = currentPage();
  // It reads all figures, so it is asked once a minute. Beside an import, it follows at once.
  const tellsOfUnread = version && ["", "overview", "pipeline", "imports"].includes(page.name) && !param("upload");
  const asOf = page.name === "imports" ? state?.refreshed_at : state?.refreshed_at?.slice(0, "2026-01-31T12:00".length);
  const unread = useRequest("unread", tellsOfUnread ? {} : null, `${state?.version} ${asOf}`).data?.why;
  const title = page.title ?? subject.data?.label ?? "";
  const products = page.unfiltered ? "" : params("product").join(", ");
  document.title = [title, products, "opine"].filter(Boolean).join(" · ");
  const identity = `${page.name} ${page.title ?? param("subject")}`;
  const shown = useRef(identity);
  useEffect(() => {
    if (shown.current !== identity) startAtTheTop();
    shown.current = identity;
  }, [identity]);
  const view = html`<${page.view} key=${identity} />`;

  return html`
    <a class="skip" href="#content">Skip to the content</a>
    <${Navigation} sections=${sections} current=${page} />
    <main id="content" aria-busy=${!state && !answer.error}>
      <div class="title">
        <h1><bdi>${title}</bdi>${products && html` <small><bdi>${products}</bdi></small>`}</h1>
        ${freshness(answer, workers)}
      </div>
      <${SampleNotice} />
      ${answer.error && html`<${Failure} answer=${answer} />`}
      ${state && state.version !== version && html`
        <p class="notice" role="status">
          Another version of the results is active now. This page still shows ${version}.
          <button onClick=${() => location.reload()}>Show ${state.version}</button>
        </p>`}
      ${state?.themes_pending && !page.unfiltered && html`<p class="notice" role="status">The themes are being applied to all reviews. Until that is done, pages by theme are slower.</p>`}
      ${tellsOfUnread && unread && unreadNotice("unread", unread, "opine replay --model multilingual --promote")}
      ${newerModel && !unread && ["", "overview", "pipeline"].includes(page.name) && html`
        <p class="notice" id="newer-model">
          These results come from an older model. To score all reviews with the one that is built in now,
          run <code>opine replay --model builtin --promote</code>.
        </p>`}
      ${state && html`
        <${Shared.Provider} value=${{ state, version, workers, silent, subject, poll }}>
          ${!version && !page.withoutVersion ? html`<${NoReviews} />` : page.unfiltered ? view : html`<${Filtered} evenIfEmpty=${page.evenIfEmpty}>${view}<//>`}
        <//>`}
    </main>`;
}

/** Says how far the page can be taken as current. @param {Answer<Schemas["State"]>} answer @param {Schemas["Worker"][] | undefined} workers */
function freshness({ data: state, late, error }, workers) {
  if (late) return html`<p class="freshness negative" role="status">The database is not answering. This page may be out of date.</p>`;
  if (error || !state?.version) return null;
  const idle = workers?.every((w) => w.blocked);
  return html`
    <p class="freshness quiet">
      ${state.refreshed_at && html`<span title=${moment(state.refreshed_at)}>Refreshed ${ago(state.refreshed_at)}</span>`}
      ${idle && html`<a href=${to("pipeline")}>New reviews are not being scored</a>`}
    </p>`;
}

keepPlace();
addEventListener("click", followLink);
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
