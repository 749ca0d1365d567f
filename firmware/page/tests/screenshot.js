// A screenshot of a plain tube game, drawn in the browser.

const SHADES = { r: "#d8303a", g: "#2fa84f", b: "#2f5fe0", y: "#f0d23c", p: "#8a3fc0" };

/** `tubes` are strings of the letters above, bottom first. */
export async function screenshotOf(page, tubes) {
  const address = await page.evaluate(
    ([tubes, shades]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 720, height: 1100 });
      const pen = canvas.getContext("2d");
      pen.fillStyle = "#161a2e";
      pen.fillRect(0, 0, canvas.width, canvas.height);
      Object.assign(pen, { strokeStyle: "#d5d9ea", lineWidth: 5 });
      tubes.forEach((cells, index) => {
        const [left, top] = index < 4 ? [90 + index * 155, 200] : [168 + (index - 4) * 155, 620];
        const glass = new Path2D();
        glass.roundRect(left, top, 76, 290, [4, 4, 38, 38]);
        pen.save();
        pen.clip(glass);
        [...cells].forEach((letter, level) => {
          pen.fillStyle = shades[letter];
          pen.fillRect(left, top + 290 - (level + 1) * 64, 76, 64);
        });
        pen.restore();
        pen.stroke(glass);
      });
      return canvas.toDataURL();
    },
    [tubes, SHADES],
  );
  return Buffer.from(address.split(",")[1], "base64");
}
