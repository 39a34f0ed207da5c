import type { ReactElement } from "react";
import { Button } from "../components/Button";
import { type ProviderKind, showSettings } from "../navigation/place";
import "../welcome/Welcome.css";

const CHOICES: Array<{ kind: ProviderKind; title: string; detail: string; label: string }> = [
  {
    kind: "local",
    title: "Use a model on this computer",
    detail: "Install Ollama, LM Studio or llama.cpp, and load a model that can call tools. Your messages stay here.",
    label: "Add a local model",
  },
  {
    kind: "hosted",
    title: "Use a hosted model",
    detail: "From OpenAI, Anthropic, Google or another provider, with your own key.",
    label: "Add a hosted model",
  },
  {
    kind: "agent",
    title: "Talk to your own agent",
    detail: "Any agent that speaks AG-UI, such as one built with LangGraph or Pydantic AI.",
    label: "Add an agent",
  },
];

/** What Chat shows while there is nothing to talk to. */
export function NoProvider(): ReactElement {
  return (
    <div className="welcome">
      <h2 className="chat-welcome">Let a model use your tools</h2>
      <p className="muted">
        Say what you want, and answer when a tool needs more. Nothing is sent anywhere until you add a model.
      </p>
      <div className="panel divided">
        {CHOICES.map(({ kind, title, detail, label }) => (
          <div key={kind} className="welcome-choice">
            <p>
              <strong className="strong">{title}</strong>
              <span className="muted">{detail}</span>
            </p>
            <Button
              variant={kind === "local" ? "primary" : "secondary"}
              onClick={() => showSettings("chat", `add:${kind}`)}
            >
              {label}
            </Button>
          </div>
        ))}
      </div>
    </div>
  );
}
