// The small controls that every view shares.

import { byId, html } from "./dom.js";
import { icon } from "./icons.js";
import { messageOf, sentence } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Icon } from "./icons.js" */

/** Long enough to read two lines. */
const TOAST_MS = 7000;
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), TOAST_MS);
}

/**
 * Runs `action`, and shows its failure to the owner.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error));
  }
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ icon?: Icon, look?: string, iconOnly?: boolean }} [options]
 */
export function button(label, action, { icon: name, look = "", iconOnly = false } = {}) {
  const attributes = iconOnly
    ? { class: `button square ${look}`, "aria-label": label, title: label }
    : { class: `button ${look}` };
  const element = html("button", { type: "button", ...attributes }, name && icon(name), !iconOnly && label);
  element.addEventListener("click", () => attempt(action));
  return element;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return html("section", { class: "card", "aria-label": title }, html("h2", {}, title), ...children);
}

/**
 * A message of the daemon's as a sentence, with what it puts in backticks shown as code.
 * @param {string} message
 */
export function prose(message) {
  return sentence(message)
    .split("`")
    .map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/** @param {Child[]} children */
export function row(...children) {
  return html("div", { class: "row" }, ...children);
}

/** @param {Child[]} children */
export function hint(...children) {
  return html("p", { class: "hint" }, ...children);
}

/**
 * @param {"good" | "warn" | "bad" | "info"} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
  const symbol = /** @type {const} */ ({ good: "check", warn: "alert", bad: "alert", info: "info" })[tone];
  return html("div", { class: `notice ${tone}` }, icon(symbol), html("div", {}, ...children));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

let groups = 0;

/**
 * A row of radio buttons.
 * @param {string} label
 * @param {[value: string, text: string][]} choices The first is chosen to begin with.
 * @param {(value: string) => unknown} [changed]
 */
export function choice(label, choices, changed) {
  const name = `choice-${groups++}`;
  const inputs = choices.map(([value], index) => html("input", { type: "radio", name, value, checked: index === 0 }));
  const labels = choices.map(([, text], index) => html("label", {}, inputs[index], html("span", {}, text)));
  const group = html("div", { class: "choice", role: "radiogroup", "aria-label": label }, ...labels);
  const get = () => inputs.find((input) => input.checked)?.value ?? "";
  group.addEventListener("change", () => attempt(() => changed?.(get())));
  return {
    element: html("div", { class: "field" }, html("span", { "aria-hidden": "true" }, label), group),
    get,
    /** @param {string} value */
    set: (value) => inputs.forEach((input) => (input.checked = input.value === value)),
  };
}

/**
 * Shows a fetched picture, and frees the one before.
 * @param {HTMLImageElement} image
 * @param {Blob} blob
 */
export function showBlob(image, blob) {
  const earlier = image.src;
  image.src = URL.createObjectURL(blob);
  if (earlier) URL.revokeObjectURL(earlier);
}
