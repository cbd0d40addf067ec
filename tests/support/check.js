// Running `mcp-cli check` and reading its report.

import { flawedHttp } from "../servers/flawed.js";
import { fakeHttp, ours } from "./servers.js";

/** The options that start a config entry. */
export const stdioOptions = ({ command, args }) => ["--stdio", "--command", [command, ...args].map((word) => `'${word}'`).join(" ")];

/** The options for the flawed server over stdio. */
export const overStdio = (box, flaws = {}) => stdioOptions(ours("flawed.js", `@${box.write("flaws.json", flaws)}`));

/** The flawed server over HTTP, behind an `intercept` of its own if one is given. */
export function overHttp(t, flaws = {}, intercept = () => false, tls = undefined) {
  const flawed = flawedHttp(flaws);
  return fakeHttp(t, (...request) => intercept(...request) || flawed(...request), tls);
}

/** An `intercept` that answers every request with this status, and a body that no report may show. */
export const always = (status, headers = {}) => (message, request, response) =>
  response.writeHead(status, headers).end('{"error":{"code":-1,"message":"PRIVATE BODY"}}');

export const findingsOf = (report) => [...report.findings, ...report.tools.flatMap((tool) => tool.findings)];

/** The distinct codes of the findings of these severities, sorted. */
export function codesOf(report, severities = ["WARNING", "FAIL"]) {
  const findings = findingsOf(report).filter(({ severity }) => severities.includes(severity));
  return [...new Set(findings.map(({ code }) => code))].sort();
}
