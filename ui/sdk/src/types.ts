// What a panel is given, with React or without.

/// <reference path="./assets.d.ts" />

export type Theme = "light" | "dark";

export interface FieldError {
  /** The property of `content` at fault, or "" for the whole answer. */
  field: string;
  message: string;
}

export interface Schema {
  properties?: Record<string, Record<string, unknown>>;
  required?: string[];
  [keyword: string]: unknown;
}

export interface PickFileOptions {
  title?: string;
  multiple?: boolean;
  /** Picks folders instead of files. */
  directory?: boolean;
  /** Extensions have no dot. */
  filters?: { name: string; extensions: string[] }[];
}

/** Values that JSON can hold, by name. */
export type Kept = Record<string, unknown>;

export interface PanelOptions {
  /** The width that the panel needs, in CSS pixels. It gets less in a window that is too small. */
  width?: number;
}

/** `Content` is the answer's type. `Meta` is what you expect in `_meta`; nothing checks that the server sent it. */
export interface PanelProps<Content = Record<string, unknown>, Meta = Record<string, unknown>> {
  message: string;
  /** The question's `requestedSchema`, when it has one. */
  schema: Schema | undefined;
  /** The question's `_meta`. */
  meta: Meta;
  /** The server's name, as the user named it. */
  server: string;
  /** Why Midcall did not take the last answer. Empty at first. */
  errors: FieldError[];
  theme: Theme;
  /** A language tag, for `Intl`. */
  locale: string;
  /** What `keep` was given for this question, also before a reload or in the other window. */
  kept: Kept;
  /** Adds to `kept`. Midcall holds it in memory until the question ends. In React, use `useKeptState`. */
  keep: (changes: Kept) => void;
  /** Answers. If the schema rejects `content`, the panel stays and gets `errors`. */
  accept: (content: Content) => void;
  decline: () => void;
  cancel: () => void;
  /** Asks the user whether to open an http(s) link in the browser. Resolves to whether it was opened. */
  openLink: (url: string) => Promise<boolean>;
  /** Shows the system's file dialog. Resolves to the chosen paths, or to none when it was cancelled. */
  pickFile: (options?: PickFileOptions) => Promise<string[]>;
}
