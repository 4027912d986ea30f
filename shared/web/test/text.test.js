// The page's two parsers, which need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { events } from "../static/api.js";
import { parse } from "../static/markdown.js";

/** @import { Tree } from "../static/markdown.js" */

/** @param {Tree[]} trees @returns {string} */
const outline = (trees) => trees.map((tree) => (typeof tree === "string" ? tree : `${tree.tag}${tree.start ?? ""}{${outline(tree.children)}}`)).join("");

for (const [name, markdown, want] of [
  ["bold beside Chinese punctuation", "**注意：**不要喂", "p{strong{注意：}不要喂}"],
  ["bold that is still arriving", "先**别", "p{先**别}"],
  ["a sum is not emphasis", "2*3 and 4*5", "p{2*3 and 4*5}"],
  ["emphasis and code", "*soft* `a**b**`", "p{em{soft} code{a**b**}}"],
  ["a list keeps its number", "3. a\n\n4. b", "ol3{li{p{a}}li{p{b}}}"],
  ["a weight is not a list", "5.2 kg", "p{5.2 kg}"],
  ["a list in a list", "1. a\n   - b\n   - c\n2. d", "ol1{li{p{a}ul{li{p{b}}li{p{c}}}}li{p{d}}}"],
  ["a list straight after its lead", "试试：\n- a\n再说", "p{试试：}ul{li{p{a}}}p{再说}"],
  ["heading, quote and rule", "### a\n> b\n---", "h2{a}blockquote{p{b}}hr{}"],
  ["a table", "| a | b |\n|---|:-:|\n| 1 | 2 |", "table{tr{th{a}th{b}}tr{td{1}td{2}}}"],
  ["a fence that never closes", "```js\n**a**", "pre{**a**}"],
  ["a link is its words and address", "[here](https://example.com)", "p{here (https://example.com)}"],
  ["HTML is text", "<b>a</b>", "p{<b>a</b>}"],
]) {
  test(`Markdown: ${name}`, () => assert.equal(outline(parse(markdown)), want));
}

test("Markdown: random input ends, and loses no word", () => {
  const pieces = ["猫", "狗", "*", "**", "`", "\n", "\n\n", "- ", "1. ", "> ", "# ", "|", "---", "  ", "[", "](", ")", "\r"];
  const words = (/** @type {string} */ text) => text.replace(/[^猫狗]/g, "");
  let seed = 1;
  const pick = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
  for (let i = 0; i < 5000; i++) {
    const text = Array.from({ length: 30 }, pick).join("");
    if (text.includes("```")) continue; // the rest of a fence's line is dropped
    assert.equal(words(outline(parse(text))), words(text), JSON.stringify(text));
  }
  assert.equal(words(outline(parse(`${">".repeat(50_000)}猫`))), "猫");
});

test("events are the same wherever the bytes are split, and a partial one is dropped", async () => {
  const bytes = new TextEncoder().encode('event: delta\ndata: "薯条🐱"\n\nevent: done\ndata: {}\n\nevent: del');
  for (let at = 0; at <= bytes.length; at++) {
    const got = [];
    for await (const event of events(ReadableStream.from([bytes.slice(0, at), bytes.slice(at)]))) got.push(event);
    assert.deepEqual(got, [{ event: "delta", data: '"薯条🐱"' }, { event: "done", data: "{}" }]);
  }
});
