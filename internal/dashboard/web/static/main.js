import { Shared, useRequest, useTicks } from "./api.js";
import { ago, moment } from "./format.js";
import { html, render, useEffect, useRef, useState } from "./libraries.js";
import { Changes } from "./pages/changes.js";
import { Compare } from "./pages/compare.js";
import { Overview } from "./pages/overview.js";
import { Pipeline } from "./pages/pipeline.js";
import { Reviews } from "./pages/reviews.js";
import { Stars } from "./pages/stars.js";
import { Subject } from "./pages/subject.js";
import { Themes } from "./pages/themes.js";
import { Try } from "./pages/try.js";
import { Filters } from "./parts/filters.js";
import { Failure } from "./parts/panel.js";
import { followLink, param, params, to } from "./route.js";
import { Role } from "./user.js";

const POLL_SECONDS = 5;

/** @type {{name: string, title?: string, view: () => Children, unfiltered?: boolean}[]} */
const pages = [
  { name: "", title: "Overview", view: Overview },
  { name: "subject", view: Subject },
  { name: "changes", title: "What changed", view: Changes },
  { name: "stars", title: "What costs stars", view: Stars },
  { name: "compare", title: "Compare", view: Compare },
  { name: "reviews", title: "Reviews", view: Reviews },
  { name: "themes", title: "Themes", view: Themes, unfiltered: true },
  { name: "try", title: "Try it", view: Try, unfiltered: true },
  { name: "pipeline", title: "Pipeline", view: Pipeline, unfiltered: true },
];

function App() {
  const [, setAddress] = useState(location.search);
  useEffect(() => addEventListener("popstate", () => setAddress(location.search)), []);
  const [ticks, poll] = useTicks(POLL_SECONDS);
  const answer = useRequest("state", {}, ticks);
  const kept = useRef(/** @type {{state?: Schemas["State"], version?: string}} */ ({})).current;
  kept.state = answer.data ?? kept.state;
  kept.version ||= kept.state?.version;
  const { state, version } = kept;
  const newerModel = useRequest("newer-model", version ? {} : null, state?.version).data?.newer_model;

  const page = pages.find(({ name }) => name === param("page")) ?? pages[0];
  const title = page.title ?? param("subject");
  const products = page.unfiltered ? "" : params("product").join(", ");
  document.title = [title, products, "opine"].filter(Boolean).join(" · ");
  const heading = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = useRef(title);
  useEffect(() => {
    if (shown.current !== title) heading.current?.focus({ preventScroll: true });
    shown.current = title;
  }, [title]);
  useEffect(() => void scrollTo(0, 0), [title, param("offset")]);

  return html`
    <a class="skip" href="#content">Skip to the content</a>
    <header>
      <a class="brand" href="?"><img src="static/icon.svg" alt="" />opine</a>
      <nav aria-label="Pages">
        ${pages.map((p) => p.title && html`<a href=${to(p.name)} aria-current=${p === page ? "page" : null}>${p.title}</a>`)}
      </nav>
      <${Role} />
      <${DarkMode} />
    </header>
    <main id="content">
      <div class="title">
        <h1 ref=${heading} tabindex="-1"><bdi>${title}</bdi>${products && html` <small><bdi>${products}</bdi></small>`}</h1>
        ${state?.refreshed_at && html`<p class="quiet" title=${moment(state.refreshed_at)}>Refreshed ${ago(state.refreshed_at)}</p>`}
      </div>
      ${answer.error && html`<${Failure} answer=${answer} />`}
      ${state && state.version !== version && html`
        <p class="notice" role="status">
          Another version of the results is active now. This page keeps to ${version}.
          <button onClick=${() => location.reload()}>Show ${state.version}</button>
        </p>`}
      ${state && !version && html`
        <section class="panel empty">
          <h2>No reviews yet</h2>
          <p>Send some with <code>opine publish FILE</code>, and score them with <code>opine run</code>. This page then fills by itself.</p>
        </section>`}
      ${state?.stored_at && !state.refreshed_at && html`<p class="notice" role="status">Reviews have arrived. Their totals follow within a minute.</p>`}
      ${newerModel && ["", "pipeline"].includes(page.name) && html`
        <p class="notice" id="newer-model">
          These results come from an older model. To score all reviews with the one that is built in now,
          run <code>opine replay --model builtin --promote</code>.
        </p>`}
      ${version && html`
        <${Shared.Provider} value=${{ state, version, poll }}>
          ${!page.unfiltered && html`<${Filters} />`}
          <${page.view} />
        <//>`}
    </main>`;
}

function DarkMode() {
  const [chosen, setChosen] = useState(localStorage.getItem("scheme") ?? "");
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.style.colorScheme = chosen;
  const toggle = () => {
    localStorage.setItem("scheme", dark ? "light" : "dark");
    setChosen(dark ? "light" : "dark");
  };
  useEffect(() => void dispatchEvent(new Event("scheme")), [chosen]);
  return html`<button class="plain" aria-pressed=${dark} aria-label="Dark mode" title="Dark mode" onClick=${toggle}>◐</button>`;
}

addEventListener("click", followLink);
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
