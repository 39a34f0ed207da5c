// Turns a panel's source into one HTML file, because the sandbox lets a panel load nothing.

import { build } from "esbuild";

const INLINED = "png jpg jpeg gif webp avif svg woff woff2 ttf otf mp3 ogg wav mp4 webm".split(" ");

/**
 * @param {string} folder The project.
 * @param {string} source The module that registers the panels, from `folder`.
 * @param {import("esbuild").BuildOptions} [options] Override the usual ones.
 * @returns {Promise<string>}
 */
export async function bundle(folder, source, options = {}) {
  const { outputFiles = [] } = await build({
    absWorkingDir: folder,
    entryPoints: [source],
    bundle: true,
    outdir: "dist",
    format: "esm",
    target: ["es2022", "safari16"],
    jsx: "automatic",
    minifySyntax: true,
    minifyWhitespace: true,
    // So that a stack in the preview names the functions of the source.
    minifyIdentifiers: false,
    define: { "process.env.NODE_ENV": '"production"' },
    loader: Object.fromEntries(INLINED.map((extension) => [`.${extension}`, "dataurl"])),
    logLevel: "warning",
    ...options,
    write: false,
  });
  /** @type {(extension: string) => string} */
  const output = (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
  // esbuild escapes closing tags. After "<!--", though, an opening one would make HTML overlook the real closing tag.
  const script = output(".js").replaceAll("<!--", "<!\\x2D-");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>Panel</title>
<style>${output(".css")}</style>
</head>
<body>
<script type="module">${script}</script>
</body>
</html>
`;
}
