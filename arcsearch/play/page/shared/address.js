// Every screen has an address, after the `#`.

// The browser tells of a new address only later. Until then, the screen that is being left must not change it.
let shown;

export function address(...parts) {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function go(...parts) {
  location.hash = address(...parts);
}

/** Change the address, and stay on this screen. */
export function rename(...parts) {
  if (location.hash !== shown) return;
  history.replaceState(null, "", address(...parts));
  shown = location.hash;
}

/** Put another screen in this one's place, also in the history. */
export function redirect(...parts) {
  if (location.hash === shown) location.replace(address(...parts));
}

/** The parts of the address, whose screen is now to be shown. */
export function arrive() {
  shown = location.hash;
  try {
    return location.hash.slice(2).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

export function baseName(path) {
  return path.split(/[\\/]/).at(-1);
}
