// How far Midcall got with a server that has trouble, step by step.

import type { Catalog, ConnectionStep, ServerState, ServerView, SignInSetting } from "../../api/types";

export type Failed = Extract<ServerState, { type: "failed" }>;

export interface Check {
  step: ConnectionStep;
  outcome: "passed" | "failed" | "partly" | "untried";
  /** A paragraph each. */
  details: string[];
  advice?: string;
  setting?: SignInSetting | null;
}

const STEPS: ConnectionStep[] = ["address", "protocol", "signIn", "lists"];

const passed = (step: ConnectionStep, detail: string): Check => ({ step, outcome: "passed", details: [detail] });
const untried = (step: ConnectionStep): Check => ({ step, outcome: "untried", details: ["Not checked yet"] });

function signInCheck({ signIn }: ServerView): Check {
  if (signIn?.type === "blocked") {
    const advice = signIn.setting ? undefined : "Press Edit to change how it signs in, or Sign in to try again.";
    return { step: "signIn", outcome: "failed", details: [signIn.cause], advice, setting: signIn.setting };
  }
  if (signIn?.type === "signedIn") return passed("signIn", "Signed in");
  return signIn ? { ...untried("signIn"), details: ["Not signed in"] } : passed("signIn", "Not asked for");
}

function listsCheck({ problems, leftOut }: Catalog): Check {
  const details = [...problems, ...leftOut];
  if (problems.length > 0) {
    return { step: "lists", outcome: "failed", details, advice: "Restart the server to try again." };
  }
  if (leftOut.length === 0) return passed("lists", "Read");
  return { step: "lists", outcome: "partly", details, advice: "The rest works. Tell the server's author about this." };
}

function allChecks(server: ServerView, failure: Failed | null, catalog: Catalog | undefined): Check[] {
  const { state, isRemote } = server;
  const reached = passed("address", isRemote ? "The server answers" : "It started");
  if (failure) {
    const { step: at, cause, advice } = failure;
    return STEPS.map((step) => {
      if (step === at) return { step, outcome: "failed", details: [cause], advice };
      if (step === "address") return reached;
      if (at !== "lists") return untried(step);
      return step === "signIn" ? signInCheck(server) : passed(step, "Agreed");
    });
  }
  if (state.type === "needsSignIn") return [reached, untried("protocol"), signInCheck(server), untried("lists")];
  if (state.type !== "connected") return [];
  const lists = catalog ? listsCheck(catalog) : untried("lists");
  return [reached, passed("protocol", state.protocol), signInCheck(server), lists];
}

/** Empty when nothing is wrong. A command has no sign-in. */
export function checksOf(server: ServerView, failure: Failed | null, catalog: Catalog | undefined): Check[] {
  const checks = allChecks(server, failure, catalog).filter(({ step }) => server.isRemote || step !== "signIn");
  return checks.some(({ outcome }) => outcome === "failed" || outcome === "partly") ? checks : [];
}
