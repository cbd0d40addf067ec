import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "dist/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { "no-control-regex": "off" } },
  { files: ["src/**", "tests/e2e/web*"], languageOptions: { globals: globals.browser } },
];
