import type { ReactElement } from "react";
import { ChoiceControl } from "../controls/ChoiceControl";
import type { ControlProps } from "../controls/control";
import { offsetName } from "./zone";

interface WhichTimeProps extends Pick<ControlProps, "id" | "label" | "describedBy"> {
  offsets: number[];
  chosen: number | null;
  onChoose: (offset: number | null) => void;
}

/** For a time that the clocks show twice in one night. */
export function WhichTime({ id, label, describedBy, offsets, chosen, onChoose }: WhichTimeProps): ReactElement {
  const options = offsets.map((offset, at) => ({
    label: `${at === 0 ? "First" : "Second"} time (${offsetName(offset)})`,
  }));
  return (
    <div className="date-which">
      <ChoiceControl
        control={{ type: "choice", options }}
        input={{ type: "choice", picked: offsets.flatMap((offset, at) => (offset === chosen ? [at] : [])) }}
        onChange={(input) => input.type === "choice" && onChoose(offsets[input.picked[0] ?? -1] ?? null)}
        id={`${id}which`}
        label={`${label}, which of the two times`}
        describedBy={describedBy}
        invalid={false}
        required
      />
    </div>
  );
}
