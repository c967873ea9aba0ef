// `npm run libraries` bundles these into static/libraries.js, so that building opine needs no Node.
import { BarController, BarElement, CategoryScale, Chart, Legend, LinearScale, LineController, LineElement, PointElement, Tooltip } from "chart.js";
import htm from "htm";
import { h } from "preact";

Chart.register(BarController, BarElement, CategoryScale, Legend, LinearScale, LineController, LineElement, PointElement, Tooltip);

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => import("preact").ComponentChildren} */
export const html = /** @type {any} */ (htm).bind(h);
export { Chart };
export { createContext, render } from "preact";
export { useContext, useEffect, useId, useRef, useState } from "preact/hooks";
