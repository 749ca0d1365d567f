// The steps of the set-up that use the rig: checks, jogging, calibration and the game's buttons.

import { getBlob, send } from "./api.js";
import { fill, html, onChange, say } from "./dom.js";
import { icon } from "./icons.js";
import { button, choice, hint, notice, prose, row, showBlob } from "./widgets.js";
import { capitalised } from "./words.js";

/** @import { liveCamera } from "./camera.js" */
/** @import { Check, Measured, Part, State, Status } from "./types.js" */

/**
 * Shows why the last job failed, if it was one of `jobs`.
 * @param {string[]} jobs
 */
function failureOf(...jobs) {
  const element = html("div", { class: "stack", role: "alert" });
  const draw = onChange((/** @type {string | null} */ error) => fill(element, error && notice("bad", ...prose(error))));
  return {
    element,
    /** @param {Status} status */
    update: ({ last_job, state }) =>
      draw(state === "idle" && last_job && jobs.includes(last_job.job) ? last_job.error : null),
  };
}

/**
 * The calibration page's QR code, while a job in `state` wants it open.
 * @param {State} state
 */
function tabletInvitation(state) {
  const element = html("div", { class: "stack" });
  const draw = onChange((/** @type {string | null} */ url) => {
    if (!url) return fill(element);
    const code = html("img", { class: "code", alt: "QR code of the calibration page" });
    const local = /^(127\.|\[::1\])/.test(new URL(url).hostname);
    fill(
      element,
      html(
        "div",
        { class: "invitation" },
        code,
        html("strong", {}, "Scan this with the tablet, then lay it in the rig"),
        html("a", { href: url, target: "_blank" }, url),
      ),
      local &&
        notice(
          "warn",
          "The robot listens only on its own computer, so a tablet cannot open this. Set ",
          html("code", {}, 'listen = "0.0.0.0:8080"'),
          " in the settings and restart it.",
        ),
    );
    // The job may be over before the code arrives, and then the code is gone too.
    getBlob("tablet.svg").then(
      (blob) => showBlob(code, blob),
      () => code.remove(),
    );
  });
  return { element, update: (/** @type {Status} */ status) => draw(status.state === state ? status.tablet_url : null) };
}

/** @param {Check} check */
function checkLine({ name, verdict, found, fix }) {
  const looks = /** @type {const} */ ({
    running: ["busy", "clock"],
    passed: ["good", "check"],
    warning: ["warn", "alert"],
    failed: ["bad", "cross"],
    skipped: ["", "dash"],
  });
  const [tone, symbol] = looks[verdict];
  const mark = html("span", { class: `mark ${tone}`, role: "img", "aria-label": verdict }, icon(symbol));
  return html(
    "li",
    {},
    mark,
    html(
      "div",
      {},
      html("strong", {}, capitalised(name.replace("-", " "))),
      found && hint(...prose(found)),
      fix && html("p", {}, ...prose(fix)),
    ),
  );
}

/** @returns {Part} */
export function checksStep() {
  const withTablet = html("input", { type: "checkbox", checked: true });
  const run = button("Run the checks", () => send("doctor", { tablet: withTablet.checked }), { look: "primary" });
  const list = html("ul", { class: "checks stack" });
  const parts = [tabletInvitation("checking"), failureOf("doctor")];
  const draw = onChange((/** @type {Check[]} */ checks) => fill(list, ...checks.map(checkLine)));
  return {
    element: html(
      "div",
      { class: "column" },
      hint(
        "Tries the camera, the switches, the motors and the stylus in turn, and says how to mend what fails. The gantry will move.",
      ),
      html("label", { class: "tick" }, withTablet, "Test the stylus on the tablet too"),
      run,
      ...parts.map((part) => part.element),
      list,
    ),
    update(status) {
      parts.forEach((part) => part.update(status));
      draw(status.checks);
      run.disabled = status.state !== "idle";
    },
  };
}

/** @returns {Part} */
export function jogStep() {
  const stride = choice("Step", [
    ["1", "1 mm"],
    ["5", "5 mm"],
    ["10", "10 mm"],
    ["50", "50 mm"],
  ]);
  stride.set("5");
  const jog = (/** @type {number} */ x, /** @type {number} */ y) => () =>
    send("jog", { by: [x, y].map((sign) => sign * Number(stride.get())) });
  const pad = html(
    "div",
    { class: "pad" },
    button("Y+", jog(0, 1), { icon: "up" }),
    button("X−", jog(-1, 0), { icon: "left" }),
    button("Home", () => send("home"), { icon: "home", look: "primary" }),
    button("X+", jog(1, 0), { icon: "right" }),
    button("Y−", jog(0, -1), { icon: "down" }),
  );
  const tap = button("Tap once", () => send("tap"), { icon: "aim" });
  const position = html("p", { class: "position", role: "status" });
  const failure = failureOf("home", "jog", "tap");
  const words = hint(
    "X+ and Y+ must move away from the switches; if not, reverse that axis in the settings. Once homed, tap to try the stylus's two ends.",
  );
  return {
    element: html("div", { class: "column" }, words, stride.element, pad, position, failure.element, tap),
    update(status) {
      const [x, y] = (status.position ?? []).map((mm) => mm.toFixed(1));
      say(position, status.state === "moving" ? "Moving…" : status.position ? `X ${x} mm · Y ${y} mm` : "Not homed");
      failure.update(status);
      // Left on while moving, so that the keyboard's focus stays on the pad.
      for (const key of pad.querySelectorAll("button"))
        key.disabled = status.state !== "idle" && status.state !== "moving";
      tap.disabled = !status.position;
    },
  };
}

/** @param {Measured} measured */
function factsOf(measured) {
  return [
    ["Mean error", `${measured.mean_error_mm.toFixed(2)} mm`],
    ["Worst error", `${measured.worst_error_mm.toFixed(2)} mm`],
    ["Backlash", `${measured.backlash_mm.map((mm) => mm.toFixed(1)).join(", ")} mm`],
    ["Skew", `${measured.skew_degrees.toFixed(2)}°`],
    ["Camera lag", `${measured.camera_lag_ms} ms`],
    ["Touch", `${measured.touch_ms} ms`],
  ].map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
}

/** @returns {Part} */
export function calibrationStep() {
  const start = button("Calibrate", () => send("calibrate"), { look: "primary" });
  const [bar, stage] = [html("progress", { max: 1, "aria-label": "Calibration" }), html("p", { role: "status" })];
  const progress = html("div", { class: "stack" }, stage, bar);
  const [invitation, failure] = [tabletInvitation("calibrating"), failureOf("calibrate")];
  const facts = html("dl", { class: "facts stack" });
  const errors = html("img", { class: "errors", alt: "Where the test taps landed", hidden: true });
  const advice = html(
    "ul",
    { class: "advice hint" },
    html("li", {}, "Set Auto-Lock to Never, and lock the rotation."),
    html("li", {}, "Turn off auto-brightness, True Tone and Night Shift."),
    html("li", {}, "Guided Access keeps a stray tap from leaving the page."),
  );
  const drawResult = onChange((/** @type {[Measured | null, busy: boolean]} */ [measured, busy]) => {
    fill(facts, ...(measured && !busy ? factsOf(measured) : []));
    errors.hidden = true;
    // There is no picture until a calibration has reached its test.
    if (!busy)
      getBlob("errors.svg").then(
        (blob) => showBlob(errors, blob),
        () => {},
      );
  });
  errors.addEventListener("load", () => (errors.hidden = false));
  const words = hint(
    "The robot taps a page on the tablet and measures itself. It takes up to ten minutes. First, on the tablet:",
  );
  return {
    element: html(
      "div",
      { class: "column" },
      html("div", {}, words, advice),
      start,
      progress,
      invitation.element,
      failure.element,
      facts,
      errors,
    ),
    update(status) {
      const busy = status.state === "calibrating";
      [start.hidden, start.disabled, progress.hidden] = [busy, status.state !== "idle", !busy];
      say(start, status.calibration ? "Calibrate again" : "Calibrate");
      say(stage, busy ? (status.activity?.text ?? "Starting") : "");
      bar.value = status.activity?.share ?? 0;
      invitation.update(status);
      failure.update(status);
      drawResult([status.calibration, busy]);
    },
  };
}

/**
 * @param {ReturnType<typeof liveCamera>} camera
 * @returns {Part}
 */
export function buttonsStep(camera) {
  /**
   * @param {"restart" | "next"} name
   * @param {string} title
   * @param {string} purpose
   */
  function line(name, title, purpose) {
    const learn = (/** @type {unknown} */ at) => send(`buttons/${name}`, { at }, "PUT");
    const point = button(
      "Point it out",
      () => camera.aim(`Point at the ${title.toLowerCase()} button.`, "This is it", learn),
      { icon: "aim", look: "small" },
    );
    const forget = button("Forget", () => send(`buttons/${name}`, undefined, "DELETE"), { look: "small" });
    const mark = html("span", { role: "img" });
    return {
      element: html(
        "li",
        { "aria-label": title },
        mark,
        html("div", {}, html("strong", {}, title), hint(purpose), row(point, forget)),
      ),
      /** @param {Status} status */
      update({ buttons, state, calibration }) {
        mark.className = buttons[name] ? "mark good" : "mark";
        mark.setAttribute("aria-label", buttons[name] ? "known" : "not known");
        fill(mark, icon(buttons[name] ? "check" : "dash"));
        forget.hidden = !buttons[name];
        point.disabled = forget.disabled = state !== "idle" || !calibration;
      },
    };
  }
  const lines = [
    line("restart", "Restart", "Lets the robot start again from a dead end. Open a level first."),
    line("next", "Next level", "Lets it play level after level. Bring up the win screen first."),
  ];
  const failure = failureOf("button");
  const words = hint("The robot taps one of these only while it looks as it did when you pointed it out.");
  return {
    element: html(
      "div",
      { class: "column" },
      words,
      html("ul", { class: "checks stack" }, ...lines.map((line) => line.element)),
      failure.element,
    ),
    update: (status) => [...lines, failure].forEach((part) => part.update(status)),
  };
}
