// How a careless server repeats what it was given.

const ascii = (text) => text.replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** The parts of a header, URL, cookie or option that a program takes out of it. */
function parts(text) {
  if (text.startsWith("Basic ")) return [Buffer.from(text.slice(6), "base64").toString()];
  if (/^\w+:\/\//.test(text)) {
    const url = new URL(text);
    return [decodeURIComponent(url.password), url.pathname, ...url.searchParams.values()];
  }
  return text.includes("\n") ? text.split("\n") : text.split("; ").map((pair) => pair.replace(/^Bearer |^[\w-]+=/, ""));
}

/** Every text and part of one, on lines of their own: plain, as JSON in three dialects, and as a URL has it. */
export function blab(texts) {
  const spellings = (text) => {
    const quoted = JSON.stringify(text);
    return [text, quoted, ascii(quoted), quoted.replaceAll("/", "\\/"), encodeURIComponent(text), new URLSearchParams({ v: text })];
  };
  return [...new Set([...texts, ...texts.flatMap(parts)].filter(Boolean).flatMap(spellings).map(String))].join("\n");
}
