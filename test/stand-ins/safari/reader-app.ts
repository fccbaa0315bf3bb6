import { rect, type View } from "../wda/view.ts";
import { WebApp } from "./web-app.ts";

const top = 130;

/** An app with an inspectable web view under a bar of its own. */
export class ReaderApp extends WebApp {
  bundleId = "test.atl.reader";
  name = "Reader";
  protected listsThroughProxy = true;

  async read(url: string) {
    await this.phone.launch(this.bundleId);
    await this.openWebView(url);
  }

  area() {
    const { width, height } = this.phone.screen;
    return rect(0, top, width, height - top);
  }

  async views(): Promise<View[]> {
    const { shown } = this;
    await shown?.survey();
    const done = { type: "Button", label: "Done", rect: rect(10, 70, 80, 44), onTap: () => shown?.close() };
    return shown ? [shown.view({ x: 0, y: top }), done] : [];
  }
}
