// In the sandbox a browser drops a form's submission before it fires `submit`. This fires the event in its place.

const TYPED_INTO = /^(text|search|tel|url|email|password|number|date|month|week|time|datetime-local)$/;

type Submitter = HTMLButtonElement | HTMLInputElement;

function isSubmitter(element: unknown): element is Submitter {
  const isControl = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isControl && element.type === "submit";
}

function submit(form: HTMLFormElement, submitter: HTMLElement | null = null): void {
  const unchecked = form.noValidate || (isSubmitter(submitter) && submitter.formNoValidate);
  if (unchecked || form.reportValidity()) {
    form.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter }));
  }
}

/** Stands in for an event's default action: it runs after the page's own listeners, unless one prevented it. */
function asDefault(event: Event, action: () => void): void {
  function finish(): void {
    clearTimeout(ifStopped);
    window.removeEventListener(event.type, finish);
    if (event.defaultPrevented) return;
    event.preventDefault();
    action();
  }
  const ifStopped = setTimeout(finish);
  window.addEventListener(event.type, finish);
}

// The browser turns Enter in a field into a click on the form's submit button, so that arrives here too.
function onClick(event: MouseEvent): void {
  const button = event.composedPath().find(isSubmitter);
  const form = button?.form;
  if (form && !button.disabled) asDefault(event, () => submit(form, button));
}

function onKeyDown(event: KeyboardEvent): void {
  const [field] = event.composedPath();
  if (event.key !== "Enter" || event.isComposing || !(field instanceof HTMLInputElement)) return;
  const { form, type } = field;
  if (form && TYPED_INTO.test(type) && !Array.from(form.elements).some(isSubmitter)) {
    asDefault(event, () => submit(form));
  }
}

export function enableForms(): void {
  window.addEventListener("click", onClick, { capture: true });
  window.addEventListener("keydown", onKeyDown, { capture: true });
  HTMLFormElement.prototype.requestSubmit = function (submitter): void {
    submit(this, submitter);
  };
}
