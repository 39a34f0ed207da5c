import { type Kept, onElicit } from "@midcall/sdk/plain";
import "@midcall/sdk/style.css";

interface Answer {
  rating: number;
  comment?: string;
}

onElicit<Answer>("my-pack:feedback", (root, { accept, kept, keep }) => {
  // Put a server's text in with textContent, never with innerHTML.
  root.innerHTML = `
    <form class="stack">
      <label class="field">Rating, from 1 to 5 <input name="rating" type="range" min="1" max="5" value="3"></label>
      <label class="field">Comment <input name="comment"></label>
      <p class="error" role="alert"></p>
      <div class="actions"><button class="primary">Send</button></div>
    </form>`;

  root.addEventListener("submit", (event) => {
    const fields = new FormData(event.target as HTMLFormElement);
    accept({ rating: Number(fields.get("rating")), comment: String(fields.get("comment")) || undefined });
  });

  // What is kept outlasts a reload, and follows the question to Midcall's other window.
  const inputs = [...root.querySelectorAll("input")];
  function fill(values: Kept): void {
    for (const input of inputs) input.value = String(values[input.name] ?? input.defaultValue);
  }
  fill(kept);
  for (const input of inputs) input.addEventListener("input", () => keep({ [input.name]: input.value }));

  return {
    update({ errors, kept }): void {
      fill(kept);
      root.querySelector(".error")?.replaceChildren(errors.map(({ message }) => message).join(" "));
    },
  };
});
