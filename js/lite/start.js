/** Stands for Pyodide's own entry point in the kernel's worker, and tells the page how it goes. */

const ARCHIVE = /\.(whl|zip|wasm|tar)$/;
/** The kernel would install this if it were not listed. Completion does well enough without it. */
const UNUSED = "jedi";
const STARTUP = "/home/startup.py";

const news = new BroadcastChannel("facto_widgets");
const plainFetch = globalThis.fetch.bind(globalThis);
const bytes = { received: 0, expected: 0 };
/** @type {Set<URL>} */
const pending = new Set();
/** The libraries that came in the background. @type {Map<string, Uint8Array>} */
const fetched = new Map();

function tell() {
  news.postMessage({ ...bytes, host: [...pending][0]?.host });
}

/** @param {URL} address @param {RequestInit} [options] */
async function watchedFetch(address, options) {
  pending.add(address);
  tell();
  try {
    // With its integrity to check, a response would only come once it is whole.
    const response = await plainFetch(address, { ...options, integrity: "" });
    if (!response.ok || !response.body) throw new Error(response.statusText);
    bytes.expected += Number(response.headers.get("content-length"));
    const counter = new TransformStream({
      transform(chunk, output) {
        bytes.received += chunk.length;
        tell();
        output.enqueue(chunk);
      },
    });
    const whole = await new Response(response.body.pipeThrough(counter), response).blob();
    const copy = URL.createObjectURL(whole);
    return await plainFetch(copy, options).finally(() => URL.revokeObjectURL(copy));
  } catch (error) {
    news.postMessage({ failed: address.pathname.split("/").at(-1), host: address.host });
    throw error;
  } finally {
    pending.delete(address);
    tell();
  }
}

const downloads = {
  /** One at a time, and quietly: a failure is told when the library is needed. @param {string[]} files */
  async prepare(files) {
    for (const file of files) {
      const response = await plainFetch(new URL(file, import.meta.url)).catch(() => null);
      const content = response?.ok && (await response.arrayBuffer().catch(() => null));
      if (content) fetched.set(file, new Uint8Array(content));
    }
  },

  /** At once, since an import cannot await. A worker may block. @param {string} file */
  take(file) {
    const ready = fetched.get(file);
    if (fetched.delete(file)) return ready;
    const [address, request] = [new URL(file, import.meta.url), new XMLHttpRequest()];
    try {
      request.open("GET", address, false);
      request.responseType = "arraybuffer";
      request.send();
      if (request.status === 200) return new Uint8Array(request.response);
    } catch {}
    news.postMessage({ failed: file.split("/").at(-1), host: address.host, late: true });
  },

  /** @param {string} library Empty once nothing is awaited. */
  awaiting: (library) => news.postMessage({ library }),
};

/** @param {any} options */
export async function loadPyodide(options) {
  globalThis.fetch = (wanted, init) => {
    const address = wanted instanceof Request ? null : new URL(wanted, import.meta.url);
    return address && ARCHIVE.test(address.pathname)
      ? watchedFetch(address, init)
      : plainFetch(wanted, init);
  };
  const beside = (/** @type {string} */ file) => new URL(file, import.meta.url).href;
  const startup = plainFetch(beside("later.py")).then((response) => response.text());
  const { loadPyodide } = await import(beside("pyodide.mjs"));
  const pyodide = await loadPyodide({
    ...options,
    packages: options.packages.filter((/** @type {string} */ name) => name !== UNUSED),
    env: {
      PYTHONSTARTUP: STARTUP,
      FACTO_WIDGETS_DEVICE_MEMORY: String(/** @type {any} */ (navigator).deviceMemory ?? ""),
    },
  });
  pyodide.registerJsModule("site_downloads", downloads);
  const libraries = pyodide.runPython("__import__('site').getsitepackages()[0]");
  pyodide.FS.writeFile(`${libraries}/site_later.py`, await startup);
  pyodide.FS.writeFile(STARTUP, "__import__('site_later').start()");
  return pyodide;
}
