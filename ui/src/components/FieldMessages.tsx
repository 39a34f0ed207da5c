import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { FieldMessage } from "../api/types";
import { Paged } from "./Paged";
import { ServerName } from "./ServerName";
import "./FieldMessages.css";

const ICONS = { findings: TriangleAlert, errors: CircleAlert };

/** What is wrong with a request or with an answer, by property name. */
export function FieldMessages({
  kind,
  messages,
}: {
  kind: keyof typeof ICONS;
  messages: FieldMessage[];
}): ReactElement {
  const Icon = ICONS[kind];
  return (
    <div className="listed-messages" data-kind={kind}>
      <Paged items={messages} pageSize={20} noun={kind}>
        {({ field, message }, index) => (
          <p key={index}>
            <Icon size={14} aria-hidden />
            <span>
              {field && (
                <>
                  <ServerName name={field} className="mono" />
                  {": "}
                </>
              )}
              <ServerName name={message} />
            </span>
          </p>
        )}
      </Paged>
    </div>
  );
}
