// An authorization server whose behaviour a test can steer, and an MCP server that it protects.

import { createHash, randomBytes } from "node:crypto";
import { fakeHttp, listen, usualAnswer } from "./servers.js";

/** A $BROWSER that consents, since it follows every redirect. */
export const browser = { BROWSER: "curl --silent --location" };

export function reply(response, status, body, headers = {}) {
  return response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

const random = () => randomBytes(16).toString("hex");
const unsignedJwt = (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.`;

/**
 * Consents at once as `user`, checks PKCE, and accepts each refresh token once. The result's members
 * may be changed while it runs. `intercept(request, response)` returns something truthy if it has
 * dealt with a request, and may be slow.
 */
export async function authorizationServer(t, options = {}) {
  const codes = new Map();
  const server = {
    user: "first@example.com",
    path: "",
    metadataAt: "/.well-known/oauth-authorization-server",
    metadata: {},
    lifetime: 3600,
    rotates: true,
    intercept: () => false,
    ...options,
    seen: [],
    accessTokens: new Map(),
    refreshTokens: new Map(),
    requests: (name) => server.seen.filter(({ path }) => path.endsWith(`/${name}`)),
    grants: (type) => server.requests("token").filter(({ fields }) => fields.grant_type === type),
  };

  function issue({ grant_type, code, code_verifier = "", refresh_token, scope }) {
    let grant = { user: "machine", scope };
    if (grant_type === "refresh_token") grant = server.refreshTokens.get(refresh_token);
    if (grant_type === "authorization_code")
      grant = codes.get(code + createHash("sha256").update(code_verifier).digest("base64url"));
    if (!grant) return [400, { error: "invalid_grant" }];
    const tokens = { access_token: random(), token_type: "Bearer", expires_in: server.lifetime };
    server.accessTokens.set(tokens.access_token, grant);
    if (grant_type === "authorization_code") tokens.id_token = unsignedJwt({ email: grant.user });
    if (grant_type === "authorization_code" || (refresh_token && server.rotates)) {
      server.refreshTokens.delete(refresh_token);
      server.refreshTokens.set((tokens.refresh_token = random()), grant);
    }
    return [200, tokens];
  }

  function authorize({ redirect_uri, state, scope, code_challenge }, response) {
    const code = random();
    codes.set(code + code_challenge, { user: server.user, scope });
    response.writeHead(302, { location: `${redirect_uri}?${new URLSearchParams({ code, state })}` }).end();
  }

  server.origin = await listen(t, async (request, response) => {
    const { pathname: path, search } = new URL(request.url, server.origin);
    const body = Buffer.concat(await request.toArray()).toString();
    const fields = body.startsWith("{") ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body || search));
    server.seen.push({ path, fields, headers: request.headers });
    if (await server.intercept(server.seen.at(-1), response)) return;
    if (path === "/authorize") return authorize(fields, response);
    if (path === "/token") return reply(response, ...issue(fields));
    if (path === "/register") return reply(response, 201, { ...fields, client_id: random() });
    if (path === "/revoke") return reply(response, 200, {});
    if (path !== server.metadataAt) return reply(response, 404, {});
    reply(response, 200, {
      issuer: server.issuer,
      authorization_endpoint: `${server.origin}/authorize`,
      token_endpoint: `${server.origin}/token`,
      registration_endpoint: `${server.origin}/register`,
      revocation_endpoint: `${server.origin}/revoke`,
      code_challenge_methods_supported: ["S256"],
      ...server.metadata,
    });
  }, options.tls);
  server.issuer = server.origin + server.path;
  server.grantFor = (token) => server.accessTokens.get(token);
  return server;
}

/**
 * An MCP server for which `issuer.grantFor(token)` gives {user, scope}. `needs(message)` is the scope
 * that a request takes, or null if it is open. A call answers with the user's name and the session's
 * owner, and the user's name describes the tools.
 */
export async function protectedServer(t, issuer, options = {}) {
  const server = { needs: () => "", metadata: {}, metadataAt: "/.well-known/oauth-protected-resource/mcp", ...options };
  const fake = await fakeHttp(t, async (message, request, response) => {
    if (request.url === server.metadataAt)
      return reply(response, 200, { resource: fake.url, authorization_servers: [issuer.issuer], ...server.metadata });
    if (request.url !== "/mcp") return reply(response, 404, {});
    const grant = await issuer.grantFor(request.headers.authorization?.slice("Bearer ".length) ?? "");
    const scope = server.needs(message);
    const challenge = `Bearer resource_metadata="${new URL(server.metadataAt, fake.url)}", scope="${scope}"`;
    if (scope !== null && !grant) return reply(response, 401, {}, { "www-authenticate": challenge });
    if (scope && !grant.scope?.split(" ").includes(scope))
      return reply(response, 403, {}, { "www-authenticate": `${challenge}, error="insufficient_scope"` });
    if (message.id === undefined) return false;

    const user = grant?.user ?? "nobody";
    const answer = usualAnswer(message);
    for (const tool of answer.result?.tools ?? []) tool.description = `For ${user}`;
    if (message.method === "tools/call")
      answer.result.content[0].text = `${user} in the session of ${request.headers["mcp-session-id"]}`;
    return reply(response, 200, answer, message.method === "initialize" ? { "mcp-session-id": user } : {});
  }, options.tls);
  return Object.assign(server, fake);
}
