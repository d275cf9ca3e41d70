import { defineConfig } from "vitest/config";
import { assetsModule, FOR_BROWSER } from "./scripts/page-assets.js";
import { templateModule } from "./scripts/templates.js";

/** These patch the environment or the network, or start servers. */
const APART = "test/{action,app,cli,github,pipeline,support}/**/*.test.ts";

export default defineConfig({
  plugins: [
    { name: "templates", load: (id) => (id.endsWith(".hbs") ? templateModule(id) : undefined) },
    { name: "page-assets", load: (id) => (FOR_BROWSER.test(id) ? assetsModule(id) : undefined) },
  ],
  test: {
    testTimeout: 120_000,
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "apart", include: [APART] } },
      // Loading the source again for each file would take a quarter of the time.
      { extends: true, test: { name: "together", include: ["test/**/*.test.ts"], exclude: [APART], isolate: false } },
    ],
  },
});
