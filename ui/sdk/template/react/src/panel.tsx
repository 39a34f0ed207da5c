import { type PanelProps, useElicit, useKeptState } from "@midcall/sdk";
import "@midcall/sdk/style.css";
import type { ReactElement } from "react";

interface Answer {
  rating: number;
  comment?: string;
}

function Feedback({ errors, accept }: PanelProps<Answer>): ReactElement {
  const [rating, setRating] = useKeptState("rating", 3);
  const [comment, setComment] = useKeptState("comment", "");

  return (
    <form className="stack" onSubmit={() => accept({ rating, comment: comment || undefined })}>
      <label className="field">
        Rating: {rating} of 5
        <input type="range" min={1} max={5} value={rating} onChange={(event) => setRating(+event.target.value)} />
      </label>
      <label className="field">
        Comment
        <input value={comment} onChange={(event) => setComment(event.target.value)} />
      </label>
      <p className="error" role="alert">
        {errors.map(({ message }) => message).join(" ")}
      </p>
      <div className="actions">
        <button type="submit" className="primary">
          Send
        </button>
      </div>
    </form>
  );
}

useElicit("my-pack:feedback", Feedback);
