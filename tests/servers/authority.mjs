// A deployment behind OAuth, with an authorization server that a test gives one provider's habits.
import { createHash } from "node:crypto";
import { deploy } from "./deployment.mjs";

/**
 * `resource` and `metadata` change those documents. `authorize`, `token` and `register` get the request's parameters,
 * and may give something in place of the usual reply. `guards` says which requests need a token.
 */
export async function deployGuarded({ path = "", resource, metadata, guards = () => true, door, ...habits } = {}) {
  const { authorize, token, register, challenge, results } = habits;
  const [asked, tokens, grants] = [{ authorize: [], token: [], register: [] }, new Set(), new Map()];
  let count = 0;

  const endpoints = {
    "/authorize"({ url }) {
      const query = Object.fromEntries(url.searchParams);
      asked.authorize.push(query);
      const code = `code-${++count}`;
      grants.set(code, query);
      const reply = new URLSearchParams({ code, state: query.state, ...authorize?.(query) });
      return [302, "", { location: `${query.redirect_uri}?${reply}` }];
    },
    "/token"({ text, headers }) {
      const form = Object.fromEntries(new URLSearchParams(text));
      asked.token.push(form);
      const grant = grants.get(form.code ?? form.refresh_token);
      const proof = form.code_verifier && createHash("sha256").update(form.code_verifier).digest("base64url");
      const fits = form.refresh_token || (proof === grant?.code_challenge && form.redirect_uri === grant.redirect_uri);
      if (!grant || !fits) return [400, { error: "invalid_grant" }];
      const usual = { access_token: `access-${++count}`, token_type: "Bearer", refresh_token: `refresh-${count}` };
      tokens.add(usual.access_token);
      grants.set(usual.refresh_token, grant);
      const reply = token?.({ form, grant, usual, headers }) ?? usual;
      return [reply.error ? 400 : 200, reply];
    },
    "/register"({ frame }) {
      asked.register.push(frame);
      return register?.(frame) ?? [201, { client_id: "registered" }];
    },
  };

  const documents = ({ origin, url }) => ({
    resource: {
      resource: url,
      authorization_servers: [origin + path],
      scopes_supported: ["read"],
      ...resource?.(origin),
    },
    metadata: {
      issuer: origin + path,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      code_challenge_methods_supported: ["S256"],
      scopes_supported: ["openid", "offline_access"],
      ...metadata?.(origin),
    },
  });

  function usualDoor(request, site) {
    const { pathname } = request.url;
    if (pathname === "/.well-known/oauth-protected-resource/mcp") return [200, documents(site).resource];
    if (pathname === `${path}/.well-known/openid-configuration`) return [200, documents(site).metadata];
    if (pathname !== "/mcp") return endpoints[pathname]?.(request) ?? [404];
    if (!guards(request) || isSignedIn(request)) return undefined;
    return challenge?.(site) ?? [401, "", { "www-authenticate": "Bearer" }];
  }

  const isSignedIn = ({ headers }) => tokens.has(headers.authorization?.replace("Bearer ", ""));
  const site = await deploy({
    door: (request, site) => door?.(request, documents(site)) ?? usualDoor(request, site),
    results: results?.(isSignedIn),
  });
  return Object.assign(site, { asked, expireTokens: () => tokens.clear() });
}
