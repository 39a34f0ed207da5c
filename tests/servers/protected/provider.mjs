// oidc-provider with dynamic registration, resource indicators, revocation and refresh tokens that work once.
// `settings` adds the faults of other services: tokenSeconds, omitExpiresIn, holdRefresh, tokenOutage, metadata,
// refusesBasic, listsScopes. With `keepsToOpenId` a refresh token needs prompt=consent, as oidc-provider has it.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Provider from "oidc-provider";
import MemoryAdapter from "oidc-provider/lib/adapters/memory_adapter.js";

const SCOPES = ["notes:read", "notes:write"];
const DAY = 24 * 60 * 60;

const PRE_REGISTERED = {
  client_id: "known-app",
  client_secret: "known+secret/7f3a91",
  application_type: "native",
  redirect_uris: ["http://127.0.0.1/callback"],
  grant_types: ["authorization_code", "refresh_token"],
};

// The provider's own pages load a font from the internet.
const SIGN_IN_PAGE = `<!doctype html><html lang="en"><title>Notes</title><h1>Sign in to Notes</h1>
<form method="post"><label>User <input name="user"></label>
<button name="decision" value="allow">Allow</button><button name="decision" value="deny">Deny</button></form></html>`;

export function createAuthority(issuer, settings, seen) {
  Object.assign(seen, { clients: [], secrets: [], signIns: 0, refreshes: 0, refused: [], revoked: [], holding: 0 });
  const accessTokens = [];
  const provider = new Provider(issuer, {
    clients: [PRE_REGISTERED],
    scopes: ["openid", "offline_access", ...SCOPES],
    cookies: { keys: ["for tests only"] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    renderError: (context, { error }) => Object.assign(context, { body: error }),
    rotateRefreshToken: true,
    issueRefreshToken: (_context, _client, code) => !settings.keepsToOpenId || code.scopes.has("offline_access"),
    expiresWithSession: () => false,
    ttl: {
      AccessToken: () => settings.tokenSeconds ?? 3600,
      Grant: DAY,
      Interaction: DAY,
      RefreshToken: DAY,
      Session: DAY,
    },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({ audience, scope: SCOPES.join(" "), accessTokenFormat: "opaque" }),
      },
    },
  });
  provider.on("registration_create.success", (_, client) => seen.clients.push(client.clientId));

  provider.use(async (context, next) => {
    if (context.path === "/token" && settings.tokenOutage) return context.throw(503, { expose: true });
    if (context.path === "/token" && settings.refusesBasic && context.get("authorization")) {
      return Object.assign(context, { status: 401, body: { error: "invalid_client" } });
    }
    await next();
    const { route, params } = context.oidc ?? {};
    if (route === "discovery") Object.assign(context.body, settings.metadata);
    if (route === "revocation" && context.status === 200) seen.revoked.push(params.token_type_hint);
    if (route === "token") await noteTokenReply(context.body, params);
  });

  async function noteTokenReply(reply, { grant_type, code, code_verifier }) {
    if (reply.error) return seen.refused.push(reply.error);
    seen[grant_type === "refresh_token" ? "refreshes" : "signIns"]++;
    seen.secrets.push(...[reply.access_token, reply.refresh_token, code, code_verifier].filter(Boolean));
    accessTokens.push(reply.access_token);
    if (settings.omitExpiresIn) reply.expires_in = undefined;
    if (settings.listsScopes) reply.scope = reply.scope.split(" ");
    // The old refresh token is spent by now, and only this reply holds the new one.
    if (settings.holdRefresh) seen.holding++;
    while (settings.holdRefresh) await sleep(10);
  }

  async function interact(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(SIGN_IN_PAGE);
    const form = new URLSearchParams(await text(request));
    if (form.get("decision") !== "allow")
      return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId: form.get("user"), clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, SCOPES.filter((scope) => params.scope.includes(scope)).join(" "));
    const result = { login: { accountId: form.get("user") }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }

  const callback = provider.callback();
  provider.app.silent = true;
  return {
    handle: (request, response) => (request.url.startsWith("/interaction/") ? interact : callback)(request, response),
    async find(bearer, resource) {
      const token = await provider.AccessToken.find(bearer);
      return token?.aud === resource && !token.isExpired ? token : undefined;
    },
    /** Honours a sign-in that an earlier run gave out. */
    async adopt({ resource, client: { id, secret, secret_in_body }, tokens }) {
      if (!(await provider.Client.find(id))) {
        const withSecret = secret_in_body ? "client_secret_post" : "client_secret_basic";
        const token_endpoint_auth_method = secret ? withSecret : "none";
        const client = { client_id: id, client_secret: secret ?? undefined, token_endpoint_auth_method };
        await new MemoryAdapter("Client").upsert(id, { ...PRE_REGISTERED, ...client });
      }
      const [accountId, scope] = ["ada", tokens.scopes.join(" ")];
      const grant = new provider.Grant({ accountId, clientId: id });
      grant.addResourceScope(resource, scope);
      const issued = { accountId, scope, client: await provider.Client.find(id), grantId: await grant.save() };
      const access = new provider.AccessToken({ ...issued, jti: tokens.access, aud: resource });
      accessTokens.push(await Object.assign(access, { format: "opaque" }).save());
      if (tokens.refresh) await new provider.RefreshToken({ ...issued, jti: tokens.refresh, resource }).save();
    },
    async expireTokens() {
      for (const token of accessTokens) await provider.AccessToken.adapter.destroy(token);
    },
    forgetClients() {
      const [forgotten, find] = [[...seen.clients], provider.Client.find.bind(provider.Client)];
      provider.Client.find = async (id) => (forgotten.includes(id) ? undefined : find(id));
    },
  };
}
