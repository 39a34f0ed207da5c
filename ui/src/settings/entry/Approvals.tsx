import { TriangleAlert } from "lucide-react";
import type { ReactElement, Ref } from "react";
import type { Approval } from "../../api/types";
import { ServerName } from "../../components/ServerName";

/** Each command as it would run. Nothing here is ever cut short or scrolled out of sight. */
export function Approvals({ approvals, ref }: { approvals: Approval[]; ref: Ref<HTMLElement> }): ReactElement {
  const several = approvals.length > 1;
  return (
    <section ref={ref} className="approvals" aria-label="Approval" tabIndex={-1}>
      <TriangleAlert size={16} aria-hidden />
      <div className="stack">
        <p>
          <strong>
            {several ? "These commands run" : "This command runs"} on your computer with your permissions.
          </strong>{" "}
          {several ? "They" : "It"} can read and change your files and use the network. Approve only what you trust.
        </p>
        {approvals.map(({ server, command, cwd, env, missing, token }) => (
          <div key={`${server} ${token}`} className="approval">
            {several && <ServerName name={server} className="entry-label" />}
            <pre className="approval-command" dir="ltr">
              {command}
            </pre>
            {missing !== null && (
              <p className="small">
                <strong>{missing}</strong>
              </p>
            )}
            {cwd !== null && (
              <p className="small verbatim">
                In <code className="small">{cwd}</code>
              </p>
            )}
            {env.length > 0 && (
              <p className="small verbatim">
                With <code className="small">{env.join("\n")}</code>
              </p>
            )}
          </div>
        ))}
      </div>
    </section>
  );
}
