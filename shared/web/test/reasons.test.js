// Every refusal that the server can give has words in each language.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { everyLanguage } from "../static/i18n.js";

/** The constants of a type in package fault. */
function declared(file, type) {
  const source = readFileSync(new URL(`../../fault/${file}`, import.meta.url), "utf8");
  return [...source.matchAll(new RegExp(`\\b${type} = "(\\w+)"`, "g"))].map(([, value]) => value);
}

for (const { locale, problem, reasons } of everyLanguage) {
  test(`${locale} words every code and reason`, () => {
    const codes = declared("fault.go", "Code");
    assert.ok(codes.includes("invalid"));
    assert.deepEqual(codes.filter((code) => !problem[code]), []);
    assert.deepEqual(Object.keys(reasons).sort(), declared("reason.go", "Reason").sort());
  });
}
