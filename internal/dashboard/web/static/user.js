import { address } from "./api.js";
import { html } from "./libraries.js";

/**
 * Who is looking, and what they may do. Show a control that changes something only if `user.may_edit`, or give it
 * the class `editing`, which hides it from readers. The server refuses them in any case.
 * @type {Schemas["User"]}
 */
export const user = await fetch(address("user"))
  .then((response) => (response.ok ? response.json() : Promise.reject()))
  .catch(() => ({ name: "", may_edit: true, may_import: true, may_log_in: false, sample: false }));

document.body.classList.toggle("reader", !user.may_edit);

/** Tells a reader why there is nothing to change. */
export const Role = () =>
  !user.may_edit && (user.may_log_in ? html`<a class="role" href="login">Log in to edit</a>` : html`<span class="role">Read only</span>`);

/** Leads from the made-up reviews of `opine demo` to the user's own. */
export const SampleNotice = () =>
  user.sample && html`
    <p class="notice" id="sample">
      <span>These reviews are made up. Your own are kept apart from them.</span>
      <a class="button" href="?page=imports">Import or see your own reviews</a>
    </p>`;
