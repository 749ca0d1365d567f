// What this browser keeps between visits. Storage can be blocked, and then it lasts for this visit only.

/** @type {Map<string, string>} */
const visit = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return visit.get(key) ?? localStorage.getItem(`tubebot.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  visit.set(key, value);
  try {
    localStorage.setItem(`tubebot.${key}`, value);
  } catch {
    // `visit` has it.
  }
}
