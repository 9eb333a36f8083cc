// This is run from the folder above, so that it covers the panel's scripts too.

import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dist", "**/node_modules"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    files: ["assets/panel/*.js"],
    languageOptions: { globals: { ...globals.browser, acquireVsCodeApi: "readonly" } },
  },
  // The script that uses these types is in other files, which the rule does not see.
  { files: ["**/*.d.ts"], rules: { "@typescript-eslint/no-unused-vars": "off" } },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
