// As much of a browser as the sign-in pages need: redirects, cookies and one form.

/**
 * Goes from `url` to the last page, and gives its status and text. `reply` changes parameters of the redirect back
 * to the client; null removes one.
 */
export async function visit({ url, user = "ada", decision = "allow", reply = {} }) {
  const cookies = new Map();
  let next = new URL(url);
  for (;;) {
    if (next.pathname === "/callback") {
      const changed = Object.entries({ ...Object.fromEntries(next.searchParams), ...reply });
      next.search = new URLSearchParams(changed.filter(([, value]) => value !== null));
    }
    const form = next.pathname.startsWith("/interaction/") && {
      method: "POST",
      body: new URLSearchParams({ user, decision }),
    };
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(next, { redirect: "manual", headers, ...form });
    for (const [pair] of response.headers.getSetCookie().map((cookie) => cookie.split(";"))) {
      cookies.set(pair.split("=")[0], pair);
    }
    const [page, location] = [await response.text(), response.headers.get("location")];
    if (!location) return { status: response.status, page };
    next = new URL(location, next);
  }
}
