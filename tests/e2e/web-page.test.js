import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { needs, root } from "../support/sandbox.js";
import { fakeHttp, usualAnswer } from "../support/servers.js";
import { demoBehindTls } from "../support/web.js";

const executablePath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium")).find(fs.existsSync);

const options = parseInt(process.versions.node) < 20 ? { skip: "Playwright needs Node.js 20" } : needs(executablePath, "chromium");

/** The string "BIG" stands for a number that JavaScript cannot hold. */
const answerWith = (reply, message) =>
  reply.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(message).replace('"BIG"', "12345678901234567890"));

test("the checker's page", options, async (t) => {
  const { chromium } = await import("playwright-core");
  let hold;
  const { tls, origin, checker } = await demoBehindTls(t, () => hold);
  const web = await checker(["--rate-limit", "100"]);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => !/status of 400/.test(message.text()) && complaints.push(message.text()));
  page.on("request", (request) => !request.url().includes(web.origin) && complaints.push(request.url()));
  const response = await page.goto(web.origin);

  const button = (name) => page.getByRole("button", { name, exact: true });
  const report = page.locator("#report");
  const verdict = () => page.locator("#verdict .badge").innerText();
  const submit = async (url) => {
    await page.getByLabel("Endpoint URL").fill(url);
    await page.keyboard.press("Enter");
  };
  const download = async (name) => {
    const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
    return fs.readFileSync(await file.path(), "utf8");
  };

  await t.test("shows progress, then a passing report with its tools and hosts", async () => {
    let release;
    hold = new Promise((resolve) => (release = resolve));
    await submit(`${origin}/mcp`);
    await page.getByRole("progressbar").waitFor();
    release();
    assert.equal(await verdict(), "PASS");
    assert.equal(await page.evaluate(() => document.activeElement.id), "verdict");
    assert.equal(await page.getByRole("progressbar").count(), 0);
    assert.deepEqual(new Set(await report.getByRole("cell").allInnerTexts()), new Set(["loads every tool"]));
    await report.locator("summary", { hasText: "echo" }).press("Enter");
    assert.deepEqual(JSON.parse(await report.locator("pre").innerText()).inputSchema.required, ["message"]);
  });

  for (const [name, code] of [["Warning", "TOOL_EMPTY_DESCRIPTION"], ["Fail", "TOOL_INVALID_NAME"]])
    await t.test(`shows and exports ${code} with its fix`, async () => {
      await submit(`${origin}/mcp-${name.toLowerCase()}`);
      assert.equal(await verdict(), name.toUpperCase());
      const json = await download("Download JSON");
      const { fix } = JSON.parse(json).tools[1].findings.find((finding) => finding.code === code);
      assert.ok((await report.getByRole("listitem").filter({ hasText: code }).innerText()).includes(fix));
      assert.ok((await download("Download Markdown")).includes(code));
      await button("Copy JSON").click();
      await button("Copied").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), json);
    });

  await t.test("shows each sample", async () => {
    for (const name of ["Pass", "Warning", "Fail"]) {
      await button(name).click();
      assert.equal(await verdict(), name.toUpperCase());
      assert.match(await report.innerText(), /Sample report/);
    }
  });

  await t.test("explains a refusal in place of the last report", async () => {
    await submit(origin.replace("https", "http"));
    assert.match(await page.getByRole("alert").innerText(), /https:\/\//);
    assert.equal(await report.innerText(), "");
  });

  await t.test("keeps a server's markup as text and its numbers whole, within a phone's width", async (t) => {
    const markup = `<img src=x onerror="alert(1)">{[,:]}\\${"w".repeat(300)}`;
    const tools = [{ name: markup, description: markup, inputSchema: { type: "object", maxProperties: "BIG" } }];
    const { url } = await fakeHttp(t, (message, _, reply) => {
      if (!["initialize", "tools/list"].includes(message.method)) return false;
      const answer = usualAnswer(message);
      Object.assign(answer.result, message.method === "initialize" ? { serverInfo: { name: markup, version: "1" } } : { tools });
      return answerWith(reply, answer);
    }, tls);
    await page.setViewportSize({ width: 320, height: 640 });
    await submit(url);
    await report.locator("summary").click();
    const definition = await report.locator("pre").innerText();
    assert.match(definition, /"maxProperties": 12345678901234567890\n/);
    assert.equal(JSON.parse(definition).description, markup);
    assert.match(await report.locator("dl").innerText(), /<img src=x/);
    assert.equal(await report.locator("img").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  });

  await t.test("folds a finding that many tools share", async (t) => {
    const tools = Array.from({ length: 12 }, (_, index) => ({ name: `tool_${index}`, inputSchema: { type: "object" } }));
    const { url } = await fakeHttp(t, (message, _, reply) => message.method === "tools/list" && answerWith(reply, { ...usualAnswer(message), result: { tools } }), tls);
    await submit(url);
    const row = report.getByRole("listitem").filter({ hasText: "TOOL_MISSING_DESCRIPTION" });
    assert.doesNotMatch(await row.innerText(), /tool_11/);
    await row.getByText("7 more").click();
    assert.match(await row.innerText(), /tool_11/);
  });

  await t.test("lists every finding code, and filters them", async () => {
    await page.getByRole("link", { name: "Docs" }).click();
    const codes = page.locator("#codes code");
    await codes.first().waitFor();
    const table = fs.readFileSync(path.join(root, "src/check/codes.inc"), "utf8");
    assert.deepEqual(await codes.allInnerTexts(), table.toUpperCase().match(/(?<=^CODE\()\w+/gm));
    await page.getByLabel("Filter").fill("redirect_loop");
    assert.deepEqual(await codes.allInnerTexts(), ["REDIRECT_LOOP"]);
  });

  await t.test("runs under a strict policy, without errors or requests to other sites", () => {
    assert.match(response.headers()["content-security-policy"], /^default-src 'none'; script-src 'self';/);
    assert.deepEqual(complaints, []);
  });
});
