/** Taken at document start, before the page can replace them. */
export const { parse, stringify } = JSON;
export const { apply } = Reflect;
export const { from: listOf, isArray } = Array;
// oxlint-disable-next-line no-eval -- running the caller's script is the purpose of `evaluate`.
export const globalEval = window.eval;
export const styleOf = window.getComputedStyle.bind(window);
export const startTimer = window.setTimeout.bind(window);
export const stopTimer = window.clearTimeout.bind(window);
export const microtask = window.queueMicrotask.bind(window);
export const now = performance.now.bind(performance);
const requestFrame = window.requestAnimationFrame.bind(window);

/** A DOM method as a plain function, which a form field of the same name cannot shadow either. */
function detached<Owner, Name extends keyof Owner>(owner: Owner, name: Name) {
  type Method = Extract<Owner[Name], (...args: never[]) => unknown>;
  return Function.prototype.call.bind(owner[name] as Method) as (
    target: Owner,
    ...args: Parameters<Method>
  ) => ReturnType<Method>;
}

/** The same for a property. */
function getter<Owner extends object, Name extends keyof Owner>(owner: Owner, name: Name) {
  // oxlint-disable-next-line unbound-method -- it is applied to its target.
  const get = Object.getOwnPropertyDescriptor(owner, name)?.get as () => Owner[Name];
  const read = Function.prototype.call.bind(get) as (target: Owner) => Owner[Name];
  return (target: Owner = owner): Owner[Name] => read(target);
}

export const parentElementOf = getter(Node.prototype, "parentElement");
export const childNodesOf = getter(Node.prototype, "childNodes");
export const firstChildOf = getter(Node.prototype, "firstChild");
export const lastChildOf = getter(Node.prototype, "lastChild");
export const nodeTypeOf = getter(Node.prototype, "nodeType");
export const openRootOf = getter(Element.prototype, "shadowRoot");
export const titleOf = getter(Document.prototype, "title");
export const bodyOf: (owner: Document) => HTMLElement | null = getter(Document.prototype, "body");

/** A page's `var innerWidth` or `var parent` takes the place of the window's. */
export const windowWidth = getter(window, "innerWidth");
export const windowHeight = getter(window, "innerHeight");
export const scrolledX = getter(window, "scrollX");
export const scrolledY = getter(window, "scrollY");
export const pixelRatio = getter(window, "devicePixelRatio");
export const { parent: parentWindow, visualViewport } = window;
/** From iOS 26.2. */
export const { navigation: navigationApi } = window as { navigation?: EventTarget };
export const focusWindow = window.focus.bind(window);

export const boxOf = detached(Element.prototype, "getBoundingClientRect");
export const hitAt = detached(Document.prototype, "elementFromPoint");
export const walkerOver = detached(Document.prototype, "createTreeWalker");
const allInDocument = detached(Document.prototype, "querySelectorAll");
const allInElement = detached(Element.prototype, "querySelectorAll");
export const attribute = detached(Element.prototype, "getAttribute");
export const matches = detached(Element.prototype, "matches") as (element: Element, css: string) => boolean;
const post = detached(MessagePort.prototype, "postMessage");
export const listen = detached(EventTarget.prototype, "addEventListener");
export const dispatch = detached(EventTarget.prototype, "dispatchEvent");

type Native = (...args: unknown[]) => unknown;

/** A proxy still looks native to the page. */
export function wrap<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  around: (call: Native, args: unknown[], self: unknown) => unknown,
): void {
  owner[name] = new Proxy(owner[name] as Native, {
    apply: (native, self, args: unknown[]) => around((...given) => apply(native, self, given), args, self),
  }) as Owner[keyof Owner];
}

export function allIn(root: ParentNode, css: string): Element[] {
  if (root === document) return listOf(allInDocument(document, css));
  return listOf(root instanceof Element ? allInElement(root, css) : root.querySelectorAll(css));
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => startTimer(resolve, ms));
}

/** Resolves once the tasks that are already queued have run. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    post(port2, 0);
  });
}

const slowestFrameMs = 100;

/** Frames that are out of sight get no animation frames, so a timer stands behind. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestFrame(() => resolve());
    startTimer(resolve, slowestFrameMs);
  });
}
