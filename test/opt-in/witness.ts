import { EventEmitter, once } from "node:events";
import type { TestPort } from "../support/atl.ts";
import { startSite } from "../support/site.ts";

/** What a page can do to whoever drives it. */
export const mischief = {
  "an endless script": "for (;;);",
  "a reload loop": "location.replace('/reloading')",
  "a storm of dialogs": "for (;;) alert('Again')",
  "a storm of popups": "for (let i = 0; i < 100; i++) open('/popup')",
  "a request that never ends":
    "fetch('/never'); document.body.append(Object.assign(new Image(), { src: '/never?1' }))",
  "a page that never comes": "location.assign('/never')",
};

/** A site that keeps its own record of what was done to its page. The page waits until each deed is recorded. */
export async function startWitness() {
  const site = await startSite();
  const heard: string[] = [];
  const listening = new EventEmitter();
  let reloads = true;
  site.route("/reloading", (_request, response) => {
    const script = reloads ? "<script>location.reload()</script>" : "";
    response.writeHead(200, { "content-type": "text/html" }).end(`<title>Reloading</title>${script}`);
  });
  site.page("<h1>Popup</h1>", { path: "/popup" });
  site.route("/never", () => {});
  site.route("/mischief", (_request, response) => listening.emit("page", response));
  site.route("/record", (request, response) => {
    heard.push(request.url!.split("?")[1]!);
    response.end();
  });
  site.route("/form", (request, response) => {
    const token = request.url!.split("?")[1]!;
    heard.push(`load-${token}`);
    response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>
      <meta name="viewport" content="width=device-width"><title>${token}</title>
      <button onclick="record('click-${token}')">Go</button>
      <input aria-label="Note" oninput="record('fill-' + value)">
      <script>
        function record(deed) {
          const request = new XMLHttpRequest();
          request.open("POST", "/record?" + deed, false);
          request.send();
        }
      </script>`);
  });
  return {
    ...site,
    formUrl: (token: string) => `${site.origin}/form?${token}`,
    timesHeard: (deed: string) => heard.filter((entry) => entry === deed).length,
    endReloading: () => void (reloads = false),
    /** Has the open page wait for a script, and gives the function that makes it run, with no help from ATL. */
    async arm(browser: TestPort, script: string) {
      reloads = true;
      const asked = once(listening, "page");
      await browser.ok("evaluate", {
        script: "void fetch('/mischief').then((response) => response.text()).then(eval)",
        changes: false,
      });
      const [response] = await asked;
      return () => void response.end(script);
    },
  };
}

export type Witness = Awaited<ReturnType<typeof startWitness>>;
