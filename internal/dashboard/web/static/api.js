import { createContext, useContext, useEffect, useState } from "./libraries.js";
import { handsOff } from "./place.js";
import { filters, param, query } from "./route.js";

/** An answer that takes longer than this is late. */
const LATE_MS = 5000;

/**
 * What all parts of a page share. `version` stays as it was when the page loaded, `workers` are those that are alive,
 * `silent` is set while the server or its database does not answer, and `subject` is the one that the address names.
 * @type {import("preact").Context<{state: Schemas["State"], version: string, workers?: Schemas["Worker"][], silent: boolean, subject: Answer<Schemas["Title"]>, poll: () => void}>}
 */
export const Shared = createContext(/** @type {any} */ (null));

/** The address of a path under api/. The page's own may hold a login, which fetch refuses. @param {string} path */
export const address = (path) => new URL(`api/${path}`, location.origin + location.pathname).href;

/** @param {string} path @param {RequestInit} options @returns {Promise<any>} */
async function request(path, options) {
  const response = await fetch(address(path), options).catch(() => {
    throw new Error("The dashboard's server is out of reach.");
  });
  if (response.ok) return response.json();
  const text = await response.text();
  if (!response.headers.get("Content-Type")?.includes("json")) throw new Error(text.slice(0, 200));
  /** @type {Schemas["ErrorModel"]} */
  const { detail = "", errors } = JSON.parse(text);
  const message = errors?.map((e) => `${e.location?.replace("query.", "")}: ${e.message}`).join("; ") ?? detail;
  throw new Error(`${message[0].toUpperCase()}${message.slice(1)}.`);
}

/** @param {string} method @param {string} path @param {object} body */
export const send = (method, path, body) =>
  request(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/**
 * Asks, and asks again when `tick` changes. The last answer stays meanwhile, and also if that fails. A slow one is waited for.
 * @template {string} Path
 * @param {Path} path @param {Params | null} values Null asks nothing. @param {unknown} tick
 * @param {number} [state] The state of the figures that all parts of the page keep to.
 * @returns {Answer<Reply<Path>>}
 */
export function useRequest(path, values, tick, state) {
  const asked = values && path + query(values);
  const [tries, setTries] = useState(0);
  const [last, setLast] = useState(/** @type {{asked?: string, tick?: unknown, data?: any, error?: string}} */ ({}));
  const [late, setLate] = useState(false);
  const settled = last.asked === asked;
  const [wanted, setWanted] = useState(tick);
  useEffect(() => {
    if (settled && last.tick === wanted) setWanted(tick);
  }, [settled, last, tick]);
  useEffect(() => {
    if (!asked) return;
    const controller = new AbortController();
    const timer = setTimeout(() => setLate(true), LATE_MS);
    const endWait = () => {
      clearTimeout(timer);
      setLate(false);
    };
    const take = async (/** @type {any} */ data, /** @type {string=} */ error) => {
      if (controller.signal.aborted) return;
      endWait();
      if (settled) await handsOff();
      // What has not changed stays the same object, so that no chart is drawn again.
      const same = settled && (error || JSON.stringify(data) === JSON.stringify(last.data));
      if (!controller.signal.aborted) setLast({ asked, tick: wanted, data: same ? last.data : data, error });
    };
    request(path + query({ ...values, state }), { signal: controller.signal })
      .then((data) => take(data, undefined), (error) => take(undefined, error.message));
    return () => {
      controller.abort();
      endWait();
    };
  }, [asked, wanted, tries]);
  return { ...(settled ? last : {}), late, retry: () => setTries(tries + 1) };
}

/**
 * Asks about the page's version under the filters, and again whenever the figures change.
 * @template {string} Path
 * @param {Path} path @param {Params} values
 */
export function useAnswer(path, values = {}) {
  const { state, version } = useContext(Shared);
  return useRequest(path, { version, ...filters(), ...values }, `${state.state} ${state.themes_revision} ${state.problem_edits} ${state.turns_revision}`, state.state);
}

/** Counts up at an interval while the page is in view. @param {number} seconds @returns {[number, () => void]} */
export function useTicks(seconds) {
  const [ticks, setTicks] = useState(0);
  const tick = () => setTicks((n) => n + 1);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || tick(), seconds * 1000);
    return () => clearInterval(timer);
  }, [seconds]);
  return [ticks, tick];
}

/**
 * What subjects are, unless the address says: categories if the model has them, or else themes once the user has some.
 * An address that names a subject but not its kind never means a category.
 * @param {Schemas["State"]} state
 */
const grouping = (state) => param("by") || (state.categories && !param("subject") ? "category" : state.themes ? "theme" : "aspect");

export const useGrouping = () => grouping(useContext(Shared).state);

/** What the address's subject is called, once that is known. @param {Schemas["State"] | undefined} state @param {string} version */
export function useSubject(state, version) {
  const subject = param("subject");
  return useRequest("subject", state && version && subject ? { version, by: grouping(state), subject } : null, `${state?.state} ${state?.themes_revision}`);
}
