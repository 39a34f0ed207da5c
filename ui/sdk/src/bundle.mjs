// Turns a panel's source into one HTML file, because the sandbox lets a panel load nothing.

import { realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const SDK_SOURCES = fileURLToPath(new URL(".", import.meta.url));
const INLINED = "png jpg jpeg gif webp avif svg woff woff2 ttf otf mp3 ogg wav mp4 webm".split(" ");

/**
 * @param {string} folder The project.
 * @param {string} source The module that registers the panels, from `folder`.
 * @param {import("esbuild").BuildOptions} [options] Override the usual ones.
 * @returns {Promise<string>}
 */
export async function bundle(folder, source, options = {}) {
  return (await bundleWithMap(folder, source, options)).html;
}

/**
 * @param {string} folder
 * @param {string} source
 * @param {import("esbuild").BuildOptions} [options]
 * @returns {Promise<{ html: string, map: string }>} The page, and a source map for positions in it.
 */
export async function bundleWithMap(folder, source, options = {}) {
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
    sourcemap: "external",
    write: false,
  });
  /** @type {(extension: string) => string} */
  const output = (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
  // esbuild escapes closing tags. After "<!--", though, an opening one would make HTML overlook the real closing tag.
  const script = output(".js").replaceAll("<!--", "<!\\x2D-");
  const head = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>Panel</title>
<style>${output(".css")}</style>
</head>
<body>
<script type="module">
`;
  return { html: `${head}${script}</script>\n</body>\n</html>\n`, map: pageMap(output(".js.map"), head, folder) };
}

/**
 * Moves the script's map down below `head`, names its files from the project, and marks those that are not the author's.
 * @param {string} scriptMap
 * @param {string} head
 * @param {string} folder
 * @returns {string}
 */
function pageMap(scriptMap, head, folder) {
  /** @type {{ sources: string[], sourcesContent: string[], mappings: string }} */
  const map = JSON.parse(scriptMap);
  const project = realpathSync(folder);
  const paths = map.sources.map((path) => resolve(project, "dist", path));
  const sources = paths.map((path) => relative(project, path).replaceAll(sep, "/"));
  const ignoreList = [...paths.keys()].filter(
    (index) => paths[index]?.startsWith(SDK_SOURCES) || sources[index]?.includes("node_modules/"),
  );
  const sourcesContent = map.sourcesContent.map((text, index) => (ignoreList.includes(index) ? null : text));
  const mappings = ";".repeat(head.split("\n").length - 1) + map.mappings;
  return JSON.stringify({ ...map, sources, sourcesContent, ignoreList, mappings });
}
