import { Channel } from "./channel.js";
import { Connection } from "./connection.js";
import { attachMap } from "./map.js";
import { Panel } from "./mount.js";
import { keepChoices } from "./resuming.js";

/**
 * @param {{shared: any, channel: any, figure: any}} models Only a map has a figure.
 * @param {HTMLElement} el @param {AbortSignal} signal
 */
export function show({ shared, channel, figure }, el, signal) {
  const panel = new Panel(el, new Channel(channel, signal), Connection.of(shared), signal);
  if (figure) attachMap(panel, figure, signal);
  if (panel.channel.read("resumes")) keepChoices(panel.channel, signal);
}
