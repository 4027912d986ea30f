import js from "@eslint/js";
import globals from "globals";

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-restricted-properties": ["error", ...parsesMarkup.map((property) => ({ property, message: "Build nodes with dom.js." }))],
    },
  },
  { files: ["test/**"], languageOptions: { globals: globals.node } },
];
