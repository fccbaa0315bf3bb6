/** The little of the `x11` package that ATL uses. */
declare module "x11" {
  import type { EventEmitter } from "node:events";

  type Callback<T> = (error: Error | null | undefined, value: T) => void;

  export interface TestExtension {
    KeyPress: number;
    KeyRelease: number;
    ButtonPress: number;
    ButtonRelease: number;
    MotionNotify: number;
    FakeInput(type: number, detail: number, delay: 0, window: number, x: number, y: number): void;
  }

  export interface Client extends EventEmitter {
    require(extension: "xtest", done: Callback<TestExtension>): void;
    GetInputFocus(done: Callback<unknown>): void;
    GetKeyboardMapping(firstKeycode: number, count: number, done: Callback<number[][]>): void;
    ChangeKeyboardMapping(firstKeycode: number, keysymsPerKeycode: number, keysyms: number[]): void;
  }

  export interface Display {
    client: Client;
    min_keycode: number;
    max_keycode: number;
    screen: [{ root: number }];
  }

  const x11: {
    createClient(
      options: { display: string; auth: { name: string; data: string }; shm: false },
      done: Callback<Display>,
    ): Client;
  };
  export default x11;
}
