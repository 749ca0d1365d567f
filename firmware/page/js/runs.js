// The Runs view: past runs, their frames, and a download for bug reports.

import { get, getBlob } from "./api.js";
import { fill, html, onChange, say } from "./dom.js";
import { icon } from "./icons.js";
import { attempt, button, card, hint, notice, row, showBlob } from "./widgets.js";
import { capitalised, counted, messageOf, minutesAndSeconds, outcomeOf, sentence } from "./words.js";

/** @import { Run, RunHeading, View } from "./types.js" */

/** Time for the browser to start saving before the data is let go. */
const DOWNLOAD_MS = 60000;

/** @param {RunHeading} run */
function describe({ started, summary, error }) {
  const when =
    started &&
    new Date(started * 1000).toLocaleString([], { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
  const facts = [when, summary && counted(summary.pours, "pour"), summary && minutesAndSeconds(summary.seconds)];
  const title = summary ? outcomeOf(summary) : error ? "Unreadable" : "Not finished";
  const won = summary?.outcome === "won";
  const mark = html("span", { class: `mark ${won ? "good" : "warn"}` }, icon(won ? "check" : "dash"));
  return { title, mark, facts: facts.filter(Boolean).join(" · ") };
}

/** @param {RunHeading[]} runs */
function listOf(runs) {
  if (!runs.length) {
    const words = hint("Each time the robot plays, what it saw and did is kept here.");
    return html(
      "section",
      { class: "card welcome" },
      html("span", { class: "emblem" }, icon("clock")),
      html("h1", {}, "No runs yet"),
      words,
    );
  }
  const items = runs.map((run) => {
    const { title, mark, facts } = describe(run);
    const words = html("div", {}, html("strong", {}, title), hint(facts));
    return html(
      "li",
      {},
      html("a", { href: `#runs/${run.id}` }, mark, words, hint(`#${Number(run.id)}`), icon("right")),
    );
  });
  return html("div", { class: "narrow" }, card("Past runs", html("ul", { class: "runs" }, ...items)));
}

/** @param {string} id */
async function download(id) {
  const href = URL.createObjectURL(await getBlob(`runs/${id}/download`));
  html("a", { href, download: `tubebot-run-${id}.tar` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** @param {Run} run */
function detailOf(run) {
  const frames = run.entries.filter((entry) => entry.frame);
  const image = html("img", { alt: "What the camera saw" });
  const caption = html("p", { class: "hint", role: "status" });
  const slider = html("input", { type: "range", min: 0, max: frames.length - 1, value: 0, "aria-label": "Frame" });
  let loading = false;

  // One frame is fetched at a time, so that dragging the slider leaves the browser a connection for Stop.
  async function showFrame(/** @type {number} */ wanted) {
    slider.value = String(wanted);
    if (loading) return;
    const index = slider.valueAsNumber;
    const { at, text, frame } = frames[index];
    loading = true;
    showBlob(image, await getBlob(`runs/${run.id}/frames/${frame}`).finally(() => (loading = false)));
    say(caption, `Frame ${index + 1} of ${frames.length} · ${minutesAndSeconds(at)} · ${capitalised(text)}`);
    if (slider.valueAsNumber !== index) await showFrame(slider.valueAsNumber);
  }
  slider.addEventListener("input", () => attempt(() => showFrame(slider.valueAsNumber)));
  if (frames.length) attempt(() => showFrame(0));

  const earlier = button("Previous frame", () => showFrame(slider.valueAsNumber - 1), { icon: "left", iconOnly: true });
  const later = button("Next frame", () => showFrame(slider.valueAsNumber + 1), { icon: "right", iconOnly: true });
  const controls = html("div", { class: "film" }, earlier, slider, later, caption);
  const stage = html(
    "div",
    { class: "stage still" },
    frames.length ? image : html("div", { class: "blank" }, icon("camera"), "This run kept no frames."),
  );
  const lines = run.entries
    .filter((entry) => entry.event !== "tap")
    .map((entry) => {
      const show =
        entry.frame &&
        button("Show frame", () => showFrame(frames.indexOf(entry)), {
          icon: "camera",
          iconOnly: true,
          look: "small quiet",
        });
      return html(
        "li",
        { "data-event": entry.event },
        html("time", {}, minutesAndSeconds(entry.at)),
        html("span", {}, capitalised(entry.text)),
        show,
      );
    });
  const { title, facts } = describe(run);
  const heading = html(
    "section",
    { class: "card" },
    html("div", {}, html("h1", {}, title), hint(`Run ${Number(run.id)} · ${facts}`)),
    run.summary?.reason && notice("warn", sentence(run.summary.reason)),
    row(
      html("a", { class: "button", href: "#runs" }, icon("left"), "All runs"),
      button("Download", () => download(run.id), { icon: "download" }),
    ),
    hint("The download is for bug reports. It holds the log, the calibration and these pictures of your tablet."),
  );
  return html(
    "div",
    { class: "split" },
    html("section", { class: "card camera", "aria-label": "Frames" }, stage, frames.length > 0 && controls),
    html(
      "div",
      { class: "column" },
      heading,
      card("What happened", html("ol", { class: "log tall", tabindex: 0 }, ...lines)),
    ),
  );
}

/** @returns {View} */
export function runsView() {
  const element = html("div");
  let shown = "";

  /** @param {string} id Empty for the list. */
  async function enter(id) {
    shown = id;
    const content = await (
      id ? get(`runs/${encodeURIComponent(id)}`).then(detailOf) : get("runs").then(({ runs }) => listOf(runs))
    ).catch((error) => notice("bad", messageOf(error)));
    if (shown === id) fill(element, content);
  }

  const refresh = onChange(() => !element.hidden && !shown && enter(""));
  return { element, enter, update: (status) => refresh(status.last_run) };
}
