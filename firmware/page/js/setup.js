// The Set up view: five steps in order, each marked once it is done.

import { liveCamera } from "./camera.js";
import { fill, html, onChange, say } from "./dom.js";
import { icon } from "./icons.js";
import { problemList } from "./problems.js";
import { settingsPanel } from "./settings.js";
import { buttonsStep, calibrationStep, checksStep, jogStep } from "./steps.js";
import { attempt } from "./widgets.js";
import { counted } from "./words.js";

/** @import { Part, Status, View } from "./types.js" */
/** @typedef {[tone: "good" | "bad" | "busy" | "", words: string]} Standing */

/** @type {Record<string, (status: Status) => Standing>} */
const STANDINGS = {
  settings({ problems, simulator }) {
    if (problems.some(({ part }) => part === "settings")) return ["bad", "The rig file needs you"];
    if (problems.some(({ part }) => part === "motors")) return ["bad", "The motors cannot be reached"];
    return ["good", simulator ? "The simulated rig's" : "Motors, stylus and camera"];
  },
  checks({ checks, state }) {
    const count = (/** @type {string} */ verdict) => checks.filter((check) => check.verdict === verdict).length;
    if (state === "checking") return ["busy", "Checking…"];
    if (count("failed")) return ["bad", `${counted(count("failed"), "check")} failed`];
    return checks.length
      ? ["good", `${count("passed")} of ${checks.length} passed`]
      : ["", "Find wiring and camera faults"];
  },
  jog: ({ position }) => (position ? ["good", "Homed"] : ["", "Try the directions and the stylus"]),
  calibrate({ calibration, state }) {
    if (state === "calibrating") return ["busy", "Calibrating…"];
    return calibration
      ? ["good", `Test taps landed within ${calibration.worst_error_mm.toFixed(2)} mm`]
      : ["", "Needed before the robot can play"];
  },
  buttons({ buttons: { restart, next } }) {
    const known = [restart && "Restart", next && "Next level"].filter(Boolean);
    return known.length ? ["good", `Known: ${known.join(", ")}`] : ["", "Optional: restart and next level"];
  },
};

/**
 * @param {number} number
 * @param {string} name
 * @param {string} title
 * @param {Part} part
 */
function step(number, name, title, part) {
  const [mark, standing] = [html("span", { class: "mark" }), html("span", { class: "hint" })];
  const summary = html("summary", {}, mark, html("span", {}, html("strong", {}, title), standing), icon("down"));
  const element = html("details", { class: "card step", name: "step" }, summary, part.element);
  const draw = onChange((/** @type {Standing} */ [tone, words]) => {
    mark.className = `mark ${tone}`;
    fill(mark, tone === "good" ? icon("check") : tone === "bad" ? icon("alert") : String(number));
    say(standing, words);
  });
  return {
    name,
    element,
    /** @param {Status} status */
    update(status) {
      draw(STANDINGS[name](status));
      part.update?.(status);
    },
  };
}

/** @returns {View} */
export function setupView() {
  const [camera, problems, settings] = [liveCamera(), problemList(), settingsPanel()];
  const steps = [
    step(1, "settings", "Settings", settings),
    step(2, "checks", "Checks", checksStep()),
    step(3, "jog", "Move by hand", jogStep()),
    step(4, "calibrate", "Calibration", calibrationStep()),
    step(5, "buttons", "The game's buttons", buttonsStep(camera)),
  ];
  steps[0].element.addEventListener("toggle", () => steps[0].element.open && attempt(settings.open));
  const version = html("p", { class: "hint version" });
  const list = html(
    "div",
    { class: "stack" },
    html("h1", { class: "unseen" }, "Set up"),
    problems.element,
    ...steps.map((step) => step.element),
    version,
  );
  return {
    element: html("div", { class: "split setup" }, camera.element, list),
    enter(name) {
      for (const step of name ? steps : []) step.element.open = step.name === name;
      steps.find((step) => step.name === name)?.element.scrollIntoView();
    },
    update(status) {
      for (const part of [camera, ...steps]) part.update(status);
      // The other problems show on their own steps.
      problems.update({
        ...status,
        problems: status.problems.filter(({ part }) => ["settings", "motors", "camera"].includes(part)),
      });
      say(version, `Tubebot ${status.version}`);
    },
  };
}
