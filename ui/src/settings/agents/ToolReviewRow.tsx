// Whether one tool's calls stop for a review, and which of its arguments come first there.

import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import type { MarkedArgument, ReviewSetting, ToolReview } from "../../api/types";
import { isEnter } from "../../components/keys";
import { Select } from "../../components/Select";
import { ServerName, showInvisible } from "../../components/ServerName";

const SETTINGS: ReviewSetting[] = [{ type: "default" }, { type: "always", first: [] }, { type: "never" }];

export function isReviewed({ setting, reviewedByDefault }: ToolReview): boolean {
  return setting.type === "default" ? reviewedByDefault : setting.type === "always";
}

/** Saves when the person is done, since each save rewrites mcp.json. */
function Prompt(props: { argument: MarkedArgument; onSave: (prompt: string | null) => void }): ReactElement {
  const { argument, onSave } = props;
  const [typed, setTyped] = useState<string | null>(null);

  function save(): void {
    if (typed !== null) onSave(typed.trim() || null);
    setTyped(null);
  }

  // A shortcut leaves the page without taking the focus from the field first.
  const saveOnLeaving = useEffectEvent(save);
  useEffect(() => () => saveOnLeaving(), []);

  return (
    <input
      className="input"
      aria-label={`Prompt for ${showInvisible(argument.name)}`}
      placeholder="What to check (optional)"
      value={typed ?? argument.prompt ?? ""}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={save}
      onKeyDown={(event) => isEnter(event) && save()}
    />
  );
}

interface FirstArgumentsProps {
  names: string[];
  first: MarkedArgument[];
  onChange: (first: MarkedArgument[]) => void;
}

function FirstArguments({ names, first, onChange }: FirstArgumentsProps): ReactElement | null {
  // A marked argument that the tool no longer has stays listed, so that it can be unmarked.
  const listed = [...new Set([...names, ...first.map(({ name }) => name)])];
  if (listed.length === 0) return null;
  return (
    <div className="agents-first">
      <p className="small muted">
        Ticked arguments are shown first, in the order you tick them. If none is ticked, all are shown.
      </p>
      {listed.map((name) => {
        const marked = first.find((argument) => argument.name === name);
        const toggled = marked ? first.filter((other) => other !== marked) : [...first, { name, prompt: null }];
        return (
          <div key={name} className="agents-argument">
            <label>
              <input
                type="checkbox"
                className="checkbox"
                checked={Boolean(marked)}
                onChange={() => onChange(toggled)}
              />
              <ServerName name={name} className="mono truncate" />
            </label>
            {marked && (
              <Prompt
                argument={marked}
                onSave={(prompt) => onChange(first.map((other) => (other === marked ? { name, prompt } : other)))}
              />
            )}
          </div>
        );
      })}
    </div>
  );
}

export function ToolReviewRow(props: { tool: ToolReview; onChange: (setting: ReviewSetting) => void }): ReactElement {
  const { tool, onChange } = props;
  const { name, title, setting } = tool;
  const labels = {
    default: `Default (${tool.reviewedByDefault ? "review" : "no review"})`,
    always: "Always review",
    never: "Never review",
  };
  return (
    <fieldset className="agents-tool" aria-label={showInvisible(name)}>
      <div className="cluster">
        <ServerName name={title} className="truncate" />
        {title !== name && <ServerName name={name} className="small muted truncate" />}
        {tool.destructive && <span className="badge badge-danger">Destructive</span>}
        <Select
          className="push-end"
          aria-label={`Review of ${showInvisible(name)}`}
          value={setting.type}
          onChange={(event) => onChange(SETTINGS[event.target.selectedIndex] ?? setting)}
        >
          {SETTINGS.map(({ type }) => (
            <option key={type} value={type}>
              {labels[type]}
            </option>
          ))}
        </Select>
      </div>
      {setting.type === "always" && (
        <FirstArguments
          names={tool.arguments}
          first={setting.first}
          onChange={(first) => onChange({ type: "always", first })}
        />
      )}
    </fieldset>
  );
}
