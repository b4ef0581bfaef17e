import js from "@eslint/js";
import globals from "globals";

export default [
  {ignores: ["build/", "examples/browser/warpbeat-level.js"]},
  js.configs.recommended,
  {languageOptions: {globals: globals.browser}, rules: {eqeqeq: "error", "prefer-const": "error"}},
  {files: ["tests/**", "examples/**", "bench/**", "bindings/npm/src/node*"], languageOptions: {globals: globals.node}},
  {
    files: ["studio/**", "viewer/**", "bindings/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({property, message: "Names stay text."})),
      ],
    },
  },
];
