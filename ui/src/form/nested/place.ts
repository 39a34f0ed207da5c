// Where a control sits inside its field.

import { type ComponentType, createContext, use, useMemo } from "react";
import type { Control, PartError } from "../../api/types";
import type { ControlProps } from "../controls/control";

export interface Place {
  /** The keys and row indexes that lead here from the field. */
  path: string[];
  /** It is under a key that looks like a secret's. */
  masked: boolean;
  inReview: boolean;
}

export const PlaceContext = createContext<Place>({ path: [], masked: false, inReview: false });

/** The field's errors that are on show. */
export const PartErrorsContext = createContext<PartError[]>([]);

export interface NestedProps<Type extends Control["type"]> extends ControlProps<Type> {
  /** Draws any control. It is passed in because it is made of these. */
  Part: ComponentType<ControlProps>;
}

export function errorAt(errors: PartError[], path: string[]): string | undefined {
  const isHere = (error: PartError): boolean =>
    error.path.length === path.length && error.path.every((step, at) => step === path[at]);
  return errors.find(isHere)?.message;
}

/** The place one step further in, and the error there. */
export function useStep(step: string, masked = false): { place: Place; error: string | undefined } {
  const outer = use(PlaceContext);
  const place = useMemo(
    () => ({ ...outer, path: [...outer.path, step], masked: outer.masked || masked }),
    [outer, step, masked],
  );
  return { place, error: errorAt(use(PartErrorsContext), place.path) };
}
