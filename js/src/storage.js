/** The choices that the browser keeps. They are opaque text here: the kernel writes and checks them. */

/** @typedef {{table: string, cell: string, opening: string, notebook: string}} Address */
/** @typedef {Address & {time: number, text: string}} Entry */

const STORED = "facto_widgets:resume:";
export const MOST_ENTRIES = 40;
/** In characters: under a third of the room that browsers give, which the host needs too. */
export const MOST_STORED = 1_500_000;

/** Cells of different notebooks can have the same id. @param {Address} address */
const keyOf = ({ table, notebook, cell }) => STORED + JSON.stringify([table, notebook, cell]);

/** Ours, the latest first. A damaged one comes last. @param {Storage} storage */
function storedEntries(storage) {
  const keys = Array.from({ length: storage.length }, (_, k) => storage.key(k) ?? "");
  const found = keys
    .filter((key) => key.startsWith(STORED))
    .map((key) => {
      const stored = storage.getItem(key) ?? "";
      // The head is a line of its own, so that a click never parses the others' choices.
      const end = stored.indexOf("\n");
      /** @type {Partial<Entry>} */
      let head = {};
      try {
        head = { ...JSON.parse(stored.slice(0, end)), text: stored.slice(end + 1) };
      } catch {}
      return { ...head, key, size: stored.length, time: Number(head.time) || 0 };
    });
  return found.sort((a, b) => b.time - a.time);
}

/**
 * This cell's choices. Or else those of a cell that opened in the same way and has left the notebook,
 * since a cell gets a new id when it is pasted, and at each load of a notebook in an old format.
 * @param {Storage} storage @param {Address} address @param {(cell: string) => boolean} hasLeft
 */
export function recall(storage, address, hasLeft) {
  const entries = storedEntries(storage);
  const alike = entries.filter(
    ({ table, opening, notebook }) =>
      table === address.table && opening === address.opening && notebook === address.notebook,
  );
  const own = entries.find(({ key }) => key === keyOf(address));
  return (own ?? alike.find(({ cell }) => hasLeft(String(cell))))?.text ?? "";
}

/**
 * The oldest entries make room. An empty text removes the entry.
 * @param {Storage} storage @param {Address} address @param {string} text
 */
export function keep(storage, address, text, time = Date.now()) {
  const key = keyOf(address);
  if (!text) return storage.removeItem(key);
  const stored = `${JSON.stringify({ ...address, time })}\n${text}`;
  const others = storedEntries(storage).filter((entry) => entry.key !== key);
  const size = () => others.reduce((sum, entry) => sum + entry.size, stored.length);
  const evict = () => storage.removeItem(others.pop()?.key ?? "");
  while (others.length && (others.length >= MOST_ENTRIES || size() > MOST_STORED)) evict();
  for (;;) {
    try {
      return storage.setItem(key, stored);
    } catch {
      // Others' work is only given up if that can make enough room.
      if (size() < 2 * stored.length) return;
      evict();
    }
  }
}
