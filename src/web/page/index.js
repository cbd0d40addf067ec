// @ts-check
// The checker's page: the form, the samples and the wait for a report.

import { ask, byId, valueOf } from "./common.js";
import { reportView } from "./report.js";

let busy = false;

/** @param {boolean} state */
function setBusy(state) {
  busy = state;
  byId("progress").hidden = !state;
  // Unlike `disabled`, this keeps the keyboard's focus where it is.
  for (const button of document.querySelectorAll("#run, [data-sample]")) button.ariaDisabled = String(state);
}

/** @param {() => Promise<import("./report.js").PageReport>} load */
async function show(load) {
  if (busy) return;
  setBusy(true);
  byId("error").textContent = "";
  byId("report").replaceChildren();
  byId("announcement").textContent = "Checking";
  const start = performance.now();
  const tick = () => (byId("elapsed").textContent = `Checking… ${Math.floor((performance.now() - start) / 1000)} s`);
  const timer = setInterval(tick, 250);
  tick();
  try {
    byId("report").append(...reportView(await load()));
    byId("verdict").focus();
  } catch (error) {
    byId("error").textContent = /** @type {Error} */ (error).message;
  } finally {
    clearInterval(timer);
    byId("announcement").textContent = "";
    setBusy(false);
  }
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  const body = JSON.stringify({ endpoint: valueOf("endpoint"), timeoutMs: Number(valueOf("timeout")) });
  show(() => ask("api/check?for=page", { method: "POST", headers: { "Content-Type": "application/json" }, body }));
};

for (const button of document.querySelectorAll("[data-sample]")) {
  const name = String(button.getAttribute("data-sample"));
  button.addEventListener("click", () => show(async () => ({ ...(await ask("api/samples"))[name], isSample: true })));
}
