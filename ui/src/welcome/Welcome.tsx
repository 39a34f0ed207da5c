import { Import, Plug, Plus, Sparkles } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { Spinner } from "../components/Spinner";
import type { Action } from "../components/useAction";
import { showSettings } from "../navigation/place";
import { tryDemo } from "./tryDemo";
import "./Welcome.css";

/** What Tools shows while there is no server. */
export function Welcome({ demo }: { demo: Action }): ReactElement {
  return (
    <div className="welcome">
      <h1>Welcome to Midcall</h1>
      <p className="muted">Run the tools of any MCP server, and answer when they stop to ask you something.</p>
      <div className="panel divided">
        <div className="welcome-choice">
          <p>
            <strong className="strong">See a tool ask a question</strong>
            <span className="muted">The demo server is built in. It needs no set-up and no network.</span>
          </p>
          <Button variant="primary" autoFocus onClick={() => demo.run(tryDemo)}>
            {demo.pending ? <Spinner /> : <Sparkles size={14} aria-hidden />}
            Try the demo
          </Button>
        </div>
        <div className="welcome-choice">
          <p>
            <strong className="strong">Answer your AI app's questions here</strong>
            <span className="muted">For Claude, Codex, Cursor and more. Your servers stay in that app.</span>
          </p>
          <Button onClick={() => showSettings("aiApps", "connectApp")}>
            <Plug size={14} aria-hidden />
            Connect an AI app
          </Button>
        </div>
        <div className="welcome-choice">
          <p>
            <strong className="strong">Use your own tools</strong>
            <span className="muted">Paste a command, a URL, or the JSON from another app's settings.</span>
          </p>
          <Button onClick={() => showSettings("servers", "addServer")}>
            <Plus size={14} aria-hidden />
            Add a server
          </Button>
        </div>
        <div className="welcome-choice">
          <p>
            <strong className="strong">Bring the servers you have</strong>
            <span className="muted">From Claude, Cursor, VS Code and other apps. You choose which.</span>
          </p>
          <Button onClick={() => showSettings("servers", "importServers")}>
            <Import size={14} aria-hidden />
            Import from another app
          </Button>
        </div>
      </div>
      {demo.error && <Notice tone="error">{demo.error.message}</Notice>}
    </div>
  );
}
