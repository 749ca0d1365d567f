// The rig file's settings that the form shows, for each kind of part. The rest are edited as text.

/**
 * `usual` is offered when a kind is newly chosen and no example file has a value.
 * @typedef {{ key: string, label: string, type?: "text" | "pins" | "flag", usual?: number }} Field
 * @typedef {{ title?: string, fields: Field[] }} Group
 * @typedef {{ section: string, title: string, kinds: Record<string, { name: string, groups: Group[] }> }} Component
 */

/** @type {Field[]} */
const COILS = [{ key: "pins", label: "Pins IN1 to IN4", type: "pins" }];
/** @type {Field[]} */
const DRIVER = [
  { key: "step_pin", label: "Step pin" },
  { key: "dir_pin", label: "Direction pin" },
  { key: "enable_pin", label: "Enable pin" },
];
/** @type {Field[]} */
const AXIS = [
  { key: "switch_pin", label: "Switch pin" },
  { key: "travel_mm", label: "Travel, mm" },
  { key: "steps_per_mm", label: "Steps per mm" },
  { key: "max_rate", label: "Top speed, steps/s" },
  { key: "reverse", label: "Reverse direction", type: "flag" },
];
/** @type {Field[]} */
const SIZE = [
  { key: "width", label: "Width, pixels" },
  { key: "height", label: "Height, pixels" },
];

/** @param {Field[]} wiring */
function rails(wiring) {
  return ["x", "y"].map((axis) => ({
    title: `${axis.toUpperCase()} axis`,
    fields: [...wiring, ...AXIS].map((field) => ({ ...field, key: `${axis}.${field.key}` })),
  }));
}

/**
 * @param {string} name
 * @param {Field[]} fields
 */
const plain = (name, ...fields) => ({ name, groups: [{ fields }] });

/** @type {Component[]} */
export const COMPONENTS = [
  {
    section: "motion",
    title: "Motors",
    kinds: {
      coils: { name: "28BYJ-48 on ULN2003", groups: rails(COILS) },
      "step-dir": { name: "NEMA 17 on step/dir drivers", groups: rails(DRIVER) },
      grbl: plain(
        "Grbl pen plotter",
        { key: "port", label: "Serial port", type: "text" },
        { key: "baud", label: "Baud" },
      ),
    },
  },
  {
    section: "stylus",
    title: "Stylus",
    kinds: {
      servo: plain(
        "Servo",
        { key: "up_us", label: "Raised, µs" },
        { key: "down_us", label: "On the glass, µs" },
        { key: "pin", label: "Pin" },
        { key: "travel_ms", label: "Stroke, ms" },
      ),
      solenoid: plain(
        "Solenoid",
        { key: "pin", label: "Pin" },
        { key: "longest_on_ms", label: "Longest on, ms", usual: 1000 },
      ),
      stepper: plain(
        "Third stepper",
        ...COILS,
        { key: "travel_mm", label: "Stroke, mm", usual: 4 },
        { key: "reverse", label: "Reverse direction", type: "flag" },
      ),
      "z-axis": plain(
        "The plotter's Z axis",
        { key: "up_mm", label: "Raised, mm" },
        { key: "down_mm", label: "On the glass, mm" },
      ),
    },
  },
  {
    section: "camera",
    title: "Camera",
    kinds: {
      rpicam: plain(
        "Pi camera",
        ...SIZE,
        { key: "mode", label: "Sensor mode", type: "text" },
        { key: "mains_hz", label: "Mains, Hz" },
      ),
      mjpeg: plain("Motion JPEG stream", { key: "url", label: "Address", type: "text" }),
      rascam: plain("Pi camera, legacy stack", ...SIZE),
    },
  },
  {
    section: "panel",
    title: "Buttons and LED, if fitted",
    kinds: {
      "": plain(
        "",
        { key: "solve_pin", label: "Solve button pin" },
        { key: "stop_pin", label: "Stop button pin" },
        { key: "led_pin", label: "LED pin" },
      ),
    },
  },
];
