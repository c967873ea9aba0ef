import { Changes } from "./pages/changes.js";
import { Check } from "./pages/check.js";
import { Compare } from "./pages/compare.js";
import { FixFirst } from "./pages/fix.js";
import { Imports } from "./pages/imports.js";
import { Overview } from "./pages/overview.js";
import { Pipeline } from "./pages/pipeline.js";
import { Reviews } from "./pages/reviews.js";
import { Stars } from "./pages/stars.js";
import { Subject } from "./pages/subject.js";
import { Themes } from "./pages/themes.js";
import { Try } from "./pages/try.js";
import { param } from "./route.js";
import { Answers } from "./trust/answers.js";
import { Suspects } from "./trust/suspects.js";

/**
 * @typedef {object} Page
 * @property {string} name What the address calls it. The front page's is empty.
 * @property {string} [title] A page with a title is in the navigation. One without is headed by its subject.
 * @property {() => Children} view
 * @property {boolean} [unfiltered] The filters do not apply to it.
 * @property {boolean} [evenIfEmpty] It also shows where no review passes the filters. Other pages then give way to the reason.
 * @property {boolean} [withoutVersion] It also shows before any worker has run.
 */

/** The pages, under the navigation's headings. @type {Record<string, Page[]>} */
export const sections = {
  Understand: [
    { name: "", title: "Fix first", view: FixFirst },
    { name: "overview", title: "Overview", view: Overview },
    { name: "subject", view: Subject },
    { name: "changes", title: "What changed", view: Changes },
    { name: "stars", title: "What costs stars", view: Stars },
    { name: "compare", title: "Compare", view: Compare },
  ],
  Read: [
    { name: "reviews", title: "Reviews", view: Reviews, evenIfEmpty: true },
    { name: "answers", title: "Answer first", view: Answers },
    { name: "suspects", title: "Suspects", view: Suspects, evenIfEmpty: true },
  ],
  Refine: [
    { name: "themes", title: "Themes", view: Themes, unfiltered: true },
    { name: "check", title: "Check results", view: Check, unfiltered: true },
    { name: "try", title: "Try it", view: Try, unfiltered: true },
  ],
  Data: [
    { name: "imports", title: "Imports", view: Imports, unfiltered: true, withoutVersion: true },
    { name: "pipeline", title: "Pipeline", view: Pipeline, unfiltered: true },
  ],
};

/** The page that the address names, or else the front page. */
export function currentPage() {
  const all = Object.values(sections).flat();
  return all.find(({ name }) => name === param("page")) ?? /** @type {Page} */ (all.find(({ name }) => !name));
}
