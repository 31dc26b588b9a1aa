// Talks to the daemon. The token is kept in localStorage: unlike a cookie, that belongs to this
// port alone, and the browser never sends it by itself.

const TOKEN = "edged-token";
const RETRY_MS = 1000;

/** Fires `locked` when the token is refused, and `status` with each answer to `watchStatus`. */
export const daemon = Object.assign(new EventTarget(), { status: null });

async function request(path, options = {}, token = localStorage.getItem(TOKEN)) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(path, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("edged does not answer");
  });
  if (response.ok) return response;
  if (response.status === 401 && token === localStorage.getItem(TOKEN)) {
    daemon.dispatchEvent(new Event("locked"));
  }
  throw new Error((await response.json()).error);
}

/** A token is kept only if it works, so a false link cannot lock you out. */
export async function unlock(token) {
  await request("api/status", {}, encodeURIComponent(token));
  localStorage.setItem(TOKEN, token);
}

export function fetchView(view, query = {}, signal = undefined) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return request(`api/${view}?${new URLSearchParams(given)}`, { signal });
}

export const get = async (...what) => (await fetchView(...what)).json();

/** Returns a `get` for one view that drops its earlier request, so answers cannot overtake. */
export function newest(view, signal) {
  let last;
  signal.addEventListener("abort", () => last?.abort());
  return (query) => {
    last?.abort();
    last = new AbortController();
    return get(view, query, signal.aborted ? signal : last.signal);
  };
}

/** The same commands as on MQTT. */
export async function command(word, given = {}) {
  const options = { method: "POST", body: JSON.stringify(given) };
  return (await request(`api/commands/${word}`, options)).json();
}

/** Does a job again and again until aborted, but not while the tab is hidden. */
export async function repeat(signal, pauseMs, job) {
  while (!signal.aborted) {
    if (document.hidden) {
      await new Promise((go) => document.addEventListener("visibilitychange", go, { once: true }));
      continue;
    }
    const pause = await job().then(
      () => pauseMs,
      () => Math.max(pauseMs, RETRY_MS),
    );
    await new Promise((go) => setTimeout(go, pause));
  }
}

/** `daemon.status` is null while the daemon does not answer. */
export function watchStatus(signal) {
  repeat(signal, RETRY_MS, async () => {
    daemon.status = await get("status", {}, AbortSignal.timeout(8 * RETRY_MS)).catch(() => null);
    if (!signal.aborted) daemon.dispatchEvent(new Event("status"));
  });
}

/** Calls `show` with the status now, and with each new one. */
export function onStatus(signal, show) {
  const tell = () => daemon.status?.health && show(daemon.status);
  daemon.addEventListener("status", tell, { signal });
  tell();
}
