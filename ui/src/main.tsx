import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/shared.css";
import { createRoot } from "react-dom/client";
import { IS_PROMPT } from "./api/desktop";
import { asHostError } from "./api/host";
import { connectToHost } from "./api/store";
import { App } from "./app/App";
import { Crash } from "./app/Crash";
import { installHandover } from "./app/handover";
import { installMissingKeys } from "./app/missingKeys";
import { Prompt } from "./app/Prompt";
import { installShortcuts } from "./app/shortcuts";
import { installWindowGuards } from "./app/windowGuards";
import { installZoom } from "./app/zoom";
import { ErrorBoundary } from "./components/ErrorBoundary";

const root = createRoot(document.getElementById("root") ?? document.body);

connectToHost().catch((error: unknown) => root.render(<Crash cause={asHostError(error).message} />));
installHandover();
installMissingKeys();
installWindowGuards();
installZoom();
if (!IS_PROMPT) installShortcuts();
root.render(
  <ErrorBoundary fallback={(cause) => <Crash cause={cause} />}>{IS_PROMPT ? <Prompt /> : <App />}</ErrorBoundary>,
);
