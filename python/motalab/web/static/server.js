// Talking to the server.

/** What the server has refused, in its own words. */
export class Refusal extends Error {}

/** A path and a query, with every part escaped: `path(["runs", name], {page: 2})`. */
export function path(parts, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  const text = new URLSearchParams(given).toString();
  return `/${parts.map(encodeURIComponent).join("/")}${text && "?"}${text}`;
}

/** The address of a view. */
export const link = (parts, query) => `#${path(parts, query)}`;

export async function call(address, { method = "GET", body, signal } = {}) {
  const raw = body === undefined || body instanceof Blob;
  const options = raw
    ? { body }
    : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  let response;
  try {
    response = await fetch(`/api${address}`, { method, signal, ...options });
  } catch {
    signal?.throwIfAborted();
    throw new Refusal("The server does not answer. Is mota serve still running?");
  }
  const data = await response.json().catch(() => ({}));
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(data.error ?? `The server failed (${response.status}).`);
  return data;
}

export const get = (address, signal) => call(address, { signal });

export const post = (address, body, signal) => call(address, { method: "POST", body, signal });

/**
 * Start a search, and pass what it has found to `onfound(found, search)` until it ends.
 * `search.stop()` ends it with what it has; aborting `signal` abandons it.
 */
export async function follow(address, body, signal, onfound) {
  signal.throwIfAborted();
  let search = await post(address, body); // without the signal: only its answer can stop it
  const stop = () => fetch(`/api/searches/${search.id}/stop`, { method: "POST", keepalive: true });
  addEventListener("pagehide", stop);
  try {
    for (;;) {
      search = await get(`/searches/${search.id}`, signal);
      if (search.error) throw new Refusal(search.error);
      onfound(search.found, { ...search, stop });
      if (search.done) return;
    }
  } finally {
    removeEventListener("pagehide", stop);
    if (signal.aborted) stop();
  }
}

/** A source of signals. Each aborts the one before it, and all end with `parent`. */
export function latest(parent) {
  let current;
  parent.addEventListener("abort", () => current?.abort());
  return () => {
    current?.abort();
    current = new AbortController();
    if (parent.aborted) current.abort();
    return current.signal;
  };
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** Call `refresh` now, and again for as long as it returns true. Resolves after the first call. */
export async function poll(signal, refresh) {
  const began = performance.now();
  if (await refresh()) {
    // A large run takes a while to sum up, and the server has better things to do.
    const wait = Math.max(600, 2 * (performance.now() - began));
    pause(wait, signal).then(() => poll(signal, refresh));
  }
}
