import { defineConfig } from "vite";

export default defineConfig({
  build: {
    target: ["es2022", "safari16"],
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rollupOptions: {
      onwarn(warning, warn): void {
        // Libraries mark their modules "use client", which means nothing without a server renderer.
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
});
