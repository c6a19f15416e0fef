// The server's API, and the addresses of the player's own pages.

export const platform = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "mac" : /Windows/.test(navigator.userAgent) ? "windows" : "linux";

export function address(parts, query = {}) {
  const values = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== ""));
  return `/${parts.map(encodeURIComponent).join("/")}${String(values) && "?"}${values}`;
}

const tenths = (t) => Math.round(t * 10) / 10;
// Rounded up, so that a link to the start of a sentence does not land in the one before.
export const watchUrl = (video, t) => address(["watch", video], { t: t ? Math.ceil(t * 100 - 1e-6) / 100 : null });
export const conceptUrl = (app, name) => address(["concept", app], { name });
export const frameUrl = (video, t) => address(["api", "videos", video, "frame"], { t: t == null ? null : tenths(t) });
export const imageUrl = (app, name) => address(["api", "apps", app, "image"], { name });

async function call(parts, query, options) {
  let reply;
  try {
    reply = await fetch(address(["api", ...parts], query), options);
  } catch {
    throw new Error("Cuegraph is not answering. Check that 'cuegraph serve' is still running.");
  }
  const data = await reply.json().catch(() => null);
  if (reply.ok) return data;
  throw Object.assign(new Error(data?.error ?? `The server replied with status ${reply.status}.`), { status: reply.status });
}

export const get = (parts, query) => call(parts, query);
export const remove = (parts) => call(parts, {}, { method: "DELETE" });
export const restore = (parts) => call(parts, {}, { method: "PUT" });
export const post = (parts, body) =>
  call(parts, {}, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
export const signIn = (token) => call(["session"], {}, { method: "POST", headers: { Authorization: `Bearer ${token}` } });
export const getConcept = (app, name) => get(["apps", app, "concept"], { name, platform });

export async function appTitles() {
  return new Map((await get(["apps"])).map(({ app, title }) => [app, title]));
}
