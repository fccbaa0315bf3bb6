import { createClient } from "../../client/index.ts";

/** Subscribes to a server's events. `next` waits for the first unread one that fits. */
export async function watchEvents(url: string) {
  const stream = await createClient({ url }).browser.events();
  const events = stream[Symbol.asyncIterator]();
  const seen: any[] = [];
  return {
    seen,
    async next(fits: (event: any) => boolean): Promise<any> {
      for (;;) {
        const { value, done } = await events.next();
        if (done) throw new Error("The event stream ended.");
        seen.push(value);
        if (fits(value)) return value;
      }
    },
    close: () => stream.close(),
  };
}
