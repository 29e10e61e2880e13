/** In each of JupyterLite's pages: says what is being waited for, and brings the first map. */

const STALL_MS = 20_000;
const POLL_MS = 100;

const query = new URLSearchParams(location.search);
const asked = query.get("language") ?? query.get("path")?.split("/")[0] ?? "";
const language =
  [asked, navigator.language.slice(0, 2)].find((x) => x === "en" || x === "fr") ?? "en";
/** @type {Record<string, Record<string, string>>} */
const words = JSON.parse(document.getElementById("fw-words")?.textContent ?? "");
const explored = query.get("explore");

const line = document.createElement("span");
const bar = document.createElement("progress");
const notice = Object.assign(document.createElement("div"), { id: "fw-notice", hidden: true });
notice.append(line, bar);
/** What is said while nothing is being downloaded. */
let stage = "";
let stall = 0;

/** @param {string} key @param {Record<string, unknown>} places */
function say(key, places = {}) {
  return words[key][language].replace(/{(\w+)}/g, (_, name) => String(places[name]));
}

/** A failure stays until it is clicked. @param {string} text @param {number} [share] */
function show(text, share) {
  if (notice.role === "alert") return;
  [notice.role, notice.hidden, line.textContent] = ["status", !text, text];
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

/** @param {string} text */
function fail(text) {
  show(text);
  notice.role = "alert";
}

/** @param {string} key */
function enter(key) {
  stage = key && say(key);
  show(stage);
}

/** Reloading would lose the work that a late library was needed for. @param {any} data */
function failure({ failed, host, late }) {
  const advice = [late ? "try_again" : "reload", ...(host === location.host ? [] : ["firewall"])];
  return [say("blocked", { file: failed, host }), ...advice.map((key) => say(key))].join(" ");
}

/** @param {MessageEvent} event */
function follow({ data }) {
  clearTimeout(stall);
  if (data.failed) return fail(failure(data));
  if (data.library) {
    notice.role = "status";
    return show(say("library", data));
  }
  if (!data.host) return show(stage);
  const size = (data.received / 1e6).toLocaleString(language, { maximumFractionDigits: 0 });
  show(say("downloading", { size }), data.received / Math.max(data.expected, data.received, 1));
  stall = setTimeout(() => show(say("stalled", data)), STALL_MS);
}

/** @template T @param {() => T | undefined} read @returns {Promise<T>} */
async function found(read) {
  for (;;) {
    const value = read();
    if (value) return value;
    await new Promise((done) => setTimeout(done, POLL_MS));
  }
}

/** Only the site's own files can be opened. @param {string} path @returns {Promise<string>} */
async function openingCode(path) {
  const start = `import facto_widgets as fw\n`;
  if (!path) return `${start}fw.explore(language="${language}")`;
  const parts = path.split("/").filter((part) => !/^\.*$/.test(part));
  const response = await fetch(`../files/${parts.map(encodeURIComponent).join("/")}`);
  if (!response.ok) fail(say("no_such_file", { file: path }));
  const address = `__import__("pyodide.http").http.pyfetch(${JSON.stringify(response.url)})`;
  return response.ok
    ? `${start}fw.explore(await (await ${address}).bytes(), language="${language}", snapshot=False)`
    : openingCode("");
}

async function open() {
  const app = await found(() => /** @type {any} */ (window).jupyterapp);
  const panel = await found(
    () => app.shell.currentWidget?.sessionContext && app.shell.currentWidget,
  );
  enter("starting");
  await (await found(() => panel.sessionContext.session?.kernel)).info;
  enter("drawing");
  if (explored !== null) {
    document.title = explored.split("/").at(-1) || say("own_file");
    await panel.console.inject(await openingCode(explored));
  } else if (query.has("run")) {
    const { content } = panel;
    const first = content.widgets.findIndex((/** @type {any} */ x) => x.model.type === "code");
    content.activeCellIndex = first;
    await app.commands.execute("notebook:run-cell");
  }
  enter("");
}

if (explored !== null) {
  document.documentElement.classList.add("fw-alone");
  const home = { id: "fw-home", textContent: `← ${say("title")}`, target: "_blank" };
  document.body.append(
    Object.assign(document.createElement("a"), home, { href: `../?language=${language}` }),
  );
  query.set("kernel", "python");
  history.replaceState(null, "", `?${query}`);
}
notice.addEventListener("click", () => {
  notice.role = "status";
  show(stage);
});
document.body.append(notice);
if (explored !== null || query.has("run")) enter("starting");
new BroadcastChannel("facto_widgets").onmessage = follow;
open();

export {};
