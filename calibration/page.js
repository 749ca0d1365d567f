// Draws the patterns that the robot asks for, and tells it where the glass is touched.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number]} Colour */
/** @typedef {{shape: "disc", centre: Point, radius: number, colour: Colour}} Disc */
/** @typedef {{shape: "block", min: Point, max: Point, colour: Colour}} Block */
/** @typedef {{ground: Colour, marks: (Disc | Block)[]}} Pattern */

const RETRY_MS = 500;
const MOST_RETRIES = 6;
const ENDED = 404;
const REPLACED = 409;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const notice = /** @type {HTMLElement} */ (document.querySelector("main"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
// Tells this copy of the page from another that was opened with the same address.
const copy = Math.floor(Math.random() * 2 ** 32);

/** @param {Pattern} pattern */
function draw({ ground, marks }) {
  canvas.width = Math.round(innerWidth * devicePixelRatio);
  canvas.height = Math.round(innerHeight * devicePixelRatio);
  canvas.style.width = `${innerWidth}px`;
  canvas.style.height = `${innerHeight}px`;
  pen.scale(canvas.width / innerWidth, canvas.height / innerHeight);
  pen.fillStyle = `rgb(${ground.join()})`;
  pen.fillRect(0, 0, innerWidth, innerHeight);
  for (const mark of marks) {
    pen.fillStyle = `rgb(${mark.colour.join()})`;
    pen.beginPath();
    if (mark.shape === "disc") pen.arc(...mark.centre, mark.radius, 0, 2 * Math.PI);
    else pen.rect(...mark.min, mark.max[0] - mark.min[0], mark.max[1] - mark.min[1]);
    pen.fill();
  }
  // Black and white only look for the page. From the first grey, colour or mark on, the whole of it is measured.
  if (marks.length > 0 || !["0,0,0", "255,255,255"].includes(ground.join())) notice.hidden = true;
}

/** @param {string} title @param {string} advice */
function finish(title, advice) {
  draw({ ground: [255, 255, 255], marks: [] });
  const [heading, text] = [document.createElement("h1"), document.createElement("p")];
  heading.textContent = title;
  text.textContent = advice;
  notice.replaceChildren(heading, text);
  notice.hidden = false;
}

/** @param {string} route @param {object} report */
function send(route, report) {
  const body = JSON.stringify({ copy, ...report });
  return fetch(`${location.pathname}/${route}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
}

async function follow() {
  let shown = null;
  for (let failures = 0; failures < MOST_RETRIES; ) {
    try {
      const reply = await send("next", { size: [innerWidth, innerHeight], shown });
      if (reply.status === ENDED) break;
      if (reply.status === REPLACED) return finish("Opened somewhere else", "Reload to calibrate with this tablet.");
      /** @type {{serial: number, pattern: Pattern | null}} */
      const { serial, pattern } = await reply.json();
      if (pattern) {
        draw(pattern);
        // The second frame begins once the first is on the glass.
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
      }
      [shown, failures] = [serial, 0];
    } catch {
      failures += 1;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  finish("Calibration has ended", "The result is where you started it. You can close this page.");
}

// One after another, so that a lift never overtakes its touch.
let reports = Promise.resolve();
for (const name of /** @type {const} */ (["pointerdown", "pointerup", "pointercancel"])) {
  addEventListener(name, (event) => {
    const report = { down: name === "pointerdown", at: [event.clientX, event.clientY] };
    // The robot taps again when a report is lost.
    reports = reports.then(() => send("touch", report)).then(() => {}, () => {});
  });
}

// Safari ignores the viewport's ban on zooming, and must be refused each gesture.
for (const name of ["touchstart", "touchmove", "touchend", "gesturestart", "dblclick", "contextmenu", "wheel"]) {
  document.addEventListener(name, (event) => event.preventDefault(), { passive: false });
}

follow();
