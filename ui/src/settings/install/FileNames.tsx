import type { ReactElement } from "react";

export function FileNames({ names }: { names: string[] }): ReactElement {
  return <bdi>{names.join(", ")}</bdi>;
}
