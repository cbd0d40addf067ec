// @ts-check
// The docs page: the table of finding codes, and its filter.

import { ask, byId, count, element, findingRow, valueOf } from "./common.js";

/** @param {import("./common.js").Finding[]} codes */
function show(codes) {
  const wanted = valueOf("filter").trim().toLowerCase();
  const matches = codes.filter(({ code, severity, message }) => `${code} ${severity} ${message}`.toLowerCase().includes(wanted));
  byId("codes").replaceChildren(...matches.map((code) => findingRow(code, [element("p", {}, code.message)])));
  byId("matches").textContent = count(matches.length, "code");
}

byId("api").textContent = new URL("api/check", location.href).href;
ask("api/codes").then(
  (codes) => {
    byId("filter").oninput = () => show(codes);
    show(codes);
  },
  (error) => (byId("matches").textContent = error.message),
);
