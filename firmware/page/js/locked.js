// What a visitor without the token sees.

import { get } from "./api.js";
import { html } from "./dom.js";
import { icon } from "./icons.js";
import { remember } from "./memory.js";
import { attempt, field, hint } from "./widgets.js";

/** @param {string} text A link that holds the token, or the token alone. */
export function takeToken(text) {
  remember("token", (text.split("token=").pop() ?? "").replace(/[^\w-]/g, ""));
}

/** @param {() => void} reconnect */
export function lockedView(reconnect) {
  const input = html("input", {
    type: "text",
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const form = html(
    "form",
    { class: "stack" },
    field("Link or token", input),
    html("button", { class: "button primary" }, "Unlock"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    takeToken(input.value);
    attempt(() => get("status").then(reconnect));
  });
  const element = html(
    "section",
    { class: "card welcome", hidden: true },
    html("span", { class: "emblem" }, icon("lock")),
    html("h1", {}, "This robot is locked"),
    hint(
      "Scan its QR code, or paste its link here. To see them again, run ",
      html("code", {}, "sudo tubebot link"),
      " on the robot.",
    ),
    form,
  );
  return { element };
}
