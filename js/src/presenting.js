/** For a projector: one map over the whole width, or the explorer over the whole screen. */

/** @param {HTMLElement} button */
export function present(button) {
  const explorer = button.closest(".fw-explorer");
  const wanted = button.dataset.present;
  if (!explorer) return;
  if (wanted === "tabs") return explorer.classList.add("fw-with-tabs");
  if (wanted === "maps" || wanted === "screen") explorer.classList.remove("fw-with-tabs");
  // The button goes out of sight, and the keyboard must still reach the explorer.
  /** @type {HTMLElement | null} */ (explorer.querySelector(".fw-toolbar"))?.focus({
    preventScroll: true,
  });
  button.closest("details")?.removeAttribute("open");
  if (wanted === "screen") {
    if (document.fullscreenElement) document.exitFullscreen();
    else explorer.requestFullscreen();
    return;
  }
  if (wanted === "maps") return;
  explorer.querySelectorAll(":scope > .fw-map").forEach((map, slot) => {
    map.classList.toggle("fw-wide", wanted === ["left", "right"][slot] && !map.matches(".fw-wide"));
  });
}
