import { mount } from "./mount.js";

/** @type {import("@anywidget/types").Render<any>} */
function render({ model, el, signal }) {
  mount(model, el, signal);
}

export default { render };
