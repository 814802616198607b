// The header, and the screen that the address names.

import { showGallery } from "./screens/gallery.js";
import { showHelp } from "./screens/help.js";
import { showLearn } from "./screens/learn.js";
import { acceptDrops, chooseAndOpen } from "./screens/opening.js";
import { address, arrive, go } from "./shared/address.js";
import { button, h, prose, report, toggle } from "./shared/dom.js";
import { styleColors } from "./shared/grid.js";
import { command } from "./shared/keys.js";
import { loadVocabulary } from "./shared/server.js";
import { change, settings, watch } from "./shared/settings.js";
import { showTask } from "./task/screen.js";
import { sendStrandedDrafts } from "./task/work.js";

const SCREENS = { gallery: showGallery, task: showTask, learn: showLearn };
const LINKS = new Map([...document.querySelectorAll("header nav a")].map((link) => [link, link.hash]));
let visit = new AbortController();

/** A section's link leads back to where it was left, or from within it to its start. */
function markSection(screen, shelf, leftAt) {
  const isLesson = screen === "learn" || (screen === "task" && shelf === "tutorial");
  const section = isLesson ? "learn" : shelf === "library" ? "library" : "gallery";
  for (const [link, start] of LINKS) {
    const isCurrent = link.dataset.screen === section;
    if (isCurrent) link.href = start;
    else if (link.ariaCurrent && leftAt) link.href = new URL(leftAt).hash || start;
    link.ariaCurrent = isCurrent ? "page" : null;
  }
}

async function route(event) {
  visit.abort();
  document.querySelector("dialog[open]")?.close(); // it was about the screen that is left
  const { signal } = visit = new AbortController();
  const [screen, ...parts] = arrive();
  markSection(screen, parts[0], event?.oldURL);
  const root = h("div", { class: "screen" }, h("p", { class: "empty loading" }, "Loading…"));
  document.querySelector("main").replaceChildren(root);
  try {
    await (Object.hasOwn(SCREENS, screen) ? SCREENS[screen] : showGallery)(root, signal, ...parts);
  } catch (error) {
    const back = h("a", { class: "button", href: address() }, "Back to the tasks");
    root.replaceChildren(h("div", { class: "empty" }, h("p", { role: "alert" }, prose(error.message)), back));
  }
}

function buildHeader() {
  const digits = toggle("Digits", command("digits", () => change({ digits: !settings.digits })));
  const theme = toggle("Dark", command("theme", () => change({ dark: !settings.dark })));
  watch(() => {
    digits.ariaPressed = settings.digits;
    theme.ariaPressed = settings.dark;
    document.documentElement.dataset.theme = settings.dark ? "dark" : "light";
  });
  document.querySelector("#tools").append(
    button("New task", { onclick: () => go("task", "new", crypto.randomUUID().slice(0, 8), "edit") }),
    button("Open…", command("open", chooseAndOpen)),
    h("span", { class: "divider" }),
    digits,
    theme,
    button("Help", command("help", showHelp)),
  );
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  report(event.reason);
});
buildHeader();
acceptDrops();
await loadVocabulary();
styleColors();
sendStrandedDrafts();
addEventListener("hashchange", route);
route();
