// What a new model or agent starts from.

import type { ChatApi } from "../../api/types";
import type { ProviderKind } from "../../navigation/place";

export interface Service {
  label: string;
  kind: ProviderKind;
  name: string;
  api: ChatApi;
  url: string;
}

export const SERVICES: [Service, ...Service[]] = [
  { label: "Ollama", kind: "local", name: "Ollama", api: "ollama", url: "http://127.0.0.1:11434" },
  { label: "LM Studio", kind: "local", name: "LM Studio", api: "openai", url: "http://127.0.0.1:1234/v1" },
  { label: "llama.cpp", kind: "local", name: "llama.cpp", api: "openai", url: "http://127.0.0.1:8080/v1" },
  { label: "OpenAI", kind: "hosted", name: "OpenAI", api: "openai", url: "https://api.openai.com/v1" },
  { label: "Anthropic", kind: "hosted", name: "Anthropic", api: "anthropic", url: "https://api.anthropic.com/v1" },
  {
    label: "Gemini",
    kind: "hosted",
    name: "Gemini",
    api: "gemini",
    url: "https://generativelanguage.googleapis.com/v1beta",
  },
  { label: "Other OpenAI-compatible server", kind: "hosted", name: "", api: "openai", url: "" },
  { label: "AG-UI agent", kind: "agent", name: "", api: "ag-ui", url: "" },
];

export const KINDS: Array<[ProviderKind, string]> = [
  ["local", "On this computer"],
  ["hosted", "Hosted"],
  ["agent", "Agents"],
];

export const API_NAMES: Record<ChatApi, string> = {
  openai: "OpenAI-compatible",
  anthropic: "Anthropic",
  gemini: "Gemini",
  ollama: "Ollama",
  "ag-ui": "AG-UI agent",
};
