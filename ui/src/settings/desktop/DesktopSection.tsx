// What Midcall asks of the desktop: the prompt's shortcut, and being started at login.

import { type FormEvent, type ReactElement, useEffect, useId, useState } from "react";
import type { DesktopSettings } from "../../api/desktop";
import { askSettings, onReply } from "../../api/host";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { Switch } from "../../components/Switch";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { Labelled } from "../entry/Labelled";
import "./Desktop.css";

interface SettingProps {
  settings: DesktopSettings;
  onChange: (settings: DesktopSettings) => void;
}

function Shortcut({ settings, onChange }: SettingProps): ReactElement {
  const { shortcut, shortcutProblem } = settings;
  const [typed, setTyped] = useKept<string | null>("desktop.shortcut", null);
  const saving = useAction();

  function save(event: FormEvent): void {
    event.preventDefault();
    saving.run(async () => {
      onChange(await askSettings({ type: "setShortcut", shortcut: typed ?? shortcut }));
      setTyped(null);
    });
  }

  return (
    <form className="desktop-setting stack" onSubmit={save}>
      <Labelled
        label="Shortcut for the prompt"
        hint="For example, Ctrl+Alt+M or Super+Shift+Space. Leave it empty to have none."
        error={saving.error?.message}
      >
        {(control) => (
          <div className="cluster">
            <input
              {...control}
              className="input desktop-shortcut"
              value={typed ?? shortcut}
              onChange={(event) => {
                setTyped(event.target.value);
                saving.clearError();
              }}
            />
            <Button type="submit">Save</Button>
            <span className="small muted" role="status">
              {typed === null && !shortcutProblem && (shortcut ? "The shortcut is on." : "There is no shortcut.")}
            </span>
          </div>
        )}
      </Labelled>
      {shortcutProblem && <Notice tone="warning">{shortcutProblem}</Notice>}
      <p className="small muted">
        You can also bind a key to the command <code className="small unbroken">midcall prompt</code> in your desktop’s
        keyboard settings. On Wayland that is the only way.
      </p>
    </form>
  );
}

function StartAtLogin({ settings, onChange }: SettingProps): ReactElement {
  const saving = useAction();
  const change = (on: boolean): void => saving.run(() => askSettings({ type: "setStartAtLogin", on }).then(onChange));
  return (
    <fieldset className="desktop-setting tight-stack" disabled={settings.loginProblem !== null}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the switch is its control */}
      <label className="desktop-switch">
        <span className="entry-label">Start at login</span>
        <Switch label="Start at login" on={settings.startsAtLogin} onChange={change} />
      </label>
      <p className="small muted">
        {settings.loginProblem ?? "Midcall starts with no window, so the first question does not wait for it."}
      </p>
      {saving.error && <Notice tone="error">{saving.error.message}</Notice>}
    </fieldset>
  );
}

export function DesktopSection(): ReactElement {
  const [settings, setSettings] = useState<DesktopSettings | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const heading = useId();
  useEffect(() => onReply(askSettings({ type: "readSettings" }), setSettings, setFailure), []);
  return (
    <section className="stack" aria-labelledby={heading}>
      <h2 id={heading}>Desktop</h2>
      <p className="small muted">
        While you work in another app, an AI app’s questions appear in a small window, the prompt. It does not take the
        keyboard until you click it or press the shortcut.
      </p>
      {failure && <Notice tone="error">{failure}</Notice>}
      {settings && (
        <div className="panel divided">
          <Shortcut settings={settings} onChange={setSettings} />
          <StartAtLogin settings={settings} onChange={setSettings} />
        </div>
      )}
    </section>
  );
}
