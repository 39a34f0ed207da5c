// Signing in with the habits of real providers, and at a second real one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { deployGuarded } from "../servers/authority.mjs";
import { said } from "../servers/deployment.mjs";
import { ROOT } from "./bridge.mjs";
import { hostOf, midcall } from "./deployment.support.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";
import { decide, openTab } from "./sign-in.support.mjs";
import { found, newHome } from "./wrap.support.mjs";

const TENANT = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";
const hasOffline = ({ scope }) => scope?.includes("offline_access");
const saved = (host) => JSON.parse(readFileSync(join(host.home, "mcp.json"), "utf8")).mcpServers.s.oauth;

/** Presses Sign in and plays the browser. Resolves to null once signed in, or else to what went wrong. */
async function signIn(host, browse = fetch) {
  await host.settled();
  const ended = host.rpc({ type: "signIn", name: "s" }).then(
    () => ({ failure: null }),
    async ({ message }) => ({ failure: { cause: message, setting: (await host.server()).signIn?.setting } }),
  );
  let outcome;
  ended.then((value) => {
    outcome = value;
  });
  const at = (...stages) =>
    found(async () => outcome ?? (await host.waiting()).find(({ body }) => stages.includes(body.stage.type)));
  let question = await at("ready");
  if (!outcome) {
    await host.answer(question, { type: "open" });
    question = await at("waiting", "failed");
    if (question.body.stage.type === "waiting") await browse(question.body.stage.url);
    question = await at("failed");
  }
  if (outcome) return outcome.failure;
  await host.answer(question, { type: "cancel" });
  await ended;
  return question.body.stage;
}

/** Takes each setting that is offered, until the sign-in works. Gives their types. */
async function signInWithSettings(host) {
  const taken = [];
  for (let failure = await signIn(host); failure; failure = await signIn(host)) {
    expect(failure.setting, failure.cause).toBeTruthy();
    expect(taken).not.toContain(failure.setting.type);
    taken.push(failure.setting.type);
    await host.rpc({ type: "setSignIn", name: "s", setting: failure.setting });
  }
  return taken;
}

async function expectRefresh(site, host) {
  const trips = site.asked.authorize.length;
  site.expireTokens();
  expect([await host.run("hello"), site.asked.authorize.length]).toEqual(["hello", trips]);
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

describe("a provider that is like", () => {
  test("Entra stops at three checks, each with its one setting, and gets no consent page", async () => {
    let origin;
    const site = await deployGuarded({
      path: "/organizations/v2.0",
      resource: () => ({ scopes_supported: ["api://notes/.default"] }),
      metadata(at) {
        origin = at;
        return {
          issuer: `${at}/{tenantid}/v2.0`,
          code_challenge_methods_supported: undefined,
          registration_endpoint: undefined,
        };
      },
      authorize: ({ resource, prompt }) => ({
        iss: `${origin}/${TENANT}/v2.0`,
        ...(resource && { error: "invalid_target", error_description: "AADSTS9010010: The resource doesn't match." }),
        ...(prompt && { error: "access_denied", error_description: "An administrator must approve" }),
      }),
      token: ({ form, usual }) =>
        form.refresh_token && !form.scope
          ? { error: "invalid_request", error_description: "AADSTS90009" }
          : { ...usual, scope: "api://notes/read" },
    });
    const host = await hostOf({ url: site.url, oauth: { clientId: "desk" } });
    const { signIn: blocked } = await host.once((server) => server.signIn?.type === "blocked");
    expect([blocked.cause, site.asked.authorize]).toEqual([
      expect.stringContaining(`"issuer": "${origin}/{tenantid}/v2.0"`),
      [],
    ]);
    expect(await signInWithSettings(host)).toEqual(["issuer", "assumePkce", "noResource"]);
    expect(saved(host)).toEqual({
      clientId: "desk",
      issuer: `${origin}/{tenantid}/v2.0`,
      assumePkce: true,
      resource: false,
    });
    expect(site.asked.authorize.at(-1)).toMatchObject({
      scope: "api://notes/.default offline_access",
      code_challenge_method: "S256",
    });
    await expectRefresh(site, host);
    expect(site.asked.token.filter((form) => "resource" in form)).toEqual([]);
  });

  test("Google gives its refresh token after a consent page, which is asked for only then", async () => {
    const site = await deployGuarded({
      resource: (origin) => ({ authorization_servers: [`${origin}/`] }),
      metadata: () => ({ scopes_supported: ["openid", "email"] }),
      token: ({ form, grant, usual }) => ({
        ...usual,
        refresh_token: form.code && grant.prompt && usual.refresh_token,
      }),
    });
    const host = await hostOf({ url: site.url, oauth: { clientId: "desk", params: { access_type: "offline" } } });
    expect(await signIn(host)).toBeNull();
    expect(site.asked.authorize.map(({ scope, access_type, prompt }) => [scope, access_type, prompt])).toEqual([
      ["read", "offline", undefined],
      ["read", "offline", "consent"],
    ]);
    await expectRefresh(site, host);
    await expectRefresh(site, host);
  });

  test("Cognito refuses offline_access in its own words, and is asked again without it", async () => {
    const site = await deployGuarded({
      path: "/eu-west-1_pool",
      metadata: () => ({ code_challenge_methods_supported: undefined }),
      authorize: (query) => hasOffline(query) && { error: "invalid_request", error_description: "invalid_scope" },
    });
    const host = await hostOf({ url: site.url, oauth: { clientId: "desk" } });
    expect(await signInWithSettings(host)).toEqual(["assumePkce"]);
    expect([site.asked.authorize.map(({ scope }) => scope), host.openedLinks().length]).toEqual([
      ["read offline_access", "read"],
      1,
    ]);
    await expectRefresh(site, host);
  });

  const POLICY = [
    403,
    { error: "insufficient_scope", error_description: "Not permitted to use specified clientScope" },
  ];
  test.each([
    ["at registration", { register: (request) => (hasOffline(request) ? POLICY : undefined) }],
    ["at the page", { authorize: (query) => hasOffline(query) && { error: "invalid_scope" } }],
    [
      "at the token",
      {
        token: ({ grant }) =>
          hasOffline(grant) ? { error: "not_allowed", error_description: "Offline tokens not allowed" } : undefined,
      },
    ],
  ])("Keycloak may refuse offline_access %s", async (_, habits) => {
    const site = await deployGuarded({ path: "/realms/work", ...habits });
    const host = await hostOf({ url: site.url });
    expect([await signIn(host), site.asked.authorize.at(-1).scope]).toEqual([null, "read"]);
    await expectRefresh(site, host);
  });

  test("Atlassian names its parent as the issuer", async () => {
    const site = await deployGuarded({ path: "/VCeDsk8ZHncYF1g234fKtc4lNipbBhu3", metadata: (issuer) => ({ issuer }) });
    const host = await hostOf({ url: site.url });
    expect([await signInWithSettings(host), saved(host)]).toEqual([["issuer"], { issuer: site.origin }]);
    await expectRefresh(site, host);
  });

  const listsSecrets = () => ({ token_endpoint_auth_methods_supported: ["client_secret_post", "client_secret_basic"] });
  test("the Python SDK takes a client with no secret, and wants the id beside HTTP Basic", async () => {
    const token = ({ form, headers }) =>
      !form.client_id || (form.client_id === "desk" && !headers.authorization)
        ? { error: "invalid_client" }
        : undefined;
    for (const oauth of [{}, { clientId: "desk", clientSecret: "of-the-desk" }]) {
      const site = await deployGuarded({ metadata: listsSecrets, token });
      const host = await hostOf({ url: site.url, oauth });
      expect(await signIn(host)).toBeNull();
      await expectRefresh(site, host);
    }
  });

  test("one that registers only clients with a secret and no scope gets such a one, in any language", async () => {
    const register = ({ scope, token_endpoint_auth_method: method }) =>
      scope || method === "none"
        ? [400, { error: "Nicht erlaubt" }]
        : [201, { client_id: "c", client_secret: "geheim" }];
    const site = await deployGuarded({ metadata: listsSecrets, register });
    expect([await signIn(await hostOf({ url: site.url })), site.asked.authorize[0].scope]).toEqual([
      null,
      "read offline_access",
    ]);
  });

  test("Slack nests its token", async () => {
    const site = await deployGuarded({
      token: ({ usual }) => ({ ok: true, authed_user: { ...usual, token_type: "user", scope: "a,b" } }),
    });
    const host = await hostOf({ url: site.url, oauth: { scopes: ["a", "b"] } });
    expect([await signIn(host), (await host.server()).signIn.scopes]).toEqual([null, ["a", "b"]]);
  });
});

describe("a setting is narrow:", () => {
  test.each([
    ["issuer", { issuer: "https://id.example" }, () => ({ issuer: "https://other.example" }), "issuer mismatch"],
    [
      "assumePkce",
      { assumePkce: true },
      () => ({ code_challenge_methods_supported: ["plain"] }),
      "does not support PKCE",
    ],
  ])("%s does not pass what it does not name", async (_, oauth, metadata, cause) => {
    const site = await deployGuarded({ metadata });
    expect((await signIn(await hostOf({ url: site.url, oauth }))).cause).toContain(cause);
    expect([site.asked.register, site.asked.authorize]).toEqual([[], []]);
  });

  test("a server may ask for a token for another address only once that address is allowed", async () => {
    const site = await deployGuarded({ resource: () => ({ resource: "api://notes" }) });
    const host = await hostOf({ url: site.url });
    expect([await signInWithSettings(host), saved(host)]).toEqual([["resource"], { resource: "api://notes" }]);
    expect(site.asked.authorize.map(({ resource }) => resource)).toEqual(["api://notes"]);
  });

  test("a reply's other issuer is offered only if the code stays on its site", async () => {
    for (const [iss, settings] of [
      ["http://127.0.0.1/sibling", { type: "issuer", issuer: "http://127.0.0.1/sibling" }],
      ["https://honest.example", null],
    ]) {
      const site = await deployGuarded({ authorize: () => ({ iss }) });
      expect([(await signIn(await hostOf({ url: site.url }))).setting, site.asked.token]).toEqual([settings, []]);
    }
  });

  test("a scope that the entry names is never dropped", async () => {
    const site = await deployGuarded({ authorize: (query) => hasOffline(query) && { error: "invalid_scope" } });
    const host = await hostOf({ url: site.url, oauth: { scopes: ["read", "offline_access"] } });
    expect([(await signIn(host)).cause, site.asked.authorize.length]).toEqual([expect.stringContaining('"scopes"'), 1]);
  });
});

test("a consent page that is denied keeps the sign-in, and is not asked for again", async () => {
  const site = await deployGuarded({
    authorize: ({ prompt }) => prompt && { error: "access_denied" },
    token: ({ usual }) => ({ ...usual, scope: "read", refresh_token: undefined }),
  });
  const host = await hostOf({ url: site.url, oauth: { clientId: "desk" } });
  expect([await signIn(host), await host.run("hello"), await signIn(host)]).toEqual([null, "hello", null]);
  expect(site.asked.authorize.map(({ prompt }) => prompt)).toEqual([undefined, "consent", undefined]);
});

test.each(["http://localhost:PORT/oauth/{done}", "http://127.0.0.1:PORT", "http://localhost:PORT/cb"])(
  "the redirect URI %s is sent letter for letter",
  async (pattern) => {
    const redirectUri = pattern.replace("PORT", await freePort());
    const site = await deployGuarded();
    expect(await signIn(await hostOf({ url: site.url, oauth: { redirectUri } }))).toBeNull();
    const { register, authorize, token } = site.asked;
    expect([...register[0].redirect_uris, authorize[0].redirect_uri, token[0].redirect_uri]).toEqual(
      Array(3).fill(redirectUri),
    );
  },
);

describe("metadata is found", () => {
  const hiding =
    (status, body) =>
    (request, { resource }) => {
      if (request.url.pathname === "/hidden") return [200, resource];
      return request.url.pathname.includes("protected-resource") ? [status, body] : undefined;
    };
  const challenging =
    (name, value, status = 401) =>
    () => [status, "", { [name]: value }];
  const POINTER = 'Bearer resource_metadata="/hidden"';

  test.each([
    [
      "by a header that a gateway renamed",
      { door: hiding(404), challenge: challenging("x-amzn-remapped-www-authenticate", POINTER) },
    ],
    [
      "by the second of two pointers",
      { door: hiding(404), challenge: challenging("www-authenticate", `Bearer resource_metadata="/no", ${POINTER}`) },
    ],
    ["from a challenge with 403", { door: hiding(404), challenge: challenging("www-authenticate", POINTER, 403) }],
    ["past an error page", { path: "", door: hiding(500, "<html>") }],
    ["past a web app's own page", { path: "", door: hiding(200, "<html>") }],
    [
      "past a 403",
      { path: "/t", door: ({ url }) => (url.pathname.includes("oauth-authorization-server") ? [403] : undefined) },
    ],
    [
      "behind a firewall that wants a user agent",
      { door: ({ headers }) => (headers["user-agent"] ? undefined : [403]) },
    ],
  ])("%s", async (_, habits) => {
    const site = await deployGuarded({ path: "/tenant", ...habits });
    const host = await hostOf({ url: `${site.url}?team=1` });
    expect([await signIn(host), await host.run("hello")]).toEqual([null, "hello"]);
    expect(site.asked.authorize[0].resource).toBe(site.url);
  });

  const byStatus = {
    guards: ({ rpc }) => rpc === "tools/call",
    challenge: challenging("www-authenticate", `${POINTER}, scope="write"`),
  };
  const refusal = {
    ...said("Sign in first"),
    isError: true,
    _meta: { "mcp/www_authenticate": [`${POINTER}, scope="write"`] },
  };
  const byResult = {
    guards: () => false,
    results: (isSignedIn) => ({ "tools/call": (_, request) => (isSignedIn(request) ? said("hello") : refusal) }),
  };
  test.each([
    ["status", byStatus],
    ["result", byResult],
  ])("by a challenge that only a tool gives, in its %s, in the app and on the command line", async (_, habits) => {
    const site = await deployGuarded({ path: "/tenant", door: hiding(404), ...habits });
    const host = await hostOf({ url: site.url });
    const running = host.run("hello");
    await host.answer(await host.question(), { type: "open" });
    await fetch(await found(() => host.openedLinks()[0]));
    expect(await running).toBe("hello");

    const [home, keyring] = [newHome({ mcpServers: { s: { url: site.url } } }), await startKeyring()];
    const BROWSER = join(home, "browser.sh");
    writeFileSync(BROWSER, `#!/bin/sh\nexec '${process.execPath}' -e 'fetch(process.argv[1])' "$1"\n`, { mode: 0o755 });
    const run = (...args) => midcall(home, args, { ...keyring.env, BROWSER });
    expect((await run("login", "s")).stderr).toContain("call such a tool first");
    expect(await run("call", "s", "hello")).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("midcall login s"),
    });
    expect((await run("login", "s")).status).toBe(0);
    expect(await run("call", "s", "hello")).toMatchObject({ status: 0, stdout: "hello" });
    expect(site.asked.authorize.map(({ scope }) => scope)).toEqual(Array(2).fill("write offline_access"));
    expect(filesHolding(home, "access-")).toEqual([]);
  });
});

test("an empty challenge in a result is none, so the tool's own error stands", async () => {
  const refusal = { ...said("Out of stock"), isError: true, _meta: { "mcp/www_authenticate": [""] } };
  const site = await deployGuarded({ guards: () => false, results: () => ({ "tools/call": () => refusal }) });
  expect(await (await hostOf({ url: site.url })).run("hello")).toBe("Out of stock");
});

test("a refused registration and a 403 that is about something else each say what to do", async () => {
  const closed = await deployGuarded({ register: () => [403, "Forbidden"] });
  expect((await signIn(await hostOf({ url: closed.url }))).cause).toMatch(
    /refused to register Midcall: HTTP 403.*"clientId"/,
  );
  const walled = await deployGuarded({ challenge: () => [403, "Access is only allowed at localhost"] });
  expect(await (await hostOf({ url: walled.url })).settled()).toMatchObject({
    state: { type: "failed", step: "signIn" },
    signIn: null,
  });
});

test("Django OAuth Toolkit registers Midcall, signs in on its own page, and refreshes", async () => {
  const { command, args } = JSON.parse(
    readFileSync(join(ROOT, "target/test-tools/servers.json"), "utf8"),
  ).django_provider;
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => void child.stdin.end());
  const [url] = await once(createInterface({ input: child.stdout }), "line");
  const host = await hostOf({ url });
  const browse = async (page) => expect(await decide(await openTab(page), "Authorize")).toBe("You are signed in");
  expect(await signIn(host, browse)).toBeNull();
  for (const refreshes of [0, 1, 2]) {
    expect(JSON.parse(await host.run("whoami"))).toEqual({ user: "ada", refreshes });
    await fetch(new URL("/expire", url), { method: "POST" });
  }
  expect(host.openedLinks()).toHaveLength(1);
});
