import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const parsesHtml = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "cssText", "srcdoc"];

export default defineConfig({
  files: ["**/*.ts"],
  extends: [js.configs.recommended, typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
  languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  rules: {
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    // Node's test runner waits for its tests itself.
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
    ],
    "no-restricted-properties": [
      "error",
      ...parsesHtml.map((property) => ({ property, message: "Text from a recipe or a link must stay text." })),
    ],
  },
});
