import type { ReactElement, ReactNode } from "react";

interface PartProps {
  title: string;
  /** Tells this part from its like in the other questions of a result. */
  of?: string | null;
  children: ReactNode;
}

export function Part({ title, of = null, children }: PartProps): ReactElement {
  const Heading = of === null ? "h2" : "h3";
  return (
    <section className="playground-part tight-stack" aria-label={of === null ? title : `${title}: ${of}`}>
      <Heading className="section-label">{title}</Heading>
      {children}
    </section>
  );
}
