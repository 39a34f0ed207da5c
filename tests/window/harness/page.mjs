// The page in the real window, over the W3C WebDriver protocol. Elements are found as assistive technology finds them:
// by the role and the name that WebKit itself computes.
import { until } from "./processes.mjs";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** The tags that have a role without saying so. They only narrow the search. */
const TAGS = {
  button: "button, summary",
  checkbox: "input",
  combobox: "input, select",
  heading: "h1, h2, h3, h4",
  link: "a",
  listitem: "li",
  main: "main",
  navigation: "nav",
  radio: "input",
  region: "section",
  searchbox: "input",
  slider: "input",
  textbox: "input, textarea",
};

async function request(method, url, body) {
  const options = { method, body: body && JSON.stringify(body), signal: AbortSignal.timeout(60_000) };
  const response = await fetch(url, options);
  const { value } = await response.json();
  if (!response.ok) throw new Error(`WebDriver: ${value.error}. ${value.message}`);
  return value;
}

export class Page {
  static async join(driver) {
    const { sessionId } = await request("POST", `${driver}/session`, { capabilities: {} });
    return new Page(`${driver}/session/${sessionId}`);
  }

  constructor(session) {
    this.session = session;
  }

  command(method, path, body = method === "POST" ? {} : undefined) {
    return request(method, this.session + path, body);
  }

  /** Runs a function in the page, and awaits what it returns. */
  evaluate(work, ...args) {
    return this.command("POST", "/execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  /** What can be read in the window. */
  text() {
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count
    return this.evaluate(() => document.body.innerText);
  }

  /** The elements that are there now. A string is the start of the name. */
  async all(role, name = "") {
    const value = [TAGS[role], `[role="${role}"]`].filter(Boolean).join(", ");
    const found = [];
    for (const reference of await this.command("POST", "/elements", { using: "css selector", value })) {
      const element = new Element(this, reference);
      const label = await element.name();
      const named = typeof name === "string" ? label.startsWith(name) : name.test(label);
      if (named && (await element.role()) === role) found.push(element);
    }
    return found;
  }

  /** Waits for the first such element. */
  async find(role, name) {
    try {
      return await until(`the ${role} ${name ?? ""}`, async () => (await this.all(role, name))[0]);
    } catch (error) {
      error.message += `. The window says:\n${await this.text().catch(String)}`;
      throw error;
    }
  }

  async click(role, name) {
    await (await this.find(role, name)).click();
  }

  async focused() {
    return new Element(this, await this.command("GET", "/element/active"));
  }
}

class Element {
  constructor(page, reference) {
    this.page = page;
    this.reference = reference;
  }

  #command(method, path) {
    return this.page.command(method, `/element/${this.reference[ELEMENT]}/${path}`);
  }

  role = () => this.#command("GET", "computedrole");
  name = () => this.#command("GET", "computedlabel");
  text = () => this.#command("GET", "text");
  property = (name) => this.#command("GET", `property/${name}`);
  evaluate = (work, ...args) => this.page.evaluate(work, this.reference, ...args);

  /** A radio button or checkbox may be drawn by its label alone, so that is what a person clicks. */
  async click() {
    const target = await this.evaluate((element) => {
      const drawn = element.closest("label:has([type=radio], [type=checkbox])") ?? element;
      // The driver scrolls only the page, and not a pane inside it.
      drawn.scrollIntoView({ block: "nearest", behavior: "instant" });
      return drawn;
    });
    await new Element(this.page, target).#command("POST", "click");
  }
}
