import { promisify } from "node:util";
import x11, { type Display, type TestExtension } from "x11";
import type { Point } from "../../core/screen/model.ts";
import { cookieKind } from "../processes.ts";

interface Key {
  keycode: number;
  shifted: boolean;
}

/** The X server's own pointer and keyboard, whose events a page cannot tell from a person's. */
export class XTest {
  readonly #keys = new Map<number, Key>();
  /** Keycodes with no meaning of their own, and the keysym that each was last given; the oldest first. */
  readonly #spare = new Map<number, number>();

  private constructor(
    private readonly display: Display,
    private readonly test: TestExtension,
    keyboard: number[][],
  ) {
    keyboard.forEach(([plain = 0, shifted = 0], index) => {
      const keycode = display.min_keycode + index;
      if (plain === 0 && shifted === 0 && index > 0) this.#spare.set(keycode, 0);
      if (!this.#keys.has(plain)) this.#keys.set(plain, { keycode, shifted: false });
      if (!this.#keys.has(shifted)) this.#keys.set(shifted, { keycode, shifted: true });
    });
  }

  /** Never settles if the connection fails: `onLost` is called instead. */
  static async connect(displayNumber: number, cookie: Buffer, onLost: () => void): Promise<XTest> {
    const auth = { name: cookieKind, data: cookie.toString("latin1") };
    const display = await new Promise<Display>((resolve) => {
      x11
        .createClient({ display: `:${displayNumber}`, auth, shm: false }, (error, connected) =>
          error ? onLost() : resolve(connected),
        )
        .on("error", onLost);
    });
    const { client, min_keycode: first, max_keycode: last } = display;
    const [test, keyboard] = await Promise.all([
      promisify(client.require.bind(client))("xtest"),
      promisify(client.GetKeyboardMapping.bind(client))(first, last - first + 1),
    ]);
    return new XTest(display, test, keyboard);
  }

  /** Resolves when the server has taken all input so far. */
  caughtUp(): Promise<void> {
    return new Promise((resolve) => this.display.client.GetInputFocus(() => resolve()));
  }

  move({ x, y }: Point): void {
    const { root } = this.display.screen[0];
    this.test.FakeInput(this.test.MotionNotify, 0, 0, root, Math.round(x), Math.round(y));
  }

  button(button: "left" | "right", down: boolean): void {
    const { ButtonPress, ButtonRelease } = this.test;
    this.test.FakeInput(down ? ButtonPress : ButtonRelease, button === "left" ? 1 : 3, 0, 0, 0, 0);
  }

  /** Presses the keys in order, then lets them go in reverse. `shift` is held for a key that needs it. */
  chord(keysyms: number[], shift: number): void {
    const keys = keysyms.map((keysym) => this.#keyFor(keysym));
    if (keys.some(({ shifted }) => shifted) && !keysyms.includes(shift)) keys.unshift(this.#keyFor(shift));
    const { KeyPress, KeyRelease } = this.test;
    for (const { keycode } of keys) this.test.FakeInput(KeyPress, keycode, 0, 0, 0, 0);
    for (const { keycode } of keys.reverse()) this.test.FakeInput(KeyRelease, keycode, 0, 0, 0, 0);
  }

  /** A character that the keyboard lacks takes the spare key that was given out longest ago. */
  #keyFor(keysym: number): Key {
    const known = this.#keys.get(keysym);
    if (known) return known;
    const [[keycode, previous] = [this.display.max_keycode, 0]] = this.#spare;
    this.#spare.delete(keycode);
    this.#spare.set(keycode, keysym);
    this.#keys.delete(previous);
    this.#keys.set(keysym, { keycode, shifted: false });
    this.display.client.ChangeKeyboardMapping(keycode, 2, [keysym, keysym]);
    return { keycode, shifted: false };
  }
}
