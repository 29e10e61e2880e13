/** All that a panel carries of its own: it fetches the shared script and style, once for the page. */

/** @type {import("@anywidget/types").Render<any>} */
async function render({ model, el, signal }) {
  /** @param {string} name @returns {Promise<any> | undefined} */
  const referred = (name) =>
    model.get(name) && model.widget_manager.get_model(model.get(name).slice("IPY_MODEL_".length));
  const [shared, channel, figure] = await Promise.all(
    ["shared", "channel", "figure"].map(referred),
  );
  const script = await loaded(shared.get("script"), shared.get("style"));
  if (!signal.aborted) script.show({ shared, channel, figure }, el, signal);
}

/** @param {string} script @param {string} style @returns {Promise<typeof import("./main.js")>} */
function loaded(script, style) {
  const page = /** @type {any} */ (globalThis);
  page.factoWidgets ??= { scripts: new Map(), sheet: document.createElement("style") };
  const { scripts, sheet } = page.factoWidgets;
  if (sheet.textContent !== style) sheet.textContent = style;
  if (!sheet.isConnected) document.head.append(sheet);
  if (!scripts.has(script))
    scripts.set(
      script,
      import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))),
    );
  return scripts.get(script);
}

export default { render };
