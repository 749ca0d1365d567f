// The rig's settings, as a form or as the file's text.

import { get, send } from "./api.js";
import { fill, html } from "./dom.js";
import { COMPONENTS } from "./fields.js";
import { button, choice, field, hint, notice, prose, row } from "./widgets.js";
import { messageOf } from "./words.js";

/** @import { Component, Field } from "./fields.js" */
/** @import { Section, Setting, Settings, Status } from "./types.js" */

/**
 * @param {Section | null | undefined} values
 * @param {string} key
 */
function valueAt(values, key) {
  const found = key.split(".").reduce((section, name) => /** @type {Section} */ (section?.[name]), values);
  return /** @type {Setting} */ (/** @type {unknown} */ (found ?? null));
}

/**
 * The keys of a section's own settings and subsections.
 * @param {Section} values
 * @param {string} section
 */
const keysOf = (values, section) => Object.keys(values[section] ?? {}).map((key) => `${section}.${key}`);

/**
 * What is no number is passed on as typed, for the daemon to refuse by name.
 * @param {Field} field
 * @param {HTMLInputElement} input
 * @returns {Setting}
 */
function typed({ type }, input) {
  const text = input.value.trim();
  if (type === "flag") return input.checked;
  if (!text || type === "text") return text || null;
  if (type === "pins") {
    const pins = text
      .split(/[\s,;[\]]+/)
      .filter(Boolean)
      .map(Number);
    return pins.every(Number.isFinite) ? pins : text;
  }
  const number = Number(text.replace(/,(?=\d\d?$)/, ".").replace("−", "-"));
  return Number.isFinite(number) ? number : text;
}

/**
 * One part of the rig: its kind, and the fields of that kind.
 * @param {Component} component
 * @param {Section} stored
 * @param {Settings["examples"]} examples
 */
function componentForm({ section, title, kinds }, stored, examples) {
  const kindOf = (/** @type {Section} */ values) => String(valueAt(values, `${section}.kind`) ?? "");
  const options = Object.entries(kinds).map(([value, { name }]) =>
    html("option", { value, selected: value === kindOf(stored) }, name),
  );
  const kind = html("select", { "aria-label": `${title}: kind`, hidden: options.length < 2 }, ...options);
  const groups = html("div", { class: "stack" });
  /** @type {{ key: string, read: () => Setting }[]} */
  let controls = [];

  function draw() {
    const source = [stored, ...examples.map(({ values }) => values)].find((values) => kindOf(values) === kind.value);
    controls = [];
    /** @param {Field} setting */
    function control(setting) {
      const key = `${section}.${setting.key}`;
      const value = source ? valueAt(source, key) : (setting.usual ?? null);
      const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
      const input =
        setting.type === "flag"
          ? html("input", { type: "checkbox", name: key, checked: value === true })
          : html("input", { type: "text", name: key, value: text, autocapitalize: "none", spellcheck: "false" });
      controls.push({ key, read: () => typed(setting, input) });
      if (setting.type === "flag") return html("label", { class: "tick" }, input, setting.label);
      const labelled = field(setting.label, input);
      labelled.classList.toggle("wide", /^(url|port)$/.test(setting.key));
      return labelled;
    }
    fill(
      groups,
      ...kinds[kind.value].groups.map(({ title, fields }) =>
        html("fieldset", { class: "fields" }, title && html("legend", {}, title), ...fields.map(control)),
      ),
    );
  }
  kind.addEventListener("change", draw);
  draw();

  return {
    element: html("section", { class: "stack", "aria-label": title }, html("h3", {}, title), kind, groups),
    /** @returns {[string, Setting][]} Only what differs, so that defaults stay out of the file. */
    changes() {
      /** @type {[string, Setting][]} */
      const entered = controls.map(({ key, read }) => [key, read()]);
      if (kind.value === kindOf(stored))
        return entered.filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(valueAt(stored, key)));
      /** @type {[string, Setting][]} */
      const cleared = keysOf(stored, section).map((key) => [key, null]);
      return [...cleared, ...entered, [`${section}.kind`, kind.value]];
    },
  };
}

export function settingsPanel() {
  const [editor, message] = [html("div", { class: "column" }), html("div", { class: "stack", role: "status" })];
  const mode = choice(
    "Edit as",
    [
      ["form", "Form"],
      ["text", "Text"],
    ],
    load,
  );
  /** @type {() => object} */
  let edit = () => ({});
  const save = button(
    "Save",
    async () => {
      try {
        await send("settings", edit(), "PUT");
        await load();
        fill(message, notice("good", "Saved."));
      } catch (error) {
        fill(
          message,
          notice("bad", html("strong", {}, "Nothing was changed"), html("p", {}, ...prose(messageOf(error)))),
        );
      }
      message.scrollIntoView({ block: "nearest" });
    },
    { look: "primary" },
  );

  /** @param {Settings} settings */
  function drawText({ text, path, examples }) {
    const area = html(
      "textarea",
      { rows: 18, wrap: "off", spellcheck: "false", autocapitalize: "none", "aria-label": "The rig file" },
      text,
    );
    const starts = examples.map(({ name, text }) => button(name, () => (area.value = text), { look: "chip" }));
    edit = () => ({ text: area.value });
    fill(editor, !text && hint("Start from an example:"), !text && row(...starts), area, hint(path));
  }

  /**
   * @param {Section} values
   * @param {Settings["examples"]} examples
   */
  function drawForm(values, examples) {
    const forms = COMPONENTS.map((component) => componentForm(component, values, examples));
    edit = () => ({ changes: Object.fromEntries(forms.flatMap((form) => form.changes())) });
    fill(
      editor,
      hint("Pins are GPIO (BCM) numbers. Leave a field empty for what is not fitted."),
      ...forms.map((form) => form.element),
    );
  }

  async function load() {
    const settings = /** @type {Settings} */ (await get("settings"));
    mode.element.hidden = !settings.values;
    if (settings.values && mode.get() === "form") drawForm(settings.values, settings.examples);
    else drawText(settings);
    fill(message, settings.text && settings.error && notice("bad", ...prose(settings.error)));
  }

  return {
    element: html("div", { class: "column" }, mode.element, editor, message, save),
    /** Loads the file the first time only, so that unsaved edits survive a look at another step. */
    open: () => editor.hasChildNodes() || load(),
    /** @param {Status} status */
    update: ({ state }) => void (save.disabled = state !== "idle" && state !== "unavailable"),
  };
}
