// The frame around the views: the token, the tabs and the camera's state.

import { daemon, unlock, watchStatus } from "./api.js";
import { counts } from "./counts.js";
import { complain, dismiss, form } from "./dialogs.js";
import { empty, fill, h, icon } from "./dom.js";
import { sentence } from "./format.js";
import { learning } from "./learning.js";
import { live } from "./live.js";
import { scene } from "./scene.js";
import { teach } from "./teach.js";

// A view is a function that fills an element, and stops all its work when its signal is aborted.
const VIEWS = { live, teach, learning, scene, counts };
const [main, nav, state, camera] = ["main", "nav", "#state", "#camera"].map((selector) =>
  document.querySelector(selector),
);
let view, session;

const tokenIn = (text) => text.trim().split("#token=").at(-1);

async function route() {
  if (location.hash.startsWith("#token=")) {
    const token = tokenIn(location.hash);
    history.replaceState(null, "", "#live");
    await unlock(token).catch(() => {});
  }
  if (!session) watchStatus((session = new AbortController()).signal);
  const name = Object.keys(VIEWS).find((each) => location.hash === `#${each}`) ?? "live";
  const tab = (each) =>
    h(
      "a",
      { href: `#${each}`, "aria-current": each === name && "page" },
      icon(each),
      sentence(each),
    );
  fill(nav, Object.keys(VIEWS).map(tab));
  view?.abort();
  view = new AbortController();
  dismiss();
  const root = h(`div.view.${name}`);
  fill(main, root);
  scrollTo(0, 0);
  await VIEWS[name](root, view.signal);
}

function showLock() {
  if (!session) return;
  view?.abort();
  session.abort();
  session = null;
  state.hidden = true;
  fill(nav);
  const input = h("input", {
    type: "password",
    required: true,
    placeholder: "Link or token",
    "aria-label": "Link or token",
  });
  const refuse = () => complain(new Error("that is not this camera's token"));
  const lock = form(
    () => unlock(tokenIn(input.value)).then(route, refuse),
    empty("This page needs its link", [
      "Run ",
      h("code", {}, "edged link"),
      " on the device. Open what it prints, or paste it here.",
    ]),
    h("div.row", {}, input, h("button.primary", {}, "Open")),
  );
  fill(main, h("section.panel.lock", {}, lock));
}

function summary(status) {
  if (!status) return ["bad", "No connection"];
  const health = status.health;
  if (!health || health.camera_state === "connecting") return ["idle", "Connecting"];
  if (health.camera_state === "paused") return ["idle", "Paused"];
  if (health.camera_state !== "ok") return ["bad", `Camera ${health.camera_state}`];
  if (health.problems.length) return ["warn", "Needs attention"];
  return ["good", health.training ? "Learning" : "Watching"];
}

function showState() {
  const [mood, text] = summary(daemon.status);
  Object.assign(state, { className: `pill ${mood}`, textContent: text, hidden: false });
  if (daemon.status) {
    camera.textContent = daemon.status.camera;
    document.title = `${daemon.status.camera} · edged`;
  }
}

daemon.addEventListener("status", showState);
daemon.addEventListener("locked", showLock);
addEventListener("hashchange", route);
// Every failed request and refused command ends here, so no view needs to catch them.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (session) complain(event.reason);
});
route();
