import { html, useEffect, useState } from "../libraries.js";
import { to } from "../route.js";
import { Role } from "../user.js";

/** @typedef {import("../pages.js").Page} Page */

/** A column beside the page, or on a narrow screen a bar whose button unfolds it. @param {{sections: Record<string, Page[]>, current: Page}} props */
export function Navigation({ sections, current }) {
  const [unfolded, setUnfolded] = useState(false);
  const link = (/** @type {Page} */ page) =>
    page.title && html`<a href=${to(page.name)} aria-current=${page === current ? "page" : null} onClick=${() => setUnfolded(false)}>${page.title}</a>`;
  return html`
    <header onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Escape" && setUnfolded(false)}>
      <a class="brand" href="?" onClick=${() => setUnfolded(false)}><img src="static/icon.svg" alt="" />opine</a>
      <button class="menu" aria-expanded=${unfolded} aria-controls="pages" onClick=${() => setUnfolded(!unfolded)}>Menu</button>
      <nav id="pages" aria-label="Pages" class=${unfolded ? "unfolded" : null}>
        ${Object.entries(sections).map(([heading, pages]) => html`
          <div role="group" aria-label=${heading}><span aria-hidden="true">${heading}</span>${pages.map(link)}</div>`)}
      </nav>
      <div class="session"><${Role} /><${DarkMode} /></div>
    </header>`;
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
