import type { ReactElement } from "react";
import { PageBar } from "../components/PageBar";
import { navigate, usePlace } from "../navigation/place";
import { Playground } from "../playground/Playground";
import { History } from "./History";
import "./Activity.css";

const TABS = [
  ["calls", "Calls"],
  ["playground", "Playground"],
] as const;

export function ActivityScreen(): ReactElement {
  const shown = usePlace("activityTab");
  return (
    <div className="activity">
      <PageBar title="Activity" pages={TABS} shown={shown} onShow={(activityTab) => navigate({ activityTab })} />
      {shown === "playground" ? <Playground /> : <History />}
    </div>
  );
}
