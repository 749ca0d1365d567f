// The rig's settings: one draft, shown as a form or as the file's text, and saving it without undoing anyone's change.

import { Refusal, get, send } from "./api.js";
import { fill, html } from "./dom.js";
import { settingsForm } from "./settings-form.js";
import { button, choice, hint, notice, prose, row } from "./widgets.js";
import { messageOf } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Devices, Draft, Section, Settings, Status } from "./types.js" */

const CONFLICT = 409;

/** @param {Devices} devices */
function pluggedIn({ pi_cameras, cameras, ports, phones }) {
  const list = (/** @type {string[]} */ names) => names.join("; ") || "none";
  const named = (/** @type {Devices["ports"]} */ found) => found.map(({ name, path }) => `${name} (${path})`);
  const allCameras = [...pi_cameras.map((sensor) => `Pi camera ${sensor}`), ...named(cameras)];
  const android = list(phones.map(({ name, serial }) => `${name} (${serial})`));
  return [
    hint(`Cameras found: ${list(allCameras)}.`),
    hint(`Serial ports found: ${list(named(ports))}.`),
    hint(...prose(`Android devices found: ${android}. To play on one with no rig, run \`tubebot serve --adb\`.`)),
  ];
}

/** @param {Settings} settings */
const listenAddress = ({ values }) => /** @type {Section | undefined} */ (values?.server)?.listen ?? null;

/**
 * The lines of `text` that `other` lacks.
 * @param {string} text
 * @param {string} other
 */
function linesOnlyIn(text, other) {
  const known = new Set(other.split("\n"));
  return text.split("\n").filter((line) => !known.has(line));
}

export function settingsPanel() {
  const [editor, message] = [html("div", { class: "column" }), html("div", { class: "stack", role: "status" })];
  const found = html("div", { class: "found" });
  const mode = choice(
    "Edit as",
    [
      ["form", "Form"],
      ["text", "Text"],
    ],
    redraw,
  );
  const saveButton = button("Save", save, { look: "primary" });
  /** @type {Settings} The file as it was when editing began. */
  let stored;
  /** @type {Devices} */
  let devices;
  /** @type {() => { text?: string, changes?: object }} With no text, the changes go to whatever is stored by then. */
  let edit = () => ({});
  /** @type {ReturnType<typeof settingsForm> | null} */
  let form = null;
  /** @type {Status | null} */
  let latest = null;
  let [edited, saving] = [false, false];

  /** @param {Parameters<typeof notice>} parts */
  function tell(...parts) {
    fill(message, notice(...parts));
    message.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} why */
  const refuse = (why) => tell("bad", html("strong", {}, "Nothing was changed"), html("p", {}, ...prose(why)));

  /** @param {Pick<Draft, "text" | "values">} draft */
  function draw({ text, values }) {
    form = values && mode.get() === "form" ? settingsForm(values, stored.examples, devices) : null;
    if (form) {
      const { changes } = form;
      edit = () => ({ text: text === stored.text ? undefined : text, changes: changes() });
      return fill(editor, form.element);
    }
    const attributes = {
      rows: 18,
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "none",
      "aria-label": "The rig file",
    };
    const area = html("textarea", attributes, text);
    const starts = stored.examples.map(({ name, text }) =>
      button(name, () => ([area.value, edited] = [text, true]), { look: "chip" }),
    );
    /** @type {Child[]} */
    const welcome = [
      hint("Start from an example:"),
      row(...starts),
      hint(...prose("An Android phone needs no rig: run `tubebot serve --adb`")),
    ];
    mode.set("text");
    edit = () => ({ text: area.value });
    fill(editor, ...(text ? [] : welcome), area, hint(stored.path));
  }

  /** @returns {Promise<Draft>} */
  const preview = () => send("settings/preview", edit());

  /** Shows the draft in the chosen mode, with its unsaved edits. */
  async function redraw() {
    const draft = await preview().catch((error) => {
      mode.set(form ? "form" : "text");
      throw error;
    });
    if (edit().text === undefined) stored = { ...stored, ...draft.from };
    const needsText = mode.get() === "form" && draft.error;
    if (needsText && form) return;
    draw(draft);
    fill(message);
    if (needsText)
      tell("bad", html("strong", {}, "The form needs this mended first"), html("p", {}, ...prose(needsText)));
  }

  async function lookAgain() {
    devices = await get("devices");
    fill(
      found,
      ...pluggedIn(devices),
      button("Look again", () => lookAgain().then(redraw), { look: "small" }),
    );
  }

  async function load() {
    [stored] = await Promise.all([get("settings"), lookAgain()]);
    edited = false;
    draw(stored);
    fill(message, stored.text && stored.error && notice("bad", ...prose(stored.error)));
  }

  /** The draft stays in the editor. */
  async function explainConflict() {
    const theirs = /** @type {Settings} */ (await get("settings"));
    const lines = [
      ...linesOnlyIn(stored.text, theirs.text).map((line) => `− ${line}`),
      ...linesOnlyIn(theirs.text, stored.text).map((line) => `+ ${line}`),
    ];
    const overwrite = () => {
      stored = { ...stored, revision: theirs.revision };
      return save();
    };
    tell(
      "warn",
      html("strong", {}, "Not saved: the file was changed elsewhere"),
      html("p", {}, "Your edits are still above. Copy these changes into them first, if you want both:"),
      html("pre", {}, lines.join("\n")),
      row(button("Save mine over it", overwrite, { look: "small" }), button("Drop mine", load, { look: "small" })),
    );
  }

  /**
   * @param {string} text
   * @param {number} revision
   */
  async function store(text, revision) {
    const listened = listenAddress(stored);
    try {
      await send("settings", { text, revision }, "PUT");
    } catch (error) {
      // Only the reply may have been lost, so the file itself is asked.
      const now = /** @type {Settings | null} */ (await get("settings").catch(() => null));
      if (!now && !(error instanceof Refusal))
        return tell(
          "warn",
          html("strong", {}, "It may or may not have been saved"),
          html("p", {}, "The robot did not answer. Save again once it is back."),
        );
      if (now?.text !== text) {
        const conflict = error instanceof Refusal && error.status === CONFLICT && now && now.revision !== revision;
        return conflict ? explainConflict() : refuse(messageOf(error));
      }
    }
    if (!stored.values) mode.set("form");
    await load().catch(() => {});
    const moved = ![listened, stored.listening, null].includes(listenAddress(stored));
    if (latest?.simulator)
      tell("good", "Saved until the simulator is started again. Its wires and camera stay as they are.");
    else tell("good", moved ? "Saved. Restart Tubebot for it to listen there." : "Saved.");
  }

  async function save() {
    if (saving) return;
    saving = true;
    try {
      const revision = edit().text === undefined ? null : stored.revision;
      const draft = await preview();
      fill(message);
      if (!draft.error) await store(draft.text, revision ?? draft.from.revision);
      else if (!(draft.key && form?.mark(draft.key, draft.complaint ?? ""))) refuse(draft.error);
    } catch (error) {
      refuse(messageOf(error));
    } finally {
      saving = false;
    }
  }

  editor.addEventListener("input", () => {
    edited = true;
    // A conflict's lines are needed while they are being copied in.
    if (!message.querySelector("pre")) fill(message);
  });
  const wait = hint("Settings can be saved once the robot is at rest.");

  return {
    element: html("div", { class: "column" }, found, mode.element, editor, message, saveButton, wait),
    /** Reads the file afresh, unless that would lose edits. */
    open: () => edited || load(),
    /** @param {Status} status */
    update(status) {
      latest = status;
      saveButton.disabled = status.state !== "idle" && status.state !== "unavailable";
      wait.hidden = !saveButton.disabled || status.state === "connecting";
    },
  };
}
